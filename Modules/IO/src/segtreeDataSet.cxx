// SPDX-License-Identifier: Apache-2.0
#include "segtreeDataSet.h"

#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeImageDirectory.h"
#include "segtreeRawValues.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
using Cases = std::vector<CasePaths>;

/** Pairs images and truths by name. nnU-Net's CASE_0000, CASE_0001 and so on are the channels of CASE. */
Cases
PairDirectories(const Path & imageDirectory, const Path & truthDirectory)
{
  const ImageDirectory images(imageDirectory);
  const ImageDirectory truths(truthDirectory);
  if (images.GetEntries().empty())
  {
    ThrowError("{} holds no image", imageDirectory.string());
  }
  std::map<std::string, CasePaths> cases;
  for (const auto & [name, image] : images.GetEntries())
  {
    const size_t      separator = name.find_last_not_of("0123456789");
    const std::string stem = name.substr(0, separator);
    const bool  isChannel = separator != std::string::npos && separator + 5 == name.size() && name[separator] == '_' &&
                            !truths.Contains(name) && images.Contains(stem + "_0000");
    CasePaths & paths = cases[isChannel ? stem : name];
    paths.name = isChannel ? stem : name;
    paths.truths = { truths.Find(paths.name) };
    (paths.image.empty() ? paths.image : paths.channels.emplace_back()) = image;
  }
  return { std::from_range, cases | std::views::values };
}

/** images/ and truth/, with optional directories for the other inputs. */
Cases
ListNativeLayout(const Path & split, const DataSet::Selection & selection, const Execution &)
{
  if (!fs::is_directory(split / "images") || !fs::is_directory(split / selection.truthDirectory))
  {
    return {};
  }
  Cases cases = PairDirectories(split / "images", split / selection.truthDirectory);
  for (const auto & [name, member] : { std::pair("masks", &CasePaths::mask),
                                       { "boundaries", &CasePaths::boundaries },
                                       { "affinities", &CasePaths::affinities },
                                       { "probabilities", &CasePaths::probabilities },
                                       { "superpixels", &CasePaths::superpixels } })
  {
    if (fs::is_directory(split / name) && (member != &CasePaths::superpixels || selection.hierarchies.empty()))
    {
      const ImageDirectory directory(split / name);
      for (CasePaths & paths : cases)
      {
        paths.*member = directory.Find(paths.name);
      }
    }
  }
  for (const Path & channel : ListSubdirectories(split / "channels"))
  {
    const ImageDirectory directory(channel);
    std::ranges::for_each(cases, [&](CasePaths & paths) { paths.channels.push_back(directory.Find(paths.name)); });
  }
  return cases;
}

/** images/ and masks/, as StarDist has them, or images/ and labels/. */
Cases
ListStarDistLayout(const Path & split, const DataSet::Selection &, const Execution &)
{
  const Path truths = split / (fs::is_directory(split / "labels") ? "labels" : "masks");
  return fs::is_directory(split / "images") && fs::is_directory(truths) ? PairDirectories(split / "images", truths)
                                                                        : Cases();
}

/** imagesTr/ and labelsTr/, as nnU-Net and the Medical Segmentation Decathlon have them. */
Cases
ListNnUNetLayout(const Path & split, const DataSet::Selection & selection, const Execution & execution)
{
  const bool hasTestCases = fs::is_directory(split / "imagesTs") && fs::is_directory(split / "labelsTs");
  const bool hasTrainingCases = fs::is_directory(split / "imagesTr") && fs::is_directory(split / "labelsTr");
  const bool usesTestCases = selection.prefersTestCases && hasTestCases;
  if (!usesTestCases && !hasTrainingCases)
  {
    return {};
  }
  if (selection.prefersTestCases)
  {
    execution.Warn(usesTestCases ? "scoring the cases of imagesTs"
                                 : "there is no labelsTs, so the training cases of imagesTr are scored");
  }
  return usesTestCases ? PairDirectories(split / "imagesTs", split / "labelsTs")
                       : PairDirectories(split / "imagesTr", split / "labelsTr");
}

/** CASE or CASE_img beside CASE_masks. */
Cases
ListCellposeLayout(const Path & split, const DataSet::Selection &, const Execution &)
{
  const ImageDirectory directory(split);
  const auto           isTruth = [](const auto & entry) {
    return entry.first.ends_with("_masks") && !entry.first.ends_with("_cp_masks");
  };
  Cases cases;
  if (std::ranges::none_of(directory.GetEntries(), isTruth))
  {
    return cases;
  }
  for (const auto & [name, image] : directory.GetEntries())
  {
    constexpr std::array OutputSuffixes{ "_masks", "_flows", "_outlines", "_cp_output", "_dP" };
    const auto isSuffix = [text = std::string_view(name)](const char * suffix) { return text.ends_with(suffix); };
    if (!fs::is_directory(image) && std::ranges::none_of(OutputSuffixes, isSuffix))
    {
      CasePaths & paths = cases.emplace_back();
      paths.name =
        name.ends_with("_img") && !directory.Contains(name + "_masks") ? name.substr(0, name.size() - 4) : name;
      paths.image = image;
      paths.truths = { directory.Find(paths.name + "_masks") };
    }
  }
  return cases;
}

/** Reads a DICOM series with its SEG or RTSTRUCT files, or channels and *seg files. `truths` may stay empty. */
CasePaths
ReadCaseDirectory(const Path & directory, std::vector<std::string> & modalities)
{
  CasePaths paths;
  paths.name = (directory.has_filename() ? directory : fs::canonical(directory)).filename().string();
  if (IsDicomDirectory(directory))
  {
    paths.image = directory;
    RunWithErrorPrefix("cannot read ", [&] { paths.truths = ListDicomSegmentations(directory); });
    return paths;
  }
  const ImageDirectory files(directory);
  for (const auto & [name, path] : files.GetEntries())
  {
    constexpr auto TruthSuffixes =
      std::to_array<std::string_view>({ "seg", "segmentation", "segmentations", "label", "labels", "truth" });
    const std::string suffix = name.substr(name.find_last_of("_-") + 1);
    if (std::ranges::contains(TruthSuffixes, suffix))
    {
      paths.truths.push_back(path);
    }
    else if (!fs::is_directory(path))
    {
      (paths.image.empty() ? paths.image : paths.channels.emplace_back()) = path;
      modalities.push_back(name == paths.name ? "" : suffix);
    }
  }
  return paths;
}

/** A directory for each case, as in BraTS, TotalSegmentator and DICOM archives; or one DICOM case. */
Cases
ListCaseDirectories(const Path & split, const DataSet::Selection &, const Execution &)
{
  Cases                    cases;
  std::vector<std::string> firstModalities;
  const std::vector<Path>  directories = ListSubdirectories(split);
  for (const Path & directory : directories)
  {
    std::vector<std::string> modalities;
    const CasePaths &        paths = cases.emplace_back(ReadCaseDirectory(directory, modalities));
    firstModalities = cases.size() == 1 ? modalities : firstModalities;
    if (!cases.front().truths.empty() && !paths.truths.empty() && modalities != firstModalities)
    {
      ThrowError("{} has other channels than {}", directory.string(), directories.front().string());
    }
  }
  const auto isIncomplete = [](const CasePaths & paths) { return paths.truths.empty() || paths.image.empty(); };
  const auto completeCount = std::ssize(cases) - std::ranges::count_if(cases, isIncomplete);
  if (completeCount < std::max<ptrdiff_t>(std::ssize(cases), 1) && completeCount <= 1 && IsDicomDirectory(split))
  {
    std::vector<std::string> modalities;
    cases = { ReadCaseDirectory(split, modalities) };
    return isIncomplete(cases.front()) ? Cases() : cases;
  }
  if (const auto incomplete = std::ranges::find_if(cases, isIncomplete); completeCount > 0 && incomplete != cases.end())
  {
    ThrowError("{} lacks an image or a truth, which the other case directories have",
               (split / incomplete->name).string());
  }
  return completeCount > 0 ? cases : Cases();
}

/** nnU-Net maps a name to a label, or to several for a region. The Decathlon maps a label to its name. */
SegmentNames
ReadClassNames(const Path & path, std::optional<int64_t> & ignore)
{
  SegmentNames names;
  RunWithErrorPrefix("cannot read " + path.string() + ": ", [&] {
    const auto labels = nlohmann::json::parse(ReadFileBytes(path)).value("labels", nlohmann::json::object());
    for (const auto & [key, value] : labels.items())
    {
      const auto isNumber = [](const std::string & text) {
        return !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == std::string::npos;
      };
      const auto &      scalar = value.is_array() && value.size() == 1 ? value.front() : value;
      const std::string text = scalar.is_string() ? scalar.get<std::string>() : scalar.dump();
      if (isNumber(key) && scalar.is_string())
      {
        names[std::stol(key)] = text;
      }
      else if (isNumber(text) && key == "ignore")
      {
        ignore = std::stol(text);
      }
      else if (isNumber(text))
      {
        names[std::stol(text)] = key;
      }
    }
  });
  return names;
}
} // namespace

DataSet::DataSet(const Path & split, const Selection & selection, const Execution & execution)
{
  if (!fs::is_directory(split))
  {
    ThrowError("{} is not a directory", split.string());
  }
  for (const auto listCases :
       { ListNativeLayout, ListNnUNetLayout, ListStarDistLayout, ListCellposeLayout, ListCaseDirectories })
  {
    if (cases.empty() && (listCases == ListNativeLayout || selection.truthDirectory == "truth"))
    {
      cases = listCases(split, selection, execution);
      // images/ with labels/ is common for any kind of truth.
      const bool hasObjects =
        listCases == ListCellposeLayout || (listCases == ListStarDistLayout && !fs::is_directory(split / "labels"));
      truthType = hasObjects ? std::optional(TruthType::Objects) : std::nullopt;
      truthType = listCases == ListNnUNetLayout ? TruthType::Classes : truthType;
    }
  }
  if (cases.empty())
  {
    ThrowError("{} must hold the directories images and {}, or imagesTr and labelsTr (nnU-Net), images and masks "
               "(StarDist), files CASE and CASE_masks (Cellpose), or a directory for each case with a file CASE_seg "
               "(BraTS), a DICOM SEG or an RTSTRUCT",
               split.string(),
               selection.truthDirectory);
  }
  if (const Path description = split / "dataset.json"; fs::exists(description))
  {
    metadataFiles.push_back(description);
    const SegmentNames names = ReadClassNames(description, ignore);
    std::ranges::for_each(cases, [&names](CasePaths & paths) { paths.classNames = names; });
  }
  if (const Path & hierarchies = selection.hierarchies; !hierarchies.empty())
  {
    if (!fs::is_directory(split / hierarchies) && !fs::is_directory(hierarchies))
    {
      ThrowError("{} is not a directory, neither in {} nor by itself", hierarchies.string(), split.string());
    }
    const ImageDirectory directory(fs::is_directory(split / hierarchies) ? split / hierarchies : hierarchies);
    std::ranges::for_each(cases, [&](CasePaths & paths) { paths.hierarchy = directory.FindHierarchy(paths.name); });
  }
}
} // namespace itk::segtree
