// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTables_h
#define segtreeTables_h

#include "segtreeScores.h"

namespace itk::segtree
{
/** Rows of entries. The first row and the first column are headings. */
using TextTable = std::vector<std::vector<std::string>>;

/** Formats a score with four decimals, a count with at most one, and NaN as "-". */
std::string
FormatMeasure(const std::string & key, double value);

/** Returns a table with a column per element of `columns` and a row per key. */
TextTable
MakeColumnTable(const KeyedList<NamedValues> & columns);

enum class ScoreType : uint8_t
{
  Regions,
  Hierarchies,
  Classes,
  Objects
};

/** Identifies the evaluator from the keys of `scores`. */
ScoreType
GetScoreType(const Scores & scores);

/** Returns the tables for the output of any evaluator. */
std::vector<TextTable>
MakeScoreTables(const Scores & scores);

/** Returns the tables of each measure's optima, the named cuts, the region count per ASA, and any sample measures. */
std::vector<TextTable>
MakeBenchmarkTables(const Scores & scores);

/** Returns the rows as lines with aligned columns. */
std::string
FormatTable(const TextTable & table);

/** Returns tables of the measures per class, of any results, and of their means. */
std::vector<TextTable>
MakeClassTables(const Scores & scores);

/** Returns the spread of the measure `key` over the cases, with a row per class. Requires several cases. */
TextTable
MakeClassSpreadTable(const Scores & scores, const std::string & key);

/** Returns the name of the class `label`, or "" if it has none. */
std::string
GetClassName(const Scores & scores, const std::string & label);

/** Returns `label`, followed by any name of the class, on one line. */
std::string
FormatClass(const Scores & scores, const std::string & label);

/** Replaces control characters with spaces. */
std::string
FormatOnOneLine(std::string text);
} // namespace itk::segtree

#endif
