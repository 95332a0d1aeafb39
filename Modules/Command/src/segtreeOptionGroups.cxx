// SPDX-License-Identifier: Apache-2.0
#include "segtreeOptionGroups.h"

#include "segtreeAffinityConvention.h"

namespace itk::segtree
{
namespace
{
constexpr const char * FileGroup = "Ambiguous files";
constexpr const char * NetworkGroup = "User-supplied network";
} // namespace

CLI::Range
MakePositiveRange()
{
  return { 1U, UINT32_MAX };
}

void
AddCutOptions(CLI::App & app, Cut & cut)
{
  const auto makeSetter = [&cut](Cut::By by) { return [&cut, by](double value) { cut = { by, value }; }; };
  app.add_option_function<uint32_t>("--regions", makeSetter(Cut::By::Regions), "Cut at this number of regions")
    ->check(MakePositiveRange())
    ->option_text("K");
  app
    .add_option_function<double>(
      "--level", makeSetter(Cut::By::Level), "Cut at this level, from 0 (fine) to 1 (coarse) [the model's best]")
    ->option_text("L")
    ->excludes("--regions");
  app.add_option_function<uint32_t>("--stage", makeSetter(Cut::By::Stage), "Cut after this stage of the cascade")
    ->option_text("T")
    ->excludes("--regions", "--level");
}

void
AddMinimumSizeOption(CLI::App & app, std::optional<uint32_t> & minimumSize)
{
  AddOption(app, "--min-size", "PIXELS", minimumSize, "Smaller objects become background [the model's]")
    ->check(CLI::Range(0U, UINT32_MAX))
    ->needs("--objects");
}

void
AddObjectOptions(CLI::App & app, LabelOptions & options)
{
  app.add_flag("--objects", options.objects, "Label the background 0 and the objects 1 to K")->excludes("--classes");
  AddMinimumSizeOption(app, options.minimumObjectSize);
}

void
AddCutOutputOptions(CLI::App & app, CutOutputs & outputs, Cut & cut)
{
  AddOption(app, "-o,--output", "LABELS", outputs.labels, "Output label image")->required();
  AddCutOptions(app, cut);
  app.add_flag("--classes", outputs.labelOptions.classes, "Write class labels instead of regions")
    ->excludes("--regions", "--level", "--stage");
  AddObjectOptions(app, outputs.labelOptions);
  AddOption(app,
            "--write-probabilities",
            "FILE",
            outputs.probabilities,
            "Write each class's probability map, with its label appended to this name");
  AddOption(app, "--write-contours", "FILE", outputs.contours, "Write the ultrametric contour map");
  AddOption(app, "--table", "FILE.csv", outputs.table, "Write each region's size, centroid, mean intensity and shape");
  AddOption(app, "--id-map", "FILE.csv", outputs.idMap, "Write the region label of each superpixel id");
  AddOption(app, "--merges", "FILE.csv", outputs.merges, "Write the merges, least probable first")
    ->excludes("--classes");
}

void
AddWindowOption(CLI::App & app, std::optional<Window> & window)
{
  using Bounds = std::array<double, 2>;
  const auto setWindow = [&window](const Bounds & bounds) { window.emplace(Window{ bounds[0], bounds[1] }).Verify(); };
  app.add_option_function<Bounds>("--window", setWindow, "Intensity range [automatic normalisation]")
    ->option_text("LOW HIGH");
}

void
AddNetworkOptions(CLI::App & app, ModelOptions & model, std::string & affinityConvention)
{
  NetworkOptions & options = model.networkOptions;
  AddOption(app,
            "--network",
            "FILE",
            model.network,
            "ONNX network that predicts boundaries, affinities or classes, or that the model requires [from the cache "
            "directory]")
    ->group(NetworkGroup);
  AddOption(app, "--network-output", "KIND", options.output, "boundaries, affinities or classes [inferred]")
    ->group(NetworkGroup);
  AddOption(app, "--network-channel", "N", options.channel, "Zero-based index of the output channel to use")
    ->group(NetworkGroup);
  AddOption(app, "--network-input", "SCALING", options.input, "unit (intensities in [0, 1]) or zscore [unit]")
    ->group(NetworkGroup);
  AddOption(app,
            "--affinity-convention",
            "WORD,...",
            affinityConvention,
            "Deviation from the default convention: any of inverted, xyz and next; or torch-em or pytorch-3dunet")
    ->check([](const std::string & text) { return ParseAffinityConvention(text), std::string(); })
    ->group(NetworkGroup);
}

void
AddAxesOption(CLI::App & app, ReadOptions & options)
{
  AddOption(app, "--axes", "zyxc", options.axes, "Stored axes, slowest first: t, z, y, x, c (channel), s (colour)")
    ->group(FileGroup);
}

void
AddSpacingOption(CLI::App & app, ReadOptions & options)
{
  AddOption(app, "--spacing", "X,Y[,Z]", options.spacing, "Pixel spacing, overriding that of the file")
    ->delimiter(',')
    ->allow_extra_args(false)
    ->check(CLI::PositiveNumber)
    ->group(FileGroup);
}

void
AddSegmentOptions(CLI::App & app, ReadOptions & options)
{
  AddOption(app, "--segments", "NAME,...", options.segments, "Read only the segments with these names")
    ->delimiter(',')
    ->allow_extra_args(false)
    ->group(FileGroup);
  app.add_flag("--resolve-overlaps", options.resolveOverlaps, "Where segments overlap, keep the smaller one")
    ->group(FileGroup);
}

void
AddAlignmentOptions(CLI::App & app, ReadOptions & options)
{
  AddAxesOption(app, options);
  app.add_flag("--resample", options.resample, "Resample other inputs onto the image's grid")->group(FileGroup);
  app.add_flag("--ignore-geometry", options.ignoreGeometry, "Pair the pixels of equally sized inputs by index")
    ->group(FileGroup);
}

void
AddTruthOptions(CLI::App & app, ReadOptions & options, std::optional<int64_t> & ignoreLabel)
{
  AddOption(app, "--ignore", "LABEL", ignoreLabel, "Ground-truth label of unannotated pixels");
  AddAlignmentOptions(app, options);
  AddSegmentOptions(app, options);
  AddOption(app,
            "--truth-files",
            "KIND",
            options.truthFiles,
            "Meaning of several truth files per case: annotators or classes [detected]")
    ->group(FileGroup);
}
} // namespace itk::segtree
