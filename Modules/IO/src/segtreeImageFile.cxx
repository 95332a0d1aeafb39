// SPDX-License-Identifier: Apache-2.0
#include "segtreeImageFile.h"

#include "itkMacro.h"
#include "segtreeClassCatalog.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeLabelRuns.h"
#include "segtreeParameterNames.h"
#include "segtreeResampling.h"
#include "segtreeSegments.h"
#include "segtreeValueDecoding.h"

#include <algorithm>
#include <ranges>

namespace itk::segtree
{
namespace
{
std::string
GetErrorPrefix(const Path & path)
{
  return "cannot read " + path.string() + ": ";
}

std::vector<Geometry>
ListGeometries(const GridReference & grid)
{
  std::vector geometries{ grid.geometry };
  if (grid.alternativeGeometry)
  {
    geometries.push_back(*grid.alternativeGeometry);
  }
  return geometries;
}

/** If either image has no position in space, the two are assumed to cover the same extent. */
AffineMap
ComputeResamplingMap(const Geometry & grid, const Geometry & input)
{
  if (grid.located && input.located)
  {
    return ComputeIndexMap(grid, input);
  }
  AffineMap map;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    map.rows[axis][axis] = static_cast<double>(input.size[axis]) / static_cast<double>(grid.size[axis]);
    map.rows[axis][3] = (map.rows[axis][axis] - 1) / 2;
  }
  return map;
}

[[noreturn]] void
ThrowGridError(const Geometry & source, const std::string & name, const GridReference & grid, bool canResample)
{
  std::string cause;
  try
  {
    RequireSameGrid(grid.geometry, grid.name, source, name);
  }
  catch (const ExceptionObject & error)
  {
    cause = error.GetDescription();
  }
  ThrowError("{}; {}{}",
             cause,
             canResample ? GetParameterName("resample") + " resamples it onto that grid"
                         : "its components refer to its own axes, so it cannot be reordered or resampled",
             source.size == grid.geometry.size
               ? Format(", and {} pairs their pixels by index", GetParameterName("ignore-geometry"))
               : "");
}
} // namespace

ImageFile::ImageFile(const Path & path, const ReadContext & context)
  : m_Path(path)
{
  if (!path.empty())
  {
    RunWithErrorPrefix(GetErrorPrefix(path), [&] { m_Stored = DescribeImage(path, context); });
    Interpret(context);
  }
}

ImageFile::ImageFile(Path path, StoredImage stored, const ReadContext & context)
  : m_Path(std::move(path))
  , m_Stored(std::move(stored))
{
  Interpret(context);
}

void
ImageFile::Interpret(const ReadContext & context)
{
  m_Role = context.role;
  m_Options = context.options;
  RunWithErrorPrefix(GetErrorPrefix(m_Path), [&] { m_Mapping = ResolveAxes(m_Stored, context); });
  m_Geometry = m_Mapping.geometry;
  if (const auto & spacing = m_Options.spacing; m_Role == Role::Image && !spacing.empty())
  {
    if (spacing.size() != m_Geometry.dimension)
    {
      ThrowError("{} has {}, and {} is {}D",
                 GetParameterName("spacing"),
                 FormatCount(spacing.size(), "value"),
                 m_Path.string(),
                 m_Geometry.dimension);
    }
    std::ranges::copy(spacing, m_Geometry.spacing.begin());
    m_Geometry.located = false;
  }
  SelectSegments();
}

void
ImageFile::SetDefaultClassNames(const SegmentNames & names)
{
  if (m_Stored.classNames.empty())
  {
    m_Stored.classNames = names;
    SelectSegments();
  }
}

void
ImageFile::SelectSegments()
{
  m_ClassNames = m_Stored.classNames;
  std::erase_if(m_ClassNames, [this](const auto & entry) {
    return HoldsLabels(m_Role) && !m_Options.segments.empty() &&
           !std::ranges::contains(m_Options.segments, NormalizeClassName(entry.second), NormalizeClassName);
  });
}

GridReference
ImageFile::GetGridReference() const
{
  GridReference grid{ m_Path.string(), m_Mapping.geometry, m_Stored.alternativeGeometry, std::nullopt };
  if (grid.alternativeGeometry)
  {
    grid.alternativeGeometry->size = grid.geometry.size;
    grid.alternativeGeometry->dimension = grid.geometry.dimension;
  }
  if (m_Role == Role::Image && !m_Options.spacing.empty())
  {
    grid.overriddenGeometry = m_Geometry;
  }
  return grid;
}

PixelMeaning
ImageFile::GetPixelMeaning() const
{
  switch (m_Role)
  {
    case Role::Boundaries:
    case Role::Affinities:
      return m_Mapping.isColor ? PixelMeaning::Intensities : PixelMeaning::FaceValues;
    case Role::Superpixels:
      return m_Stored.isCroppedToSegments ? PixelMeaning::Segments : PixelMeaning::Partition;
    case Role::Labels:
    case Role::Mask:
      return m_Stored.isCroppedToSegments ? PixelMeaning::Segments : PixelMeaning::Labels;
    default:
      return PixelMeaning::Intensities;
  }
}

std::optional<LatticeMap>
ImageFile::FindMapTo(const GridReference & grid) const
{
  const bool isSameSize = m_Mapping.geometry.size == grid.geometry.size;
  if (isSameSize && m_Options.ignoreGeometry)
  {
    return LatticeMap();
  }
  ImageView header;
  header.components = m_Mapping.layout.componentOffsets.size();
  for (const Geometry & source : ListGeometries(GetGridReference()))
  {
    header.geometry = source;
    for (const Geometry & target : ListGeometries(grid))
    {
      if (auto map = FindLosslessMap(header, target, GetPixelMeaning()))
      {
        return map;
      }
    }
  }
  // If the image's spacing is overridden, its pixel positions are unreliable, so pair by index.
  return isSameSize && grid.overriddenGeometry ? std::optional(LatticeMap()) : std::nullopt;
}

void
ImageFile::AlignTo(const GridReference & grid)
{
  if (!*this)
  {
    return;
  }
  const Geometry & source = m_Mapping.geometry;
  const bool       canResample =
    GetPixelMeaning() != PixelMeaning::FaceValues || m_Mapping.layout.componentOffsets.size() == 1;
  if (const auto map = FindMapTo(grid))
  {
    m_Alignment = *map;
  }
  else if (m_Options.resample && canResample)
  {
    m_Alignment = ComputeResamplingMap(grid.geometry, source);
  }
  else
  {
    ThrowGridError(source, m_Path.string(), grid, canResample);
  }
  m_GridName = grid.name;
  // A truth keeps its own spacing beside an image that has none.
  m_Geometry = grid.overriddenGeometry.value_or(IsSameGrid(grid.geometry, source) ? source : grid.geometry);
}

ImageView
ImageFile::ReadOnNativeGrid(const Execution & execution) const
{
  const bool hasSelection = m_ClassNames.size() < m_Stored.classNames.size();
  if (m_Stored.readSegments)
  {
    std::vector<Segment> segments = m_Stored.readSegments(execution);
    std::erase_if(segments,
                  [&](const Segment & segment) { return hasSelection && !m_ClassNames.contains(segment.label); });
    const OverlapPolicy policy = m_Options.resolveOverlaps ? OverlapPolicy::KeepSmaller : OverlapPolicy::Reject;
    ImageView           labels = FlattenSegments(std::move(segments),
                                                 m_ClassNames,
                                                 m_Mapping.geometry,
                                                 m_Role == Role::Mask ? OverlapPolicy::Ignore : policy,
                                                 m_Path.string(),
                                                 execution);
    labels.name = m_Path.string();
    return labels;
  }

  ImageView image = m_Stored.readValues(execution);
  image.name = m_Path.string();
  image = ApplyScaling(GatherPixels(image, m_Mapping.layout, m_Mapping.geometry, execution), m_Stored, execution);
  // Three affinity or probability maps are often saved as RGB, but are not colour.
  image.color = m_Role != Role::Affinities && m_Role != Role::Probabilities &&
                (m_Mapping.isColor || (m_Stored.mayHavePadding && m_Mapping.axes == m_Stored.axes &&
                                       m_Options.axes.empty() && HasConstantLastComponent(image)));
  if (HoldsLabels(m_Role))
  {
    image = DecodeLabels(image, m_Stored, m_Role, execution);
  }
  if (hasSelection)
  {
    image = RelabelImage(image, [this](int64_t label) {
      return m_Stored.classNames.contains(label) && !m_ClassNames.contains(label) ? 0 : label;
    });
  }
  return image;
}

ImageView
ImageFile::Read(const Execution & execution) const
{
  if (!*this)
  {
    return {};
  }
  for (const std::string & warning : m_Stored.warnings)
  {
    execution.Warn(m_Path.string() + ' ' + warning);
  }
  if (!m_Mapping.warning.empty())
  {
    execution.Warn(m_Path.string() + ' ' + m_Mapping.warning);
  }
  ImageView image;
  RunWithErrorPrefix(GetErrorPrefix(m_Path), [&, silent = execution.WithoutProgress()] {
    image = ApplyLabelMap(ReadOnNativeGrid(silent), m_LabelMap);
    const auto * const map = std::get_if<LatticeMap>(&m_Alignment);
    if (map == nullptr)
    {
      image = ResampleImage(image, std::get<AffineMap>(m_Alignment), m_Geometry, GetPixelMeaning(), silent);
      return;
    }
    if (GetPixelMeaning() >= PixelMeaning::Labels && !m_Options.resample && !IsZeroOutside(image, *map, m_Geometry))
    {
      ThrowError("it is {} and has labels outside {}, which is {}; {} crops them",
                 image.geometry.FormatSize(),
                 m_GridName,
                 m_Geometry.FormatSize(),
                 GetParameterName("resample"));
    }
    if (image.geometry.GetPixelCount() < m_Geometry.GetPixelCount() && !m_Stored.isCroppedToSegments)
    {
      execution.Warn(Format(
        "{} is {}, and is padded with 0 to {}", image.name, image.geometry.FormatSize(), m_Geometry.FormatSize()));
    }
    image = ApplyLatticeMap(image, *map, m_Geometry, silent);
  });
  return image;
}

GridReference
ComputeEnclosingGrid(const std::vector<ImageFile> & files)
{
  GridReference grid = files.front().GetGridReference();
  Vector3       begin{};
  auto          end = grid.geometry.size;
  for (const ImageFile & file : files | std::views::drop(1))
  {
    // The first file may be a crop of this one.
    const ImageView  first{ nullptr, {}, 1, false, grid.geometry, {}, {} };
    const Geometry & fileGeometry = file.GetAxisMapping().geometry;
    const bool       isCropped = files.front().GetStored().isCroppedToSegments;
    const auto map = FindLosslessMap(first, fileGeometry, isCropped ? PixelMeaning::Segments : PixelMeaning::Labels);
    for (size_t axis = 0; map && axis < 3; ++axis)
    {
      const unsigned int sourceAxis = map->sourceAxes[axis];
      const auto [minimum, maximum] = std::ranges::minmax(
        { map->starts[axis],
          map->starts[axis] + map->signs[axis] * static_cast<ptrdiff_t>(fileGeometry.size[axis] - 1) });
      begin[sourceAxis] = std::min(begin[sourceAxis], static_cast<double>(minimum));
      end[sourceAxis] = std::max<size_t>(end[sourceAxis], maximum + 1);
    }
  }
  const auto extend = [&](Geometry & geometry) {
    geometry.origin = geometry.GetPosition(begin);
    for (size_t axis = 0; axis < 3; ++axis)
    {
      geometry.size[axis] = end[axis] + static_cast<size_t>(-begin[axis]);
    }
  };
  extend(grid.geometry);
  if (grid.alternativeGeometry)
  {
    extend(*grid.alternativeGeometry);
  }
  return grid;
}

void
RequireSegments(const ReadOptions & options, const SegmentNames & names, const std::string & source)
{
  for (const std::string & name : options.segments)
  {
    if (!std::ranges::contains(names | std::views::values, NormalizeClassName(name), NormalizeClassName))
    {
      ThrowError("{} names '{}', and there is no such segment in {}; {} lists those of a file",
                 SelectByInterface("--segments", "AddSegment", "segments"),
                 name,
                 source,
                 SelectByInterface("'segtree inspect'", "SegmentationFileInspector", "inspect()"));
    }
  }
}
} // namespace itk::segtree
