// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommandTest.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace itk::segtree
{
TEST_F(Command, FailedWritePreservesExistingFiles)
{
  Random random(1);
  WriteImageFile<uint8_t, 2>(MakeNoiseImage(MakeGeometry(200, 200), 256, random), "image.png");
  ExpectSuccess("segment image.png -o labels.png --tree tree.h5");
  for (const std::string extension : { "png", "tif", "nii", "nii.gz", "nrrd", "nhdr", "mha", "mhd", "seg.nrrd" })
  {
    const std::string name = "labels." + extension;
    ExpectSuccess("cut tree.h5 --stage 0 -o " + name);
    uintmax_t maximumSize = 0;
    for (const std::string & file : directory.ListEntries())
    {
      maximumSize =
        std::max(maximumSize, file.starts_with("labels") ? std::filesystem::file_size(directory / file) : 0);
    }
    const std::string originalBytes = ReadText(directory / name);
    // The last block fails only when the file is closed.
    for (const uintmax_t blockCount : { uintmax_t{ 1 }, (maximumSize - 1) / 512 })
    {
      shellPrefix = Format("ulimit -f {}", blockCount);
      ExpectFailure("cut tree.h5 --stage 0 -o " + name, "cannot write " + name);
      EXPECT_EQ(ReadText(directory / name), originalBytes);
    }
    shellPrefix = "true";
    for (const std::string & file : directory.ListEntries())
    {
      if (file.starts_with("labels"))
      {
        std::filesystem::remove(directory / file);
      }
    }
  }
  shellPrefix = "ulimit -f 40";
  ExpectFailure("segment image.png -o labels.png --regions 2 --tree tree.h5", "cannot write tree.h5: File too large");
}

TEST_F(Command, FailsIfStandardOutputIsFull)
{
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 1, 2 }), "labels.png");
  ExpectSuccess("evaluate labels.png --truth labels.png >/dev/full 2>messages; test $? = 1");
  EXPECT_EQ(ReadText(directory / "messages"), "segtree: error: cannot write to standard output\n");
}

TEST_F(Command, SignalRemovesStagedFiles)
{
  WriteImageFile<uint8_t, 3>(MakeCellPhantom(MakeGeometry(60, 60, 60), 30, 1).inputs.image, "image.nrrd");
  ExpectSuccess("segment image.nrrd -o labels.nrrd --tree tree.h5");
  std::filesystem::create_directory(directory / "samples");
  for (const int signal : { SIGINT, SIGTERM, SIGHUP })
  {
    std::vector<std::string> strings{
      SEGTREE_COMMAND, "sample", directory / "tree.h5", "-o", directory / "samples", "--count", "5000", "-q"
    };
    std::vector<char *> arguments(strings.size() + 1);
    std::ranges::transform(strings, arguments.begin(), [](std::string & word) { return word.data(); });
    const auto handler = std::signal(signal, SIG_DFL);
    pid_t      process = 0;
    ASSERT_EQ(posix_spawn(&process, SEGTREE_COMMAND, nullptr, nullptr, arguments.data(), environ), 0);
    std::signal(signal, handler);

    int status = 0;
    while (std::filesystem::is_empty(directory / "samples") && waitpid(process, &status, WNOHANG) == 0)
    {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    kill(process, signal);
    waitpid(process, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal);
    EXPECT_TRUE(std::filesystem::is_empty(directory / "samples"));
  }
}

TEST_F(Command, RejectsHeadersOfOversizedImages)
{
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  shellPrefix = "ulimit -v 2000000";
  WriteText(directory / "channels.mha",
            "ObjectType = Image\nNDims = 3\nDimSize = 1000 1000 1000\nElementNumberOfChannels = 1000\n"
            "ElementType = MET_UCHAR\nElementDataFile = LOCAL\n1234");
  ExpectFailure("segment channels.mha -o labels.nrrd --threads 1", "segtree-blockwise");
#endif
  WriteText(directory / "huge.nrrd",
            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 10000 10000 10000\nencoding: raw\n\n1234");
  ExpectFailure("segment huge.nrrd -o labels.nrrd --threads 1",
                "10000x10000x10000; expected 1 to 2147483647 pixels; segtree-blockwise");
}
} // namespace itk::segtree
