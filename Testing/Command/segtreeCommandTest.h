// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCommandTest_h
#define segtreeCommandTest_h

#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "segtreeFormat.h"
#include "segtreeModel.h"
#include "segtreeTestSupport.h"

#include <nlohmann/json.hpp>

namespace itk::segtree
{
/** Runs the built command in a temporary directory. */
class Command : public testing::Test
{
protected:
  struct Result
  {
    bool        succeeded;
    std::string output;
    std::string messages;
  };

  Result
  RunCommand(const std::string & arguments) const
  {
    const TemporaryDirectory streams;
    const std::string        line = Format("{} && cd '{}' && '{}' {} >'{}' 2>'{}'",
                                           shellPrefix,
                                           directory / "",
                                           SEGTREE_COMMAND,
                                           arguments,
                                           streams / "out",
                                           streams / "err");
    const int status = std::system(line.c_str()); // NOLINT(bugprone-command-processor): as a user runs it
    return { status == 0, ReadText(streams / "out"), ReadText(streams / "err") };
  }

  /** Returns the standard error. */
  std::string
  ExpectSuccess(const std::string & arguments) const
  {
    const Result result = RunCommand(arguments);
    EXPECT_TRUE(result.succeeded) << arguments << '\n' << result.messages;
    return result.messages;
  }

  /** Expects a nonzero exit status, one error line that contains `text`, and no new file. */
  void
  ExpectFailure(const std::string & arguments, const std::string & text) const
  {
    const auto   before = directory.ListEntries();
    const Result result = RunCommand(arguments);
    EXPECT_FALSE(result.succeeded) << arguments;
    EXPECT_THAT(result.output + result.messages,
                testing::AllOf(
                  testing::StartsWith("segtree: error: "), testing::HasSubstr(text), testing::Contains('\n').Times(1)))
      << arguments;
    EXPECT_EQ(directory.ListEntries(), before) << arguments;
  }

  nlohmann::json
  RunBenchmark(const std::string & arguments) const
  {
    const Result result = RunCommand("benchmark --json " + arguments);
    EXPECT_TRUE(result.succeeded) << result.messages;
    return nlohmann::json::parse(result.output);
  }

  template <typename TPixel, unsigned int VDimension>
  void
  WriteImageFile(const ImageView & image, const std::string & name) const
  {
    std::filesystem::create_directories(std::filesystem::path(directory / name).parent_path());
    WriteImage(ConvertToImage<Image<TPixel, VDimension>>(image), directory / name);
  }

  /** A 2D image is read as one slice. */
  ImageView
  ReadImageFile(const std::string & name) const
  {
    const auto image = ReadImage<Image<float, 3>>(directory / name);
    return MakeImage(GetImageGeometry(*image), GetValues<float>(MakeView(*image, name)));
  }

  Labels
  ReadLabelFile(const std::string & name) const
  {
    return GetValues<uint32_t>(ReadImageFile(name));
  }

  /** Writes the default initial model, with its U-Net training length scaled by `effort`. */
  void
  WriteInitialModel(const std::string & name, double effort) const
  {
    Model model = *MakeUntrainedModel();
    model.recipes.front().pixelNetwork.emplace().effort = effort;
    WriteModel(model, directory / name);
  }

  TemporaryDirectory directory;
  /** A shell command, such as ulimit, that runs before each invocation. */
  std::string shellPrefix{ "true" };
};
} // namespace itk::segtree

#endif
