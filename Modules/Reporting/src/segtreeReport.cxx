// SPDX-License-Identifier: Apache-2.0
#include "segtreeReport.h"

#include "itksys/Base64.h"
#include "segtreeCsv.h"
#include "segtreeFormat.h"
#include "segtreeImageWriter.h"
#include "segtreeOutputs.h"
#include "segtreePlot.h"
#include "segtreeRawValues.h"
#include "segtreeTables.h"

#include <numeric>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
constexpr const char * PageName = "index.html";
constexpr const char * TableName = "cases.csv";

constexpr const char * PageTemplate = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<p>{2}, listed in {3}. {4}</p>
<section>
{5}</section>
<h2>Plots</h2>
<section>
{6}</section>
{7}</html>
)";

constexpr const char * Style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; max-width: 1180px; margin: 2em auto; padding: 0 1em }
h1, h3, th { overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { margin-top: 1.6em } h3 { margin: 1em 0 .3em; font-size: 1em } small { font-weight: 400 }
section { display: flex; flex-wrap: wrap; gap: 1.2em 2.5em; align-items: flex-start }
section > div { max-width: 100%; overflow-x: auto }
@media screen { section > div { max-height: 38em } tr:first-child th { position: sticky; top: 0; background: #fff } }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15em .6em; text-align: right; border-bottom: 1px solid #d8dee4; white-space: nowrap }
th:first-child { text-align: left; font-weight: 400 }
figure { margin: 0; max-width: 100% } figcaption { color: #59636e; font-size: .9em; max-width: 360px }
img { max-width: min(100%, 560px); max-height: 420px } svg { width: 360px; max-width: 100%; font-size: 12px }
.boxes { font-size: 10px } .box { fill: #ddf4ff; stroke: #54aeff } .median { stroke: #1f2328; stroke-width: 1.5 }
.points { stroke: #0969da; stroke-opacity: .55; stroke-width: 3.5; stroke-linecap: round }
)";

/** The parts of the page that depend on the type of the scores. */
struct PageContent
{
  std::string            explanation;
  std::vector<TextTable> tables;
  std::string            plots;
  /** The key of the cases' values that selects the best and worst cases. */
  std::string rankingKey;
  std::string resultCaption{ "The result" };
};

/** The scores of a class that is in neither the result nor the truth are NaN. */
NamedValues
ListClassValues(const ReportCase & reportCase, const std::string & label)
{
  const auto found = reportCase.classes.find(std::stoll(label));
  return ListValues(found != reportCase.classes.end() ? found->second : ClassMeasure());
}

void
FinishHeaderRow(const NamedValues & values, Csv & csv)
{
  for (const auto & [key, value] : values)
  {
    csv << key;
  }
  csv.EndRow();
}

void
FinishValueRow(const NamedValues & values, Csv & csv)
{
  for (const auto & [key, value] : values)
  {
    std::isnan(value) ? csv << "" : csv << value;
  }
  csv.EndRow();
}

/** Returns a row for each case, or for each case and class. */
std::string
FormatCaseRows(const Report & report)
{
  Csv        csv;
  const auto startRow = [&](const std::string & name, const auto & fold) {
    csv << name;
    if (report.cases.front().fold > 0)
    {
      csv << fold;
    }
  };
  startRow("case", std::string("fold"));
  if (GetScoreType(report.scores) != ScoreType::Classes)
  {
    FinishHeaderRow(report.cases.front().values, csv);
    for (const ReportCase & reportCase : report.cases)
    {
      startRow(reportCase.name, reportCase.fold);
      FinishValueRow(reportCase.values, csv);
    }
    return csv.text;
  }
  FinishHeaderRow(ListValues(ClassMeasure()), csv << "class" << "name");
  for (const ReportCase & reportCase : report.cases)
  {
    for (const auto & [label, means] : GetByKey(report.scores.groups, "classes"))
    {
      startRow(reportCase.name, reportCase.fold);
      csv << std::stoll(label) << GetClassName(report.scores, label);
      FinishValueRow(ListClassValues(reportCase, label), csv);
    }
  }
  return csv.text;
}

std::string
FormatHtmlTable(const TextTable & table)
{
  std::string html = "<div><table>\n";
  for (const auto & row : table)
  {
    html += "<tr>";
    for (size_t column = 0; column < table.front().size(); ++column)
    {
      const char * const tag = column == 0 || &row == table.data() ? "th" : "td";
      html += Format("<{}>{}</{}>", tag, column < row.size() ? EscapeHtml(row[column]) : "", tag);
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

/** Returns "" if `content` is empty. */
std::string
FormatFigure(const std::string & content, const std::string & caption)
{
  return content.empty() ? "" : Format("<figure>{}<figcaption>{}</figcaption></figure>\n", content, caption);
}

std::string
FormatHierarchyPlots(const Scores & scores)
{
  const auto makeAxis = [&scores](const char * curve, const std::string & key) {
    return Axis{ key,
                 GetByKey(GetByKey(scores.curves, curve), key),
                 key == "regions" ? Scale::Logarithmic : Scale::Linear };
  };
  std::string html;
  const auto  addPlot = [&html](const Axis & x, const Axis & y, const std::string & caption) {
    html += FormatFigure(FormatSvgPlot(x, y), caption);
  };
  const bool hasBoundaries = HasKey(scores.values, "boundary_ap");
  if (hasBoundaries)
  {
    Axis recall = makeAxis("by_level", "boundary_recall");
    Axis precision = makeAxis("by_level", "boundary_precision");
    recall.scale = precision.scale = Scale::Unit;
    // A cut without boundaries has no precision to draw.
    std::ranges::replace(precision.values, 0.0, double{ NAN });
    addPlot(recall, precision, "Boundaries at each level. The top right is best.");
  }
  // If few cases reach an ASA, the mean covers only the easiest ones and the curve would decrease.
  Axis                      regionCounts = makeAxis("by_asa", "regions");
  const std::vector<double> caseCounts = makeAxis("by_asa", "cases").values;
  const double              minimumCaseCount = 0.9 * GetByKey(scores.values, "cases");
  std::transform(caseCounts.begin(),
                 caseCounts.end(),
                 regionCounts.values.begin(),
                 regionCounts.values.begin(),
                 [minimumCaseCount](double cases, double regions) { return cases < minimumCaseCount ? NAN : regions; });
  addPlot(makeAxis("by_asa", "asa"), regionCounts, "Regions needed for each ASA that nine in ten cases reach.");
  for (const auto & [curve, event] :
       { std::pair("boundary_calibration", "draw a boundary"), std::pair("pair_calibration", "part two pixels") })
  {
    if (HasKey(scores.curves, curve))
    {
      addPlot({ "samples", makeAxis(curve, "predicted").values, Scale::Unit },
              { "annotators", makeAxis(curve, "observed").values, Scale::Unit },
              Format("Calibration: how often they {}. The diagonal is best.", event));
    }
  }
  for (const NamedMeasure & measure : ListMeasures({ true, hasBoundaries }))
  {
    if (measure.selectionMeasure == measure.member)
    {
      addPlot(makeAxis("by_regions", "regions"),
              makeAxis("by_regions", measure.key),
              measure.better == Preference::Higher ? "Higher is better." : "Lower is better.");
    }
  }
  return html;
}

constexpr const char * BoxCaption = "A point is a case. A box spans the quartiles, and its line is the median.";

std::string
FormatClassPlots(const Report & report)
{
  std::string html;
  for (const auto & [key, scale] : { std::pair("dice", Scale::Unit),
                                     std::pair("surface_dice", Scale::Unit),
                                     std::pair("hausdorff_95", Scale::Linear) })
  {
    KeyedList<std::vector<double>> rows;
    for (const auto & [label, means] : GetByKey(report.scores.groups, "classes"))
    {
      std::vector<double> & values = rows.emplace_back(FormatClass(report.scores, label), 0).second;
      for (const ReportCase & reportCase : report.cases)
      {
        values.push_back(GetByKey(ListClassValues(reportCase, label), key));
      }
    }
    html += FormatFigure(FormatSvgBoxPlot(key, scale, rows), BoxCaption);
  }
  return html;
}

std::string
FormatObjectPlots(const Report & report)
{
  const Curve curve = GetByKey(report.scores.curves, "by_iou");
  std::string html;
  for (const char * const key : { "object_f1", "object_ap" })
  {
    html += FormatFigure(FormatSvgPlot({ "IoU threshold", GetByKey(curve, "iou"), Scale::Linear },
                                       { key, GetByKey(curve, key), Scale::Unit }),
                         "Pooled over the cases. Higher is better.");
  }
  KeyedList<std::vector<double>> rows;
  for (const char * const key : { "object_f1",
                                  "object_precision",
                                  "object_recall",
                                  "object_ap_50",
                                  "object_ap",
                                  "panoptic_quality",
                                  "segmentation_quality" })
  {
    std::vector<double> & values = rows.emplace_back(key, 0).second;
    for (const ReportCase & reportCase : report.cases)
    {
      values.push_back(GetByKey(reportCase.values, key));
    }
  }
  return html + FormatFigure(FormatSvgBoxPlot("score", Scale::Unit, rows), BoxCaption);
}

/** ITK encodes PNG only to files, so `image` passes through a staged file that is never committed. */
std::string
FormatImageFigure(const ImageView & image, const std::string & caption, const fs::path & directory)
{
  const StagedFile file(directory / "preview.png");
  WriteImage(image, file);
  const std::string bytes = ReadFileBytes(file.GetPath());
  std::string       encoded(4 * (bytes.size() / 3 + 1), '\0');
  encoded.resize(itksysBase64_Encode(reinterpret_cast<const unsigned char *>(bytes.data()),
                                     bytes.size(),
                                     reinterpret_cast<unsigned char *>(encoded.data()),
                                     0));
  return FormatFigure(Format(R"(<img alt="{}" src="data:image/png;base64,{}">)", caption, encoded), caption);
}

/** Cases whose ranking measure is undefined are not shown. */
std::string
FormatExtremeCases(const Report & report, const PageContent & content, const fs::path & directory)
{
  const auto          getScore = [&](size_t index) { return GetByKey(report.cases[index].values, content.rankingKey); };
  std::vector<size_t> order(report.cases.size());
  std::ranges::iota(order, 0);
  std::erase_if(order, [&](size_t index) { return std::isnan(getScore(index)); });
  std::ranges::stable_sort(order, [&](size_t first, size_t second) { return getScore(first) > getScore(second); });

  const auto formatCase = [&](size_t index) {
    const CasePreviews previews = report.draw(index);
    return Format("<h3>{} <small>{} {}</small></h3>\n<section>{}{}</section>\n",
                  EscapeHtml(report.cases[index].name),
                  content.rankingKey,
                  FormatMeasure(content.rankingKey, getScore(index)),
                  FormatImageFigure(previews.result, content.resultCaption, directory),
                  FormatImageFigure(previews.truth, "The first truth", directory));
  };
  constexpr size_t MaximumShownCount = 3;
  std::string      html = order.empty() ? "" : "<h2>Best cases</h2>\n";
  for (size_t rank = 0; rank < std::min(MaximumShownCount, (order.size() + 1) / 2); ++rank)
  {
    html += formatCase(order[rank]);
  }
  html += order.size() > 1 ? "<h2>Worst cases</h2>\n" : "";
  for (size_t rank = 0; rank < std::min(MaximumShownCount, order.size() / 2); ++rank)
  {
    html += formatCase(order[order.size() - 1 - rank]);
  }
  return html;
}

PageContent
MakePageContent(const Report & report)
{
  const Scores & scores = report.scores;
  if (GetScoreType(scores) == ScoreType::Hierarchies)
  {
    return { "ODS is at the level that is best for the data set, and OIS at each case's own best.",
             MakeBenchmarkTables(scores),
             FormatHierarchyPlots(scores),
             "covering_ods",
             Format("The result at level {:g}", GetByKey(scores.values, "covering_level")) };
  }
  // The summary comes first, because the other tables may be long.
  std::vector<TextTable> tables = MakeScoreTables(scores);
  std::ranges::rotate(tables, tables.end() - 1);
  if (GetScoreType(scores) == ScoreType::Objects)
  {
    return { "Objects match at an IoU of at least 0.5. The column 'all' pools the objects of all cases.",
             tables,
             FormatObjectPlots(report),
             "object_f1" };
  }
  if (HasKey(scores.values, "cases") && !GetByKey(scores.groups, "classes").empty())
  {
    tables.push_back(MakeClassSpreadTable(scores, "surface_dice"));
    tables.push_back(MakeClassSpreadTable(scores, "hausdorff_95"));
  }
  return { "The column 'all' averages over the cases, then over the classes. Distances are in physical units.",
           tables,
           FormatClassPlots(report),
           "dice" };
}

std::string
FormatPage(const Report & report, const fs::path & directory)
{
  const PageContent content = MakePageContent(report);
  std::string       tables;
  for (const TextTable & table : content.tables)
  {
    tables += FormatHtmlTable(table);
  }

  return Format(PageTemplate,
                EscapeHtml(report.title),
                Style,
                FormatCount(report.cases.size(), "case"),
                TableName,
                content.explanation,
                tables,
                content.plots,
                FormatExtremeCases(report, content, directory));
}
} // namespace

void
PrepareReportDirectory(const fs::path & directory)
{
  MakeDirectory(directory);
  RequireWritable({ directory / PageName, directory / TableName });
}

void
WriteReport(const Report & report, const fs::path & directory)
{
  Outputs outputs;
  outputs.Add(directory / TableName).Write(FormatCaseRows(report));
  outputs.Add(directory / PageName).Write(FormatPage(report, directory));
  outputs.Commit();
}
} // namespace itk::segtree
