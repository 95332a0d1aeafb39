// SPDX-License-Identifier: Apache-2.0
#include "segtreeRecipeNetwork.h"

#include "segtreeEmbeddedFiles.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <numeric>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
struct CachedNetwork
{
  fs::file_time_type             writeTime;
  std::shared_ptr<const Network> network;
  std::vector<float>             fingerprint;
};

fs::path
GetCacheDirectory()
{
  const auto getPathVariable = [](const char * name) {
    const char * const value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  const fs::path cache = getPathVariable("XDG_CACHE_HOME");
  return (cache.empty() ? getPathVariable("HOME") / ".cache" : cache) / "segmentationtrees" / "networks";
}

std::string
FindMainOutput(const Network & network)
{
  const std::vector<std::string> & outputs = network.GetSignature().outputs;
  return std::ranges::count(outputs, "features") > 0 ? "features" : FindBoundaryOutput(network);
}

std::vector<float>
ComputeFingerprint(const Network & network)
{
  const Tensor       output = RunOnTestPattern(network, FindMainOutput(network));
  std::vector<float> means(std::min<size_t>(output.channels, 8));
  for (size_t channel = 0; channel < means.size(); ++channel)
  {
    means[channel] = static_cast<float>(std::accumulate(output[channel], output[channel + 1], 0.0) /
                                        static_cast<double>(output.GetPixelCount()));
  }
  return means;
}

/** The tolerance allows for rounding differences between processors. */
bool
AreFingerprintsClose(const std::vector<float> & expected, const std::vector<float> & actual)
{
  const float tolerance =
    0.01F * std::sqrt(std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0F));
  return std::ranges::equal(expected, actual, [=](float a, float b) { return std::abs(a - b) <= tolerance; });
}

CachedNetwork
LoadCachedNetwork(const NetworkRecipe & recipe, unsigned int threadCount)
{
  const std::string      fileName = recipe.name + ".onnx";
  const std::string_view embedded = recipe.file.empty() ? GetEmbeddedFiles()[fileName] : "";
  const fs::path         path = recipe.file.empty() && embedded.empty() ? GetCacheDirectory() / fileName : recipe.file;
  std::error_code        error;
  const auto             writeTime = fs::last_write_time(path, error);
  if (error && recipe.file.empty() && embedded.empty() && Network::IsAvailable())
  {
    const bool isPublished = recipe.name == "vgg19" || recipe.name == "photo-large";
    ThrowError(
      "the model needs the network {}, but {} does not exist. {} its file with {}",
      recipe.name,
      path.string(),
      isPublished
        ? Format("Download it with 'segtree-network {0}' (in a checkout, './run network {0}'), or specify", recipe.name)
        : "Specify",
      GetNetworkParameterName());
  }

  // Creating a session costs more than running it. The cache is never freed, because ONNX Runtime may be unloaded
  // first at exit.
  static auto &          cache = *new std::map<std::tuple<fs::path, std::string, unsigned int>, CachedNetwork>;
  static std::mutex      mutex;
  const std::scoped_lock lock(mutex);
  CachedNetwork &        entry = cache[{ path, recipe.name, threadCount }];
  if (!entry.network || entry.writeTime != writeTime)
  {
    const auto               network = path.empty() || !Network::IsAvailable()
                                         ? std::make_shared<const Network>(embedded, recipe.name, threadCount)
                                         : std::make_shared<const Network>(path, threadCount);
    const std::vector<float> fingerprint = ComputeFingerprint(*network);
    entry = { writeTime, network, fingerprint };
  }
  return entry;
}
} // namespace

std::string
FindBoundaryOutput(const Network & network)
{
  const std::vector<std::string> & outputs = network.GetSignature().outputs;
  const auto * const               named =
    std::find_first_of(BoundaryOutputNames.begin(), BoundaryOutputNames.end(), outputs.begin(), outputs.end());
  return FindNetworkOutput(network, named != BoundaryOutputNames.end() ? *named : BoundaryOutputNames.front());
}

std::string
GetNetworkParameterName()
{
  return SelectByInterface(
    "--network", "the second argument of SegmentationModel::Read", "the second argument of SegmentationModel.Read");
}

std::shared_ptr<const Network>
OpenNetwork(const NetworkRecipe & recipe, const Execution & execution)
{
  const CachedNetwork cached = LoadCachedNetwork(recipe, execution.GetWorkerCount());
  if (!recipe.fingerprint.empty() && !AreFingerprintsClose(recipe.fingerprint, cached.fingerprint))
  {
    ThrowError(
      "{} is not the network {} that the model was trained with: its fingerprint differs. Use the original, or "
      "retrain on this one with the model as {}",
      cached.network->GetName(),
      recipe.name,
      SelectByInterface("--from and this file as --network", "InitialModel", "initial_model"));
  }
  return cached.network;
}

void
UpdateNetworkFingerprint(NetworkRecipe & recipe, const Execution & execution)
{
  const std::vector<float> fingerprint =
    LoadCachedNetwork(recipe, execution.ForNestedTask().GetWorkerCount()).fingerprint;
  if (!recipe.file.empty() && !AreFingerprintsClose(recipe.fingerprint, fingerprint))
  {
    recipe.name = recipe.file.stem().string();
  }
  recipe.fingerprint = fingerprint;
}
} // namespace itk::segtree
