// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeReport_h
#define segtreeReport_h

#include "segtreeClassMeasures.h"

#include <filesystem>
#include <functional>

namespace itk::segtree
{
struct CasePreviews
{
  ImageView result;
  ImageView truth;
};

struct ReportCase
{
  std::string name;
  /** The fold, from 1, that held this case out. It is 0 without cross-validation. */
  unsigned int  fold{};
  NamedValues   values;
  ClassMeasures classes;
};

/** The results of a benchmark of hierarchies, classes or objects. */
struct Report
{
  std::string             title;
  Scores                  scores;
  std::vector<ReportCase> cases;
  /** Draws the previews of a case, given its index. Hierarchies are cut at the covering_level of `scores`. */
  std::function<CasePreviews(size_t)> draw;
};

/** Creates `directory`, and throws if the report's files cannot be written in it. */
void
PrepareReportDirectory(const std::filesystem::path & directory);

/** Writes the self-contained index.html, and cases.csv. */
void
WriteReport(const Report & report, const std::filesystem::path & directory);
} // namespace itk::segtree

#endif
