// SPDX-License-Identifier: Apache-2.0
#include "segtreeCaseFiles.h"

#include "segtreeFormat.h"
#include "segtreeHierarchyFile.h"
#include "segtreeTruthFiles.h"

namespace itk::segtree
{
namespace
{
std::vector<ImageView>
ReadAll(const std::vector<ImageFile> & files, const Execution & execution)
{
  std::vector<ImageView> images(files.size());
  execution.WithoutProgress().ForEachNested(
    files.size(), [&](size_t index, const Execution & nested) { images[index] = files[index].Read(nested); });
  return images;
}

/** Returns the file whose grid disambiguates the axes of the others. */
const ImageFile &
GetReferenceFile(const CaseFiles & files)
{
  return files.image ? files.image : files.results.front();
}

/** Without an image, the grid encloses all results and truths, so that errors outside a cropped file still count. */
void
AlignLabels(CaseFiles & files, const ReadOptions & options)
{
  std::vector<ImageFile> labelFiles = options.resample ? files.truths : files.results;
  labelFiles.append_range(files.truths);
  const GridReference grid = files.image ? files.image.GetGridReference() : ComputeEnclosingGrid(labelFiles);
  for (auto * const list : { &files.truths, &files.results })
  {
    std::ranges::for_each(*list, [&grid](ImageFile & file) { file.AlignTo(grid); });
  }
  files.mask.AlignTo(grid);
}

void
MatchClassNames(std::vector<CaseFiles> & cases, const ReadOptions & options, ClassCatalog & catalog)
{
  for (const auto list : { &CaseFiles::truths, &CaseFiles::results })
  {
    for (CaseFiles & files : cases)
    {
      for (ImageFile & file : files.*list)
      {
        if (const StoredImage & truth = files.truths.front().GetStored();
            !options.segments.empty() && !truth.hasAssignedLabels)
        {
          file.SetDefaultClassNames(truth.classNames);
        }
        catalog.Add(file.GetClassNames());
      }
    }
  }
  RequireSegments(options, catalog.GetNames(), "the truths");
  for (CaseFiles & files : cases)
  {
    for (auto * const list : { &files.truths, &files.results })
    {
      std::ranges::for_each(*list,
                            [&](ImageFile & file) { file.SetLabelMap(catalog.GetLabelMap(file.GetClassNames())); });
    }
  }
}
} // namespace

CaseFiles::CaseFiles(const CasePaths & paths, const ReadOptions & options)
  : name(paths.name)
  , image(paths.image, { Role::Image, options })
  , hierarchy(paths.hierarchy)
{
  const auto open = [&](const Path & path, Role role) {
    const bool     hasReference = image || !results.empty();
    const Geometry reference = hasReference ? GetReferenceFile(*this).GetAxisMapping().geometry : Geometry();
    ImageFile      file(path, { role, options, hasReference ? &reference : nullptr });
    if (image)
    {
      file.AlignTo(image.GetGridReference());
    }
    return file;
  };
  for (const Path & result : paths.results)
  {
    results.push_back(open(result, Role::Labels));
  }
  for (const Path & channel : paths.channels)
  {
    channels.push_back(open(channel, Role::Channel));
  }
  mask = open(paths.mask, Role::Mask);
  boundaries = open(paths.boundaries, Role::Boundaries);
  affinities = open(paths.affinities, Role::Affinities);
  probabilities = open(paths.probabilities, Role::Probabilities);
  superpixels = open(paths.superpixels, Role::Superpixels);
  seeds = open(paths.seeds, Role::Labels);
  if (paths.truths.empty())
  {
    SegmentNames names = mask.GetClassNames();
    for (const auto & [label, className] : seeds.GetClassNames())
    {
      names[-label] = className;
    }
    RequireSegments(options, names, "the mask or the seeds");
  }
  if (!hierarchy.empty())
  {
    RequireMatchingHierarchy(hierarchy, image.GetGeometry(), paths.image.string());
    if (IsTreeFile(hierarchy) && mask)
    {
      ThrowError("a mask cannot be applied to the finished tree {}; give its contour map", hierarchy.string());
    }
  }
}

std::vector<Path>
CaseFiles::ListFiles() const
{
  std::vector<Path> paths = ListHierarchyFiles(hierarchy);
  for (const ImageFile * const file : { &image, &mask, &boundaries, &affinities, &probabilities, &superpixels, &seeds })
  {
    paths.append_range(file->GetStored().files);
  }
  for (const auto * const list : { &channels, &truths, &results })
  {
    std::ranges::for_each(*list, [&paths](const ImageFile & file) { paths.append_range(file.GetStored().files); });
  }
  return paths;
}

LabeledCase
CaseFiles::Read(const Execution & execution) const
{
  LabeledCase labeled;
  Inputs &    inputs = labeled.inputs;
  inputs.image = image.Read(execution);
  inputs.mask = mask.Read(execution);
  inputs.boundaries = boundaries.Read(execution);
  inputs.affinities = affinities.Read(execution);
  inputs.probabilities = probabilities.Read(execution);
  inputs.superpixels = superpixels.Read(execution);
  inputs.seeds = seeds.Read(execution);
  inputs.featureMaps = ReadAll(channels, execution);
  labeled.truths = ReadAll(truths, execution);
  if (!hierarchy.empty())
  {
    inputs.hierarchy = std::make_shared<Tree>(
      ReadMatchingHierarchy(hierarchy, inputs.image.geometry, Mask(inputs.mask, { inputs.image }, {}), {}));
    inputs.mask = {};
  }
  return labeled;
}

Truths
CaseFiles::ReadTruths(std::optional<int64_t> ignore, const Execution & execution) const
{
  return { ReadAll(truths, execution), mask.Read(execution), ignore, execution };
}

std::vector<CaseFiles>
OpenCases(const std::vector<CasePaths> & paths,
          const ReadOptions &            options,
          ClassCatalog &                 catalog,
          const Execution &              execution)
{
  options.Verify();
  std::vector<CaseFiles>  cases(paths.size());
  std::vector<TruthGroup> groups(paths.size());
  execution.WithProgressRange(0, 0.5).ForEach(paths.size(), [&](size_t index) {
    cases[index] = { paths[index], options };
    groups[index] = ListTruthFiles(paths[index].truths, GetReferenceFile(cases[index]).GetAxisMapping().geometry);
  });
  const bool areClassFiles = DetectClassFiles(groups, options, execution.WithoutProgress());
  execution.WithProgressRange(0.5, 1).ForEach(paths.size(), [&](size_t index) {
    cases[index].truths = OpenTruths(groups[index], areClassFiles, options);
    for (ImageFile & truth : cases[index].truths)
    {
      truth.SetDefaultClassNames(paths[index].classNames);
    }
    AlignLabels(cases[index], options);
  });
  MatchClassNames(cases, options, catalog);
  return cases;
}
} // namespace itk::segtree
