// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationDataSetTrainer_h
#define itkSegmentationDataSetTrainer_h

#include "itkFileProcessObject.h"
#include "itkOptionalMacro.h"
#include "itkSegmentationModel.h"

namespace itk
{
/** \class SegmentationDataSetTrainer
 * \brief Learns a SegmentationModel from directories, as "segtree train" does. Cases are read when they are needed.
 *
 * \sa SegmentationModelTrainer
 *
 * \ingroup SegmentationTrees
 */
class SegmentationDataSetTrainer : public FileProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationDataSetTrainer);

  using Self = SegmentationDataSetTrainer;
  using Superclass = FileProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationDataSetTrainer);

  /** The directory of a split, in any layout of docs/training.md. */
  void
  AddDirectory(const std::string & directory);

  /** Adds a split on which the best level and the number of swaps are selected. */
  void
  AddValidationDirectory(const std::string & directory);

  /** The model whose recipe is trained. Default: a U-Net and a cascade. */
  itkSetConstObjectMacro(InitialModel, SegmentationModel);
  itkGetConstObjectMacro(InitialModel, SegmentationModel);

  /** Learn the ground-truth labels as classes. Default: off. */
  itkSetMacro(LearnClasses, bool);
  itkGetConstMacro(LearnClasses, bool);
  itkBooleanMacro(LearnClasses);

  /** The meaning of the truth labels: "partition", "objects" or "classes". Default: empty, for the implied or inferred
   * one. */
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

  /** Omit per-channel features, so that the model accepts any channel count. Default: off. */
  itkSetMacro(AnyChannels, bool);
  itkGetConstMacro(AnyChannels, bool);
  itkBooleanMacro(AnyChannels);

  /** The ground-truth label of unannotated pixels. Default: none. */
  itkOptionalMacro(IgnoreLabel, int64_t);

  /** The intensity range that replaces automatic normalisation. */
  void
  SetWindow(double low, double high);

  /** The convention of precomputed affinities. \sa ModelImageFilter::SetAffinityConvention */
  itkSetStringMacro(AffinityConvention);
  itkGetStringMacro(AffinityConvention);

  SegmentationModel *
  GetOutput()
  {
    return m_Output;
  }

protected:
  SegmentationDataSetTrainer() = default;
  ~SegmentationDataSetTrainer() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  std::vector<segtree::Path>      m_Directories;
  std::vector<segtree::Path>      m_ValidationDirectories;
  SegmentationModel::ConstPointer m_InitialModel;
  bool                            m_LearnClasses{ false };
  bool                            m_AnyChannels{ false };
  std::optional<int64_t>          m_IgnoreLabel;
  std::optional<segtree::Window>  m_Window;
  std::string                     m_AffinityConvention;
  std::string                     m_TruthType;
  std::optional<unsigned int>     m_NumberOfSteps;
  bool                            m_FineTune{ false };
  std::string                     m_CheckpointFileName;
  bool                            m_Resume{ false };
  std::string                     m_Status;
  SegmentationModel::Pointer      m_Output;
};
} // namespace itk

#endif
