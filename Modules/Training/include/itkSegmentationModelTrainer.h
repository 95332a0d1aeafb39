// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationModelTrainer_h
#define itkSegmentationModelTrainer_h

#include "itkDataSetProcessObject.h"
#include "itkFixedArray.h"
#include "itkOptionalMacro.h"
#include "itkSegmentationModel.h"

#include <map>
#include <set>

namespace itk
{
/** \class SegmentationModelTrainer
 * \brief Trains a SegmentationModel on images and their ground-truth segmentations.
 *
 * The input of a case is a 2D or 3D image of any pixel type. RGBPixel and RGBAPixel are treated as colour. The result
 * is independent of the number of threads.
 *
 * Z. Ren and G. Shakhnarovich, "Image Segmentation by Cascaded Region Agglomeration", CVPR 2013, Algorithm 3.
 *
 * \ingroup SegmentationTrees
 */
class SegmentationModelTrainer : public DataSetProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationModelTrainer);

  using Self = SegmentationModelTrainer;
  using Superclass = DataSetProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationModelTrainer);

  /** Optional inputs of the case `caseNumber`, as in ModelImageFilter. They throw if there is no such case. */
  void
  AddFeatureImage(unsigned int caseNumber, const DataObject * image);
  void
  SetBoundaryImage(unsigned int caseNumber, const DataObject * image);
  void
  SetAffinityImage(unsigned int caseNumber, const DataObject * image);
  void
  SetProbabilityImage(unsigned int caseNumber, const DataObject * image);
  void
  SetSuperpixelImage(unsigned int caseNumber, const DataObject * image);

  /** The convention of all affinity images; see ModelImageFilter::SetAffinityConvention. Empty by default. */
  itkSetStringMacro(AffinityConvention);
  itkGetStringMacro(AffinityConvention);

  /** Sets a precomputed SegmentationTree for a case. If one case has it, all must. Only marginals and swaps are then
   * trained, and the model requires a hierarchy as input too. */
  void
  SetHierarchy(unsigned int caseNumber, const DataObject * tree);

  /** Holds a case out of training. Validation cases select the best level and the number of swaps. */
  void
  UseForValidation(unsigned int caseNumber);

  /** Adds training data for the geometric context of a recipe with the ISCRA features. Without any, the recipe keeps
   * its classifier.
   * \param image A 2D image.
   * \param classes Its class labels, starting at 1; 0 is unlabelled. */
  void
  AddContextCase(const DataObject * image, const DataObject * classes);

  /** The model whose recipes are retrained. The default is an untrained model that learns boundaries from the images
   * and selects its level by cross-validation. */
  itkSetInputMacro(InitialModel, SegmentationModel);
  itkGetInputMacro(InitialModel, SegmentationModel);

  /** Uses only features that are pooled over the channels, and the gradient in place of learned boundaries, so that the
   * model accepts images with any number of channels. Off by default. */
  itkSetMacro(AnyChannels, bool);
  itkGetConstMacro(AnyChannels, bool);
  itkBooleanMacro(AnyChannels);

  /** Treats the truth labels as semantic classes, such as organs, which the model learns to predict. Off by default. */
  itkSetMacro(LearnClasses, bool);
  itkGetConstMacro(LearnClasses, bool);
  itkBooleanMacro(LearnClasses);

  /** The meaning of the truth labels: "partition", "objects" or "classes". Default: empty, for the inferred one. */
  itkSetStringMacro(TruthType);
  itkGetStringMacro(TruthType);

  /** The number of optimiser steps of the U-Net. Default: unset, for a number that depends on the data. */
  itkOptionalMacro(NumberOfSteps, unsigned int);

  /** Whether to start from the weights of the InitialModel's U-Net. Default: off. */
  itkSetMacro(FineTune, bool);
  itkGetConstMacro(FineTune, bool);
  itkBooleanMacro(FineTune);

  /** The file to which the state of training is saved periodically. It is kept afterwards. Default: none. */
  itkSetStringMacro(CheckpointFileName);
  itkGetStringMacro(CheckpointFileName);

  /** Whether to continue from CheckpointFileName, if that file exists. Default: off. */
  itkSetMacro(Resume, bool);
  itkGetConstMacro(Resume, bool);
  itkBooleanMacro(Resume);

  /** For observers of ProgressEvent: the state of training, such as its step, loss and validation score. */
  itkGetStringMacro(Status);

  /** Sets the name that the model stores for the class `label`. */
  void
  SetClassName(unsigned int label, const std::string & name);

  using WindowType = FixedArray<double, 2>;

  /** The intensity range that is mapped to [0, 1], as in MultiChannelImageFilter. It is stored in the model. The
   * default, (0, 0), keeps the normalisation of the initial model. */
  itkSetMacro(Window, WindowType);
  itkGetConstReferenceMacro(Window, WindowType);

  SegmentationModel *
  GetOutput();

  using Superclass::MakeOutput;
  DataObject::Pointer MakeOutput(DataObjectPointerArraySizeType) override;

protected:
  SegmentationModelTrainer();
  ~SegmentationModelTrainer() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  bool                           m_AnyChannels{ false };
  bool                           m_LearnClasses{ false };
  std::map<int64_t, std::string> m_ClassNames;
  WindowType                     m_Window{};
  std::string                    m_AffinityConvention;
  std::set<size_t>               m_ValidationCases;
  std::string                    m_TruthType;
  std::optional<unsigned int>    m_NumberOfSteps;
  bool                           m_FineTune{ false };
  std::string                    m_CheckpointFileName;
  bool                           m_Resume{ false };
  std::string                    m_Status;
};
} // namespace itk

#endif
