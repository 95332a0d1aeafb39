// SPDX-License-Identifier: Apache-2.0
#include "segtreeTrainingTask.h"
#include "segtreeCaseTransforms.h"
#include "segtreeClassCatalog.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include <ranges>

namespace itk::segtree
{
namespace
{
std::string
GetIgnoreParameterName()
{
  return SelectByInterface("--ignore", "IgnoreLabel", "ignore_label");
}

const char *
GetTruthTypeName(TruthType type)
{
  return TruthTypeNames[std::to_underlying(type)];
}

/** Returns whether a network can have `labels` as its classes. */
bool
AreValidClasses(const std::map<int64_t, size_t> & labels)
{
  return labels.size() >= 2 && labels.size() <= PixelNetwork::MaximumClassCount && labels.begin()->first >= 0 &&
         labels.rbegin()->first <= UINT32_MAX;
}

[[noreturn]] void
ThrowMissingBackground()
{
  ThrowError("{0} is 0, so no background is left. Label the background 0, give unlabelled pixels another label, such "
             "as 255, and set {0} to that",
             GetIgnoreParameterName());
}
} // namespace

TrainingTask::TrainingTask(const TruthStatistics & statistics,
                           std::optional<int64_t>  ignore,
                           const TrainingOptions & options,
                           const PixelNetwork *    initial,
                           bool                    learnsPixels,
                           const Execution &       execution)
  : m_Options(options)
{
  std::optional<TruthType> chosen = options.classes ? TruthType::Classes : options.truthType;
  if (initial != nullptr)
  {
    if (chosen && chosen != GetTruthType(*initial))
    {
      ThrowError("the truth type is {}, but the model to fine-tune was trained on {}",
                 GetTruthTypeName(*chosen),
                 GetTruthTypeName(GetTruthType(*initial)));
    }
    chosen = GetTruthType(*initial);
  }
  m_Type = chosen.value_or(learnsPixels ? statistics.InferTruthType() : TruthType::Partition);
  if (!chosen && m_Type == TruthType::Classes && !AreValidClasses(statistics.labels))
  {
    m_Type = TruthType::Objects;
  }
  execution.Warn(Format("truth type: {}{}",
                        GetTruthTypeName(m_Type),
                        chosen ? "" : Format(" (inferred; set {} to change it)", GetParameterName("truth-type"))));

  if (m_Type == TruthType::Partition)
  {
    if (m_IgnoresMembranes = !ignore && statistics.HasMembraneLabel(); m_IgnoresMembranes)
    {
      execution.Warn(Format("label 0 of the truths runs between the regions, so it is ignored; evaluate with {} 0",
                            GetIgnoreParameterName()));
    }
    return;
  }
  if (statistics.HasUnlabeledSlices())
  {
    execution.Warn(Format("many slices through the structures are entirely 0, and are learned as background. If they "
                          "are unlabelled, give them another label, such as 255, and set {} to that",
                          GetIgnoreParameterName()));
  }
  if (m_Type == TruthType::Classes)
  {
    SelectClasses(statistics, ignore, initial);
    return;
  }
  if (ignore == 0)
  {
    ThrowMissingBackground();
  }
  m_Classes = { { 0, "background" }, { 1, "foreground" } };
  if (m_LabelsComponents = statistics.IsBinary(); m_LabelsComponents)
  {
    execution.Warn("the truths are binary, so each connected component is an object; to learn to separate touching "
                   "objects, give each its own label");
  }
}

void
TrainingTask::SelectClasses(const TruthStatistics & statistics,
                            std::optional<int64_t>  ignore,
                            const PixelNetwork *    initial)
{
  for (const int64_t label : std::views::keys(statistics.labels))
  {
    if (label < 0 || label > UINT32_MAX)
    {
      ThrowError(
        "the class label {} is outside [0, {}]; exclude it with {}", label, UINT32_MAX, GetIgnoreParameterName());
    }
    const auto name = m_Options.classNames.find(label);
    m_Classes[label] = name != m_Options.classNames.end() ? name->second : "";
  }
  for (size_t index = 0; initial != nullptr && index < initial->classes.size(); ++index)
  {
    const std::string & previous = initial->classNames[index];
    std::string &       name = m_Classes[initial->classes[index]];
    if (!name.empty() && !previous.empty() && NormalizeClassName(name) != NormalizeClassName(previous))
    {
      ThrowError(
        "label {} is {} in the truths, but {} in the model to fine-tune", initial->classes[index], name, previous);
    }
    name = name.empty() ? previous : name;
  }
  if (ignore == 0 && !m_Classes.empty() && NormalizeClassName(m_Classes.begin()->second) != "background")
  {
    ThrowMissingBackground();
  }
  if (m_Classes.size() < 2 || m_Classes.size() > PixelNetwork::MaximumClassCount)
  {
    ThrowError("the truths have {} classes; expected 2 to {}", m_Classes.size(), PixelNetwork::MaximumClassCount);
  }
}

void
TrainingTask::ConfigurePixelNetwork(Recipe & recipe, bool isThick, const PixelNetwork * initial) const
{
  const double effort = recipe.pixelNetwork ? recipe.pixelNetwork->effort : 1;
  recipe.pixelNetwork.reset();
  if (!m_Classes.empty() &&
      (recipe.network || recipe.features.GetIf<IscraFeatureSet>() != nullptr || m_Options.anyChannels))
  {
    ThrowError("{} cannot be learned with {}, or from a recipe with a network or the ISCRA features",
               GetTruthTypeName(m_Type),
               GetParameterName("any-channels"));
  }
  if (recipe.detector->UsesPixelNetwork() || !m_Classes.empty())
  {
    PixelNetwork & classifier = recipe.pixelNetwork.emplace();
    classifier.effort = effort;
    classifier.classes.assign_range(std::views::keys(m_Classes));
    classifier.classNames.assign_range(std::views::values(m_Classes));
    classifier.bySlice = initial != nullptr ? initial->bySlice : isThick && m_Classes.empty();
    classifier.fingerprint.emplace();
    if (m_Type == TruthType::Objects)
    {
      classifier.minimumObjectSize = 0;
    }
  }
}

CaseSource
TrainingTask::PrepareCases(CaseSource cases) const
{
  cases.ignore = m_IgnoresMembranes ? 0 : cases.ignore;
  return m_LabelsComponents ? LabelTruthComponents(cases) : cases;
}

TruthType
GetTruthType(const PixelNetwork & classifier)
{
  if (classifier.classes.empty())
  {
    return TruthType::Partition;
  }
  return classifier.minimumObjectSize ? TruthType::Objects : TruthType::Classes;
}
} // namespace itk::segtree
