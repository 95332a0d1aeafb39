// SPDX-License-Identifier: Apache-2.0
#include "segtreeAxes.h"

#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeParameterNames.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
constexpr char Unnamed = StoredImage::UnnamedAxis;

std::string
FormatShape(const StoredImage & stored)
{
  std::string text;
  for (const size_t extent : stored.shape)
  {
    text += Format("{}{}", text.empty() ? "(" : ", ", extent);
  }
  return text + ')';
}

/** Returns the product of the extents of the axes whose name is in `names`. */
size_t
GetExtent(const StoredImage & stored, const std::string & axes, std::string_view names)
{
  size_t extent = 1;
  for (size_t axis = 0; axis < axes.size(); ++axis)
  {
    extent *= names.contains(axes[axis]) ? stored.shape[axis] : 1;
  }
  return extent;
}

/** Applies `names` to all axes, or to those of extent above 1. Returns "" if its length matches neither. */
std::string
ApplyUserAxes(const StoredImage & stored, const std::string & names)
{
  if (names.size() == stored.shape.size())
  {
    return names;
  }
  std::string axes;
  size_t      usedCount = 0;
  for (const size_t extent : stored.shape)
  {
    axes += extent == 1 || usedCount++ >= names.size() ? 't' : names[usedCount - 1];
  }
  return usedCount == names.size() ? axes : "";
}

/** Returns the indices of the unnamed axes. Names those of extent 1 t, provided that two remain for y and x. */
std::vector<size_t>
ListUnnamedAxes(const StoredImage & stored, std::string & axes)
{
  std::vector<size_t> unnamed;
  for (size_t axis = 0; axis < axes.size(); ++axis)
  {
    if (axes[axis] == Unnamed && stored.shape[axis] == 1 &&
        (axes.contains('x') || std::ranges::count(axes, Unnamed) > 2))
    {
      axes[axis] = 't';
    }
    else if (axes[axis] == Unnamed)
    {
      unnamed.push_back(axis);
    }
  }
  return unnamed;
}

/** Assigns the unused names of x, y and z to the unnamed axes, last axis first. Returns "" if any remains unnamed. */
std::string
NameSpatialAxes(std::string axes)
{
  for (const char name : { 'x', 'y', 'z' })
  {
    if (!axes.contains(name) && axes.contains(Unnamed))
    {
      axes[axes.rfind(Unnamed)] = name;
    }
  }
  return axes.contains(Unnamed) || !axes.contains('y') ? "" : axes;
}

std::string
NameWithChannelAxis(std::string axes, size_t channelAxis)
{
  axes[channelAxis] = 'c';
  return NameSpatialAxes(axes);
}

bool
HasSize(const StoredImage & stored, const std::string & axes, const Geometry & reference)
{
  std::array size{ GetExtent(stored, axes, "x"), GetExtent(stored, axes, "y"), GetExtent(stored, axes, "zt") };
  if (stored.orientation >= 5)
  {
    std::swap(size[0], size[1]);
  }
  return !axes.empty() && size == reference.size;
}

/** Returns the axis names that give a secondary input the size of `context.reference`, or "". */
std::string
MatchReference(const StoredImage & stored, const ReadContext & context)
{
  std::string               axes = stored.axes;
  const std::vector<size_t> unnamed = ListUnnamedAxes(stored, axes);
  std::vector<std::string>  candidates;
  if (!unnamed.empty())
  {
    std::string spatial = context.options.axes;
    std::erase_if(spatial, [](char name) { return name == 'c' || name == 's'; });
    candidates = { ApplyUserAxes(stored, context.options.axes), ApplyUserAxes(stored, spatial) };
  }
  candidates.push_back(NameSpatialAxes(axes));
  std::ranges::transform(
    unnamed, std::back_inserter(candidates), [&](size_t axis) { return NameWithChannelAxis(axes, axis); });
  // Maps of a 2D image are often saved as slices, and tifffile's ImageJ mode saves unnamed slices as channels.
  if (context.role == Role::Affinities || context.role == Role::Probabilities)
  {
    std::ranges::replace(candidates.emplace_back(axes), 'z', 'c');
  }
  else if (HoldsLabels(context.role) && GetExtent(stored, axes, "zt") == 1)
  {
    std::ranges::replace(candidates.emplace_back(axes), 'c', 't');
  }
  const auto match = std::ranges::find_if(candidates, [&](const std::string & candidate) {
    return !candidate.contains(Unnamed) && HasSize(stored, candidate, *context.reference);
  });
  return match != candidates.end() ? *match : "";
}

/** Names the axes (c,) (z,) y, x. Throws if the last axis is short enough to be a channel axis. */
void
ApplyConvention(const StoredImage & stored, AxisMapping & mapping)
{
  std::string               axes = stored.axes;
  const std::vector<size_t> unnamed = ListUnnamedAxes(stored, axes);
  const auto                getExtent = [&](size_t index) { return stored.shape[unnamed[index]]; };
  mapping.axes = NameSpatialAxes(axes);
  const bool hasChannels = mapping.axes.empty() && !unnamed.empty();
  if (hasChannels)
  {
    const bool isSecond = !stored.isChannelAxisFirst && unnamed.size() > 1 && getExtent(1) < getExtent(0);
    mapping.axes = NameWithChannelAxis(axes, unnamed[isSecond ? 1 : 0]);
  }
  if (mapping.axes.empty())
  {
    ThrowError("its shape {} is not that of one 2D or 3D image with channels; save one by itself", FormatShape(stored));
  }
  if (unnamed.size() > 2 && getExtent(unnamed.size() - 1) <= (hasChannels ? 8 : 4))
  {
    ThrowError("it does not name its axes, and the last of its shape {} may be x or channels; give {} or {}",
               FormatShape(stored),
               FormatSetting("axes", mapping.axes),
               FormatSetting("axes", NameWithChannelAxis(axes, unnamed.back())));
  }
  if (hasChannels || (!unnamed.empty() && mapping.axes[unnamed.front()] == 'z' && getExtent(0) <= 4))
  {
    mapping.warning = Format(
      "does not name its axes, and its shape {} is read as {}; {} names others, with c for channels and s for colour",
      FormatShape(stored),
      mapping.axes,
      GetParameterName("axes"));
  }
}

void
NameAxes(const StoredImage & stored, const ReadContext & context, AxisMapping & mapping)
{
  if (context.reference != nullptr)
  {
    mapping.axes = MatchReference(stored, context);
  }
  else if (!context.options.axes.empty() && (context.role == Role::Image || stored.axes.contains(Unnamed)))
  {
    mapping.axes = ApplyUserAxes(stored, context.options.axes);
    if (mapping.axes.empty())
    {
      ThrowError(
        "{} does not name each axis of its shape {}", FormatSetting("axes", context.options.axes), FormatShape(stored));
    }
  }
  if (mapping.axes.empty())
  {
    ApplyConvention(stored, mapping);
  }
}

void
ApplyOrientation(unsigned int orientation, AxisMapping & mapping)
{
  if (orientation >= 5)
  {
    std::swap(mapping.geometry.size[0], mapping.geometry.size[1]);
    std::swap(mapping.geometry.spacing[0], mapping.geometry.spacing[1]);
    std::swap(mapping.layout.strides[0], mapping.layout.strides[1]);
  }
  const std::array isFlipped{ orientation % 4 >= 2, orientation % 4 == 3 || orientation % 4 == 0 };
  for (size_t axis = 0; axis < 2; ++axis)
  {
    if (isFlipped[axis])
    {
      mapping.layout.offset += static_cast<ptrdiff_t>(mapping.geometry.size[axis] - 1) * mapping.layout.strides[axis];
      mapping.layout.strides[axis] *= -1;
    }
  }
}

void
ReduceToPlane(Geometry & geometry)
{
  geometry.dimension = 2;
  geometry.spacing[2] = 1;
  geometry.origin[2] = 0;
  geometry.direction[0][2] = geometry.direction[1][2] = 0;
  geometry.direction[2] = { 0, 0, 1 };
}
} // namespace

AxisMapping
ResolveAxes(const StoredImage & stored, const ReadContext & context)
{
  stored.GetValueCount();
  AxisMapping mapping;
  NameAxes(stored, context, mapping);
  const std::string & axes = mapping.axes;
  const size_t        componentCount = GetExtent(stored, axes, "cs");
  // A series of 2D images in time is read as a volume, as it is often saved by mistake.
  size_t sliceAxisCount = 0;
  for (size_t axis = 0; axis < axes.size(); ++axis)
  {
    sliceAxisCount += (axes[axis] == 'z' || axes[axis] == 't') && stored.shape[axis] > 1 ? 1 : 0;
  }
  if (sliceAxisCount > 1)
  {
    ThrowError("it is a series of {} volumes in time; save one time point by itself", GetExtent(stored, axes, "t"));
  }
  const bool isInterleaved = componentCount == stored.shape.back() && (axes.back() == 'c' || axes.back() == 's');
  if (componentCount > (context.role == Role::Image && !isInterleaved ? MaximumStackedChannels : UINT16_MAX))
  {
    ThrowError("its axes {} of shape {} give {} channels, more than {}; if they are slices, name the axes with {}",
               axes,
               FormatShape(stored),
               componentCount,
               MaximumStackedChannels,
               GetParameterName("axes"));
  }

  Geometry & geometry = mapping.geometry = stored.geometry;
  geometry.size = { 1, 1, 1 };
  ptrdiff_t stride = 1;
  for (size_t axis = axes.size(); axis-- > 0; stride *= static_cast<ptrdiff_t>(stored.shape[axis]))
  {
    std::vector<ptrdiff_t> & offsets = mapping.layout.componentOffsets;
    if (const size_t spatial = std::string_view("xyzt").find(axes[axis]); spatial == std::string_view::npos)
    {
      for (size_t index = 0, innerCount = offsets.size(); index < innerCount * (stored.shape[axis] - 1); ++index)
      {
        offsets.push_back(offsets[index] + stride);
      }
    }
    else if (stored.shape[axis] > 1)
    {
      geometry.size[std::min<size_t>(spatial, 2)] = stored.shape[axis];
      mapping.layout.strides[std::min<size_t>(spatial, 2)] = stride;
    }
  }
  if (geometry.size[2] > 1 || (geometry.dimension == 3 && axes.contains('z')))
  {
    geometry.dimension = 3;
  }
  else
  {
    geometry.located = geometry.located && GetExtent(stored, stored.axes, "z") == 1;
    ReduceToPlane(geometry);
  }
  ApplyOrientation(stored.orientation, mapping);
  [[maybe_unused]] const Grid withinLimits(geometry);
  mapping.isColor = componentCount > 1 && componentCount <= 4 && GetExtent(stored, axes, "s") == componentCount;
  return mapping;
}
} // namespace itk::segtree
