// SPDX-License-Identifier: Apache-2.0
#include "segtreeEmbeddedFiles.h"

namespace itk::segtree
{
namespace
{
// NOLINTBEGIN(modernize-avoid-c-arrays): the compiler deduces the length from #embed
const unsigned char BoykovJollyJson[] = {
#embed "../models/boykov-jolly.json"
};
const unsigned char GenericJson[] = {
#embed "../models/generic.json"
};
const unsigned char GpbUcmJson[] = {
#embed "../models/gpb-ucm.json"
};
const unsigned char IscraJson[] = {
#embed "../models/iscra.json"
};
const unsigned char MpbJson[] = {
#embed "../models/mpb.json"
};
const unsigned char PhotoLargeJson[] = {
#embed "../models/photo-large.json"
};
const unsigned char PhotoJson[] = {
#embed "../models/photo.json"
};
const unsigned char SstSwaptreeJson[] = {
#embed "../models/sst-swaptree.json"
};
const unsigned char SstUtreeJson[] = {
#embed "../models/sst-utree.json"
};
#ifdef SEGTREE_USE_ONNXRUNTIME
const unsigned char PhotoOnnx[] = {
#  embed "../networks/photo.onnx"
};
#endif

template <size_t VSize>
std::string_view
MakeStringView(const unsigned char (&bytes)[VSize])
{
  return { reinterpret_cast<const char *>(bytes), VSize };
}
// NOLINTEND(modernize-avoid-c-arrays)
} // namespace

std::map<std::string, std::string_view>
GetEmbeddedFiles()
{
  return {
    { "boykov-jolly.json", MakeStringView(BoykovJollyJson) },
    { "generic.json", MakeStringView(GenericJson) },
    { "gpb-ucm.json", MakeStringView(GpbUcmJson) },
    { "iscra.json", MakeStringView(IscraJson) },
    { "mpb.json", MakeStringView(MpbJson) },
    { "photo-large.json", MakeStringView(PhotoLargeJson) },
    { "photo.json", MakeStringView(PhotoJson) },
    { "sst-swaptree.json", MakeStringView(SstSwaptreeJson) },
    { "sst-utree.json", MakeStringView(SstUtreeJson) },
#ifdef SEGTREE_USE_ONNXRUNTIME
    { "photo.onnx", MakeStringView(PhotoOnnx) },
#endif
  };
}
} // namespace itk::segtree
