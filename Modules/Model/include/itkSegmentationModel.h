// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationModel_h
#define itkSegmentationModel_h

#include "itkDataObject.h"
#include "itkObjectFactory.h"
#include "segtreeInference.h"

namespace itk
{
/** \class SegmentationModel
 * \brief A recipe for turning images into trees, with its learned weights. New() gives the generic model.
 *
 * \sa SegmentationModelTrainer
 * \ingroup SegmentationTrees
 */
class SegmentationModel : public DataObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationModel);

  using Self = SegmentationModel;
  using Superclass = DataObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationModel);

  /** Loads an embedded model by name, or else a model file. `networkFileName` is an optional ONNX file. It replaces
   * the network that the model would load from the cache directory or, if the model uses none, predicts the
   * boundaries. */
  void
  Read(const std::string & nameOrFileName, const std::string & networkFileName = "");

  /** Resets to the default initial model of SegmentationModelTrainer, with the ONNX file `networkFileName` as the
   * boundary network. */
  void
  PrepareForTraining(const std::string & networkFileName);

  /** The kind of output of the boundary network: "boundaries", "affinities" or "classes". By default it is inferred
   * from the output's name or values. */
  void
  SetNetworkOutput(const std::string & kind);
  /** The zero-based channel of that output to use. By default all channels are used. */
  void
  SetNetworkChannel(unsigned int channel);
  /** The normalisation of the boundary network's input: "unit", the default, for [0, 1], or "zscore" for zero mean
   * and unit variance. */
  void
  SetNetworkInput(const std::string & normalization);

  /** Writes a model file atomically. */
  void
  Write(const std::string & fileName) const;

  /** Writes the trained pixel network as an ONNX file, atomically. Throws unless the model has exactly one. */
  void
  WriteNetwork(const std::string & fileName) const;

  void
  Initialize() override;
  void
  Graft(const DataObject * data) override;

#ifndef ITK_WRAPPING_PARSER
  /** Throws if the source of this model has not been updated. */
  const segtree::Model &
  GetContent() const;
  void
  SetContent(std::shared_ptr<const segtree::Model> content);
#endif

protected:
  SegmentationModel();
  ~SegmentationModel() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  std::shared_ptr<const segtree::Model> m_Content;
};
} // namespace itk

#endif
