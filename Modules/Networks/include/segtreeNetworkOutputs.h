// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNetworkOutputs_h
#define segtreeNetworkOutputs_h

#include "segtreeGraph.h"
#include "segtreeNetwork.h"

/** Runs a Network on images. An output may be coarser than the image: its grid is assumed to span the image uniformly,
 * and is upsampled by nearest-neighbour interpolation. */
namespace itk::segtree
{
/** A contiguous range of an image's pixels: one slice or the entire image. */
struct ImagePart
{
  size_t       firstPixel;
  Tensor::Size size;
};

/** Returns the only output, or else `name`. Throws, listing the outputs, if none of several has that name. */
std::string
FindNetworkOutput(const Network & network, const std::string & name);

/** Runs the network on `image`, a result of ComputeUnitIntensities, and calls visit(part, outputs). A 2D network
 * processes a volume slice by slice. A single-channel image is replicated to each input channel. */
void
RunNetwork(const Network &                                                       network,
           const Tensor &                                                        image,
           const std::string &                                                   imageName,
           const std::vector<std::string> &                                      outputs,
           const Execution &                                                     execution,
           const std::function<void(const ImagePart &, std::vector<Tensor> &)> & visit);

/** Like RunNetwork, but in overlapping tiles, so that the image may have any size and the network a fixed one. Returns
 * `output` with interleaved channels, and 0 outside `mask`. */
Buffer<float>
RunNetworkInTiles(const Network &     network,
                  const Tensor &      image,
                  const Mask &        mask,
                  const std::string & imageName,
                  const std::string & output,
                  const Execution &   execution);

/** Returns `output` for a small, fixed input. It gives the channel count, and is a fingerprint of the network. */
Tensor
RunOnTestPattern(const Network & network, const std::string & output);

/** Adds `output` to the superpixels' rows of `sums`, as in Graph::visualSums. Allocates `sums` if it is empty. */
void
PoolInSuperpixels(const Tensor &      output,
                  const ImagePart &   part,
                  const Superpixels & superpixels,
                  Table<int64_t> &    sums);

/** Returns the sums of the components of `features` over each superpixel, in the same format. */
Table<int64_t>
PoolInSuperpixels(const ImageView & features, const Superpixels & superpixels);
} // namespace itk::segtree

#endif
