// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationMeasures_h
#define itkSegmentationMeasures_h

#include "itkDataObject.h"
#include "itkObjectFactory.h"
#include "segtreeScores.h"

namespace itk
{
/** \class SegmentationMeasures
 * \brief The output of an evaluator, under the keys that the command prints. An undefined measure is NaN.
 *
 * \sa PartitionMeasuresImageFilter, BoundaryMeasuresImageFilter, HierarchyMeasuresFilter
 * \ingroup SegmentationTrees
 */
class SegmentationMeasures : public DataObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationMeasures);

  using Self = SegmentationMeasures;
  using Superclass = DataObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationMeasures);

  /** Returns the keys that GetMeasure accepts. */
  std::vector<std::string>
  GetKeys() const;

  /** Returns the value of a key such as "voi", or for hierarchies "voi_ods". Throws if `key` is unknown. */
  double
  GetMeasure(const std::string & key) const;

  /** Returns a measure of hierarchies at `cut`: "superpixels", "best_level", or an added region count such as "200". */
  double
  GetMeasureAtCut(const std::string & cut, const std::string & key) const;

  /** Returns a measure of the class `label`. `key` is dice, surface_dice, hausdorff_95, volume, true_volume, missed or
   * spurious, or for several cases a statistic such as dice_std. */
  double
  GetMeasureOfClass(long long label, const std::string & key) const;

  /** Returns the column `key` of a curve of hierarchies. `curve` is "by_level", "by_regions" or "by_asa", or with
   * samples "boundary_calibration" or "pair_calibration". Objects have the curve "by_iou". */
  std::vector<double>
  GetCurve(const std::string & curve, const std::string & key) const;

  /** Returns all values, groups and curves as JSON. */
  std::string
  GetJson() const;

  void
  Initialize() override;
  void
  Graft(const DataObject * data) override;

#ifndef ITK_WRAPPING_PARSER
  /** Throws if the source filter has not been updated. */
  const segtree::Scores &
  GetContent() const;
  void
  SetContent(segtree::Scores content);
#endif

protected:
  SegmentationMeasures() = default;
  ~SegmentationMeasures() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  segtree::Scores m_Content;
};
} // namespace itk

#endif
