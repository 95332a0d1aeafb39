// SPDX-License-Identifier: Apache-2.0
#include "segtreeTables.h"

#include "segtreeFormat.h"
#include "segtreeSpread.h"

#include <span>

namespace itk::segtree
{
namespace
{
TextTable
MakeOptimaTable(const Scores & scores)
{
  const auto formatEntry = [&scores](const std::string & key) {
    return HasKey(scores.values, key) ? FormatMeasure(key, GetByKey(scores.values, key)) : "";
  };
  TextTable table{ { "", "ODS", "OIS", "ODS level", "ODS regions", "OIS regions" } };
  for (const NamedMeasure & measure : ListMeasures({}))
  {
    if (HasKey(scores.values, Format("{}_ods", measure.key)))
    {
      std::vector<std::string> & row = table.emplace_back(1, measure.key);
      for (const char * suffix : { "_ods", "_ois", "_level", "_regions_ods", "_regions_ois" })
      {
        row.push_back(formatEntry(Format("{}{}", measure.key, suffix)));
      }
    }
  }
  for (const char * key : { "covering_best", "boundary_ap", "best_node_dice", "cut_dice" })
  {
    if (HasKey(scores.values, key))
    {
      table.push_back({ key, formatEntry(key) });
    }
  }
  return table;
}

TextTable
MakeAsaTable(const Scores & scores)
{
  const Curve curve = GetByKey(scores.curves, "by_asa");
  TextTable   table{ { "asa" }, { "regions needed" }, { "cases that reach it" } };
  for (size_t index = 0; index < curve.front().second.size(); index += 2)
  {
    table[0].push_back(Format("{:g}", GetByKey(curve, "asa")[index]));
    table[1].push_back(FormatMeasure("regions", GetByKey(curve, "regions")[index]));
    table[2].push_back(Format("{:g}", GetByKey(curve, "cases")[index]));
  }
  return table;
}

/** Returns `values` without the statistics of their spread. */
NamedValues
RemoveSpread(NamedValues values)
{
  std::erase_if(values, [](const auto & entry) {
    return std::ranges::contains(SpreadStatistics, std::string_view(entry.first).substr(entry.first.rfind('_') + 1));
  });
  return values;
}

/** Returns a table with a row per element of `rows` and a column per key. */
TextTable
MakeRowTable(const std::string & heading, const KeyedList<NamedValues> & rows)
{
  TextTable table{ { heading } };
  for (const auto & [key, value] : rows.front().second)
  {
    table.front().push_back(key);
  }
  for (const auto & [name, values] : rows)
  {
    std::vector<std::string> & row = table.emplace_back(1, FormatOnOneLine(name));
    for (const auto & [key, value] : values)
    {
      row.push_back(FormatMeasure(key, value));
    }
  }
  return table;
}

/** Appends a table of the group "results" if it has several rows, and one of the values and their spread. */
void
AppendSummaryTables(const Scores & scores, std::vector<TextTable> & tables)
{
  if (HasKey(scores.groups, "results") && GetByKey(scores.groups, "results").size() > 1)
  {
    tables.push_back(MakeRowTable("result", GetByKey(scores.groups, "results")));
  }
  TextTable & table = tables.emplace_back(MakeColumnTable({ { "all", RemoveSpread(scores.values) } }));
  if (!HasKey(scores.values, "cases"))
  {
    return;
  }
  for (const char * const statistic : SpreadStatistics)
  {
    table.front().push_back(table.front().size() == 2 ? Format("case {}", statistic) : statistic);
    for (std::vector<std::string> & row : std::span(table).subspan(1))
    {
      if (const std::string key = Format("{}_{}", row.front(), statistic); HasKey(scores.values, key))
      {
        row.push_back(FormatMeasure(key, GetByKey(scores.values, key)));
      }
    }
  }
}

std::vector<TextTable>
MakeObjectTables(const Scores & scores)
{
  const Curve            curve = GetByKey(scores.curves, "by_iou");
  KeyedList<NamedValues> rows;
  for (const double iou : GetByKey(curve, "iou"))
  {
    NamedValues values;
    for (const auto & [key, column] : std::span(curve).subspan(1))
    {
      values.emplace_back(key, column[rows.size()]);
    }
    rows.emplace_back(Format("{:.2f}", iou), RemoveSpread(values));
  }
  std::vector<TextTable> tables{ MakeRowTable("iou", rows) };
  AppendSummaryTables(scores, tables);
  return tables;
}

/** The values after those that each result has are the measures of samples. */
std::vector<TextTable>
MakeRegionTables(const Scores & scores)
{
  KeyedList<NamedValues> results = GetByKey(scores.groups, "results");
  const auto             sampleMeasuresBegin = scores.values.begin() + std::ssize(results.front().second);
  if (results.size() > 1)
  {
    results.emplace_back("all", NamedValues(scores.values.begin(), sampleMeasuresBegin));
  }
  std::vector<TextTable> tables{ MakeColumnTable(results) };
  if (sampleMeasuresBegin != scores.values.end())
  {
    tables.push_back(MakeColumnTable({ { "samples", { sampleMeasuresBegin, scores.values.end() } } }));
  }
  return tables;
}
} // namespace

ScoreType
GetScoreType(const Scores & scores)
{
  if (HasKey(scores.groups, "classes"))
  {
    return ScoreType::Classes;
  }
  if (HasKey(scores.curves, "by_iou"))
  {
    return ScoreType::Objects;
  }
  return HasKey(scores.groups, "cuts") ? ScoreType::Hierarchies : ScoreType::Regions;
}

std::vector<TextTable>
MakeScoreTables(const Scores & scores)
{
  switch (GetScoreType(scores))
  {
    case ScoreType::Classes:
      return MakeClassTables(scores);
    case ScoreType::Objects:
      return MakeObjectTables(scores);
    case ScoreType::Regions:
      return MakeRegionTables(scores);
    default:
      std::vector<TextTable> tables{ TextTable(
        1, { FormatCount(static_cast<size_t>(GetByKey(scores.values, "cases")), "case") }) };
      tables.append_range(MakeBenchmarkTables(scores));
      return tables;
  }
}

std::string
FormatMeasure(const std::string & key, double value)
{
  if (std::isnan(value))
  {
    return "-";
  }
  const bool isCount =
    key.contains("regions") || key.ends_with("objects") || key == "missed" || key == "spurious" || key == "cases";
  const int decimalCount = isCount ? static_cast<int>(value != std::round(value)) : 4;
  return Format("{:.{}f}", value, decimalCount);
}

TextTable
MakeColumnTable(const KeyedList<NamedValues> & columns)
{
  TextTable table{ { "" } };
  for (const auto & [key, value] : columns.front().second)
  {
    table.push_back({ key });
  }
  for (const auto & [name, values] : columns)
  {
    table.front().push_back(name);
    for (size_t row = 0; row < values.size(); ++row)
    {
      table[row + 1].push_back(FormatMeasure(values[row].first, values[row].second));
    }
  }
  return table;
}

std::vector<TextTable>
MakeBenchmarkTables(const Scores & scores)
{
  std::vector tables{ MakeOptimaTable(scores), MakeColumnTable(GetByKey(scores.groups, "cuts")), MakeAsaTable(scores) };
  const auto  sampleMeasuresBegin =
    std::ranges::find_if(scores.values, [](const auto & entry) { return entry.first == "hellinger"; });
  if (sampleMeasuresBegin != scores.values.end())
  {
    tables.push_back(MakeColumnTable({ { "samples", { sampleMeasuresBegin, scores.values.end() } } }));
  }
  return tables;
}

std::string
FormatTable(const TextTable & table)
{
  std::vector<size_t> widths(table.front().size());
  for (const auto & row : table)
  {
    for (size_t column = 0; column < row.size(); ++column)
    {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const auto & row : table)
  {
    std::string line = row.front() + std::string(widths.front() - row.front().size(), ' ');
    for (size_t column = 1; column < row.size(); ++column)
    {
      line += std::string(widths[column] + 3 - row[column].size(), ' ') + row[column];
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::vector<TextTable>
MakeClassTables(const Scores & scores)
{
  std::vector<TextTable> tables;
  KeyedList<NamedValues> rows;
  for (const auto & [label, values] : GetByKey(scores.groups, "classes"))
  {
    rows.emplace_back(FormatClass(scores, label), RemoveSpread(values));
  }
  if (!rows.empty())
  {
    tables.push_back(MakeRowTable("class", rows));
    if (HasKey(scores.values, "cases"))
    {
      tables.push_back(MakeClassSpreadTable(scores, "dice"));
    }
  }
  AppendSummaryTables(scores, tables);
  return tables;
}

TextTable
MakeClassSpreadTable(const Scores & scores, const std::string & key)
{
  KeyedList<NamedValues> rows;
  for (const auto & [label, values] : GetByKey(scores.groups, "classes"))
  {
    NamedValues & row = rows.emplace_back(FormatClass(scores, label), NamedValues()).second;
    for (const char * const statistic : SpreadStatistics)
    {
      row.emplace_back(statistic, GetByKey(values, Format("{}_{}", key, statistic)));
    }
  }
  return MakeRowTable(key, rows);
}

std::string
GetClassName(const Scores & scores, const std::string & label)
{
  const auto name = scores.classNames.find(std::stoll(label));
  return name != scores.classNames.end() ? name->second : "";
}

std::string
FormatClass(const Scores & scores, const std::string & label)
{
  const std::string name = GetClassName(scores, label);
  return name.empty() ? label : label + ' ' + FormatOnOneLine(name);
}

std::string
FormatOnOneLine(std::string text)
{
  std::ranges::replace_if(text, [](unsigned char character) { return std::iscntrl(character) != 0; }, ' ');
  return text;
}
} // namespace itk::segtree
