// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOptionGroups_h
#define segtreeOptionGroups_h

#include "segtreeCommands.h"

#include <CLI/CLI.hpp>

/** The options that several subcommands share. A help text ends with the default value in brackets. */
namespace itk::segtree
{
/** `placeholder` stands for the value in the help. */
template <typename T>
CLI::Option *
AddOption(CLI::App & app, const char * name, const char * placeholder, T & value, const char * help)
{
  return app.add_option(name, value, help)->option_text(placeholder);
}

CLI::Range
MakePositiveRange();

/** --regions, --level and --stage. */
void
AddCutOptions(CLI::App & app, Cut & cut);

/** --min-size, after --objects. */
void
AddMinimumSizeOption(CLI::App & app, std::optional<uint32_t> & minimumSize);

/** --objects and --min-size, after --classes. */
void
AddObjectOptions(CLI::App & app, LabelOptions & options);

/** Those of AddCutOptions and AddObjectOptions, --classes, and an option for each file of `outputs`. */
void
AddCutOutputOptions(CLI::App & app, CutOutputs & outputs, Cut & cut);

void
AddWindowOption(CLI::App & app, std::optional<Window> & window);

void
AddNetworkOptions(CLI::App & app, ModelOptions & model, std::string & affinityConvention);

void
AddAxesOption(CLI::App & app, ReadOptions & options);

void
AddSpacingOption(CLI::App & app, ReadOptions & options);

/** --segments and --resolve-overlaps. */
void
AddSegmentOptions(CLI::App & app, ReadOptions & options);

/** --axes, --resample and --ignore-geometry. */
void
AddAlignmentOptions(CLI::App & app, ReadOptions & options);

/** Those of AddAlignmentOptions and AddSegmentOptions, --truth-files and --ignore. */
void
AddTruthOptions(CLI::App & app, ReadOptions & options, std::optional<int64_t> & ignoreLabel);
} // namespace itk::segtree

#endif
