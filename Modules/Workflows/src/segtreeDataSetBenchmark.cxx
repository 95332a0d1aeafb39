// SPDX-License-Identifier: Apache-2.0
#include "segtreeDataSetBenchmark.h"

#include "segtreeClassMeasures.h"
#include "segtreeClasses.h"
#include "segtreeContourMapImport.h"
#include "segtreeDataSet.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeHierarchyFile.h"
#include "segtreeImageDirectory.h"
#include "segtreeImageFormats.h"
#include "segtreeNodeDice.h"
#include "segtreeObjectMeasures.h"
#include "segtreeObjects.h"
#include "segtreeParameterNames.h"
#include "segtreePreview.h"
#include "segtreeReport.h"
#include "segtreeSpread.h"

namespace itk::segtree
{
namespace
{
/** Scores the cases of a split, by a model or from stored results. */
class Benchmark
{
public:
  Benchmark(const BenchmarkSettings & settings,
            std::vector<CasePaths>    cases,
            std::vector<HeldOutModel> heldOutModels,
            const Execution &         execution)
    : m_Settings(settings)
    , m_Models(std::move(heldOutModels))
  {
    m_Models.resize(cases.size(), { 0, settings.model });
    if (!settings.results.empty())
    {
      FindResults(cases, execution.WithoutProgress());
    }
    for (const HeldOutModel & entry : m_Models)
    {
      m_Catalog.Add(entry.model ? entry.model->GetClassNames() : SegmentNames());
    }
    m_Cases = OpenCases(cases, settings.readOptions, m_Catalog, execution);
    if (settings.classes)
    {
      MatchClassesByOverlap(m_Cases, m_Catalog.GetNames(), execution.WithoutProgress());
    }
  }

  /** Scores the cases, and writes any report. */
  Scores
  Run(const Execution & execution) const
  {
    if (!m_Settings.report.empty())
    {
      PrepareReportDirectory(m_Settings.report);
    }
    const std::string subject = m_Settings.results.empty() ? m_Settings.modelName : m_Settings.results.string();
    Report            report;
    report.title = Format("{} on {}", subject.empty() ? "The default model" : subject, m_Settings.split.string());
    for (size_t index = 0; index < m_Cases.size(); ++index)
    {
      report.cases.push_back({ m_Cases[index].name, m_Models[index].fold, {}, {} });
    }
    if (m_Settings.classes)
    {
      report.scores = ScoreClasses(report.cases, execution);
    }
    else
    {
      report.scores =
        m_Settings.objects ? ScoreObjects(report.cases, execution) : ScoreHierarchies(report.cases, execution);
    }
    if (!m_Settings.report.empty())
    {
      report.draw = [&](size_t index) { return DrawCase(index, report.scores, execution.WithoutProgress()); };
      WriteReport(report, m_Settings.report);
    }
    return report.scores;
  }

private:
  /** The classes or objects of a case. */
  struct LabeledResult
  {
    ImageView labels;
    Truths    truths;
    /** Absent if `labels` is a stored result. */
    std::optional<Tree> tree;
  };

  Scores
  ScoreClasses(std::vector<ReportCase> & rows, const Execution & execution) const
  {
    std::vector<ClassMeasures> measures(m_Cases.size());
    std::vector<NamedValues>   sampleMeasures(m_Cases.size());
    execution.ForEachNested(m_Cases.size(), [&](size_t index, const Execution & nested) {
      const auto [labels, truths, tree] = LoadLabels(index, nested.WithProgressRange(0, 0.8));
      measures[index] =
        MeasureClasses(labels, truths, nested.WithProgressRange(0.8, 0.9), m_Settings.scoring.tolerance);
      rows[index].classes = measures[index];
      rows[index].values = SummarizeClasses({ measures[index] }).values;
      if (tree && m_Settings.scoring.samples > 0)
      {
        const MaskSampler      sampler(*tree);
        std::vector<ImageView> samples;
        while (samples.size() < m_Settings.scoring.samples)
        {
          samples.push_back(MakeLabelView(*tree, sampler.Draw(0, samples.size()), nested.WithoutProgress()));
        }
        sampleMeasures[index] = MeasureMaskSamples(samples, truths, nested.WithProgressRange(0.9, 1));
      }
    });
    Scores scores = SummarizeClasses(measures);
    scores.classNames = m_Catalog.GetNames();
    scores.values.append_range(AverageValues(sampleMeasures));
    return scores;
  }

  Scores
  ScoreObjects(std::vector<ReportCase> & rows, const Execution & execution) const
  {
    const bool areAllTrees =
      std::ranges::all_of(m_Cases, [](const CaseFiles & files) { return files.results.empty(); });
    std::vector<ObjectCounts> counts(m_Cases.size());
    std::vector<NamedValues>  nodeDice(m_Cases.size());
    execution.ForEachNested(m_Cases.size(), [&](size_t index, const Execution & nested) {
      const auto [labels, truths, tree] = LoadLabels(index, nested.WithProgressRange(0, 0.9));
      counts[index] = CountObjectMatches(labels, truths, nested.WithProgressRange(0.9, 0.95));
      if (tree && areAllTrees)
      {
        nodeDice[index] =
          MeasureNodeDice(*tree, ComputeAnnotations(*tree->superpixels, truths, nested.WithProgressRange(0.95, 1)));
      }
      rows[index].values = SummarizeObjects({ counts[index] }).values;
      rows[index].values.append_range(nodeDice[index]);
    });
    Scores scores = SummarizeObjects(counts);
    scores.values.append_range(AverageValues(nodeDice));
    return scores;
  }

  Scores
  ScoreHierarchies(std::vector<ReportCase> & rows, const Execution & execution) const
  {
    std::vector<CaseScores> caseScores(m_Cases.size());
    execution.ForEachNested(m_Cases.size(), [&](size_t index, const Execution & nested) {
      const auto [tree, truths] = LoadCase(index, nested.WithProgressRange(0, 0.3));
      caseScores[index] = ScoreHierarchy(tree, truths, m_Settings.scoring, nested.WithProgressRange(0.3, 1));
    });
    const std::vector<NamedValues> values = ListCaseValues(caseScores, m_Settings.scoring);
    for (size_t index = 0; index < rows.size(); ++index)
    {
      rows[index].values = values[index];
    }
    return SummarizeHierarchies(caseScores, m_Settings.scoring);
  }

  /** Stores each tree or contour map in m_Hierarchies, and each label image in its case's `results`. */
  void
  FindResults(std::vector<CasePaths> & cases, const Execution & execution)
  {
    const ImageDirectory directory(m_Settings.results);
    m_Hierarchies.resize(cases.size());
    execution.ForEach(cases.size(), [&](size_t index) {
      CasePaths & paths = cases[index];
      if (!directory.Contains(paths.name))
      {
        ThrowError(
          "{} has no tree, contour map or label image for the case {}", m_Settings.results.string(), paths.name);
      }
      const Path result = m_Settings.classes ? directory.Find(paths.name) : directory.FindHierarchy(paths.name);
      if (!m_Settings.classes)
      {
        const Geometry image = ImageFile(paths.image, { Role::Image, m_Settings.readOptions }).GetGeometry();
        if (HasCodec(result, Codec::Hdf5)
              ? HasTreeAttribute(result)
              : IsContourGrid(ImageFile(result, { Role::Labels, {}, &image }).GetGeometry(), image))
        {
          RequireMatchingHierarchy(m_Hierarchies[index] = result, image, paths.image.string());
          return;
        }
      }
      if (m_Settings.minimumObjectSize)
      {
        ThrowError("a minimum object size applies to trees, and {} is a label image", result.string());
      }
      paths.results = { result };
    });
  }

  /** Returns whether classes or objects are scored, instead of hierarchies. */
  bool
  HasLabels() const
  {
    return m_Settings.classes || m_Settings.objects;
  }

  std::pair<Tree, Truths>
  LoadCase(size_t index, const Execution & execution) const
  {
    const CaseFiles & files = m_Cases[index];
    if (m_Settings.results.empty())
    {
      auto [inputs, truths] = files.Read(execution);
      inputs.affinityConvention = m_Settings.affinityConvention;
      inputs.classesRequested = HasLabels();
      inputs.marginalsRequested = !m_Settings.classes && m_Settings.scoring.samples > 0;
      const auto & caseModel = m_Models[index].model;
      const auto   model =
        caseModel ? caseModel : LoadModel(HasLabels() ? GenericModelName : inputs.GetDefaultModelName());
      const Tree tree = ImageToTree(inputs, *model, execution);
      return { tree, { truths, tree.superpixels->GetView(), m_Settings.ignore, execution } };
    }
    const Truths truths = files.ReadTruths(m_Settings.ignore, execution);
    return { files.results.empty()
               ? ReadMatchingHierarchy(m_Hierarchies[index], truths.images.front().geometry, {}, execution)
               : ImportHierarchy(files.results.front().Read(execution), truths, execution),
             truths };
  }

  LabeledResult
  LoadLabels(size_t index, const Execution & execution) const
  {
    const Execution silent = execution.WithoutProgress();
    if (const CaseFiles & files = m_Cases[index]; !files.results.empty())
    {
      return { files.results.front().Read(execution), files.ReadTruths(m_Settings.ignore, silent), std::nullopt };
    }
    auto [tree, truths] = LoadCase(index, execution);
    const Partition labels = m_Settings.classes
                               ? ComputeMostProbableClasses(tree)
                               : ComputeObjects(tree,
                                                ComputePartitionAfter(tree, CountMergesBelow(tree, {}, silent)),
                                                m_Settings.minimumObjectSize,
                                                silent);
    return { MakeLabelView(tree, labels, silent), std::move(truths), std::move(tree) };
  }

  /** Draws the result and the first truth. A hierarchy is cut at the covering_level of `scores`. */
  CasePreviews
  DrawCase(size_t index, const Scores & scores, const Execution & execution) const
  {
    const ImageView image = m_Cases[index].image.Read(execution);
    if (HasLabels())
    {
      const auto [labels, truths, tree] = LoadLabels(index, execution);
      const ImageView mask = m_Cases[index].mask.Read(execution);
      return { DrawPreview(image, {}, labels, mask), DrawPreview(image, {}, truths.images.front(), mask) };
    }
    const auto [tree, truths] = LoadCase(index, execution);
    const Cut  cut{ Cut::By::Level, GetByKey(scores.values, "covering_level") };
    const Tree truth = ImportHierarchy(truths.images.front(), truths, Execution());
    return { DrawPreview(image, {}, tree, ComputePartitionAfter(tree, CountMergesBelow(tree, cut, Execution()))),
             DrawPreview(image, {}, truth, ComputePartitionAfter(truth, 0)) };
  }

  const BenchmarkSettings & m_Settings;
  std::vector<HeldOutModel> m_Models;
  ClassCatalog              m_Catalog;
  std::vector<CaseFiles>    m_Cases;
  std::vector<Path>         m_Hierarchies;
};
} // namespace

void
VerifyBenchmarkSettings(const BenchmarkSettings & settings)
{
  settings.Verify(settings.scoring.samples > 0);
  const std::string classesName = SelectByInterface("--classes", "MeasureClasses", "classes");
  const std::string objectsName = SelectByInterface("--objects", "MeasureObjects", "objects");
  if (settings.model && !settings.results.empty())
  {
    ThrowError(
      "{} excludes {}", GetParameterName("model"), SelectByInterface("--results", "ResultsDirectory", "results"));
  }
  if (settings.classes && !settings.results.empty() && settings.scoring.samples > 0)
  {
    ThrowError("with {}, stored results are label images, and {} needs a model",
               classesName,
               SelectByInterface("--samples", "NumberOfSamples", "number_of_samples"));
  }
  if ((settings.classes || settings.objects) && !settings.scoring.regions.empty())
  {
    ThrowError(
      "{} excludes {}", settings.classes ? classesName : objectsName, SelectByInterface("--regions", "AddCut", "cuts"));
  }
  if (settings.minimumObjectSize && !settings.objects)
  {
    ThrowError("a minimum object size requires {}", objectsName);
  }
}

Scores
BenchmarkDataSet(const BenchmarkSettings & settings, const Execution & execution)
{
  VerifyBenchmarkSettings(settings);
  DataSet           dataSet(settings.split, { true, settings.hierarchies }, execution.WithoutProgress());
  BenchmarkSettings completeSettings = settings;
  completeSettings.ignore = settings.ignore ? settings.ignore : dataSet.ignore;
  return BenchmarkCases(completeSettings, std::move(dataSet.cases), {}, execution);
}

Scores
BenchmarkCases(const BenchmarkSettings & settings,
               std::vector<CasePaths>    cases,
               std::vector<HeldOutModel> heldOutModels,
               const Execution &         execution)
{
  return Benchmark(settings, std::move(cases), std::move(heldOutModels), execution.WithProgressRange(0, 0.05))
    .Run(execution.WithProgressRange(0.05, 1));
}
} // namespace itk::segtree
