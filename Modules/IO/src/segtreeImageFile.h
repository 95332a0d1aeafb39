// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImageFile_h
#define segtreeImageFile_h

#include "segtreeAffineMap.h"
#include "segtreeAlignment.h"
#include "segtreeAxes.h"

#include <variant>

namespace itk::segtree
{
/** The grid that secondary inputs are aligned to. */
struct GridReference
{
  std::string name;
  /** The transforms as the file states them. */
  Geometry                geometry;
  std::optional<Geometry> alternativeGeometry;
  /** Replaces `geometry` in the results if ReadOptions::spacing is set. */
  std::optional<Geometry> overriddenGeometry;
};

/** An input whose header has been read and interpreted. Every failure is one line that names the file and the cause. */
class ImageFile
{
public:
  /** An absent input. */
  ImageFile() = default;

  /** Accepts any path that DescribeImage accepts. An empty path gives an absent input. */
  ImageFile(const Path & path, const ReadContext & context);

  /** For an image composed of several files. `path` is its name in messages. */
  ImageFile(Path path, StoredImage stored, const ReadContext & context);

  explicit
  operator bool() const
  {
    return !m_Path.empty();
  }

  const Path &
  GetPath() const
  {
    return m_Path;
  }
  const StoredImage &
  GetStored() const
  {
    return m_Stored;
  }
  const AxisMapping &
  GetAxisMapping() const
  {
    return m_Mapping;
  }

  /** Returns the geometry of the result of Read. */
  const Geometry &
  GetGeometry() const
  {
    return m_Geometry;
  }

  GridReference
  GetGridReference() const;

  /** Makes Read return the image on `grid`. Throws if that needs an option that is not set. */
  void
  AlignTo(const GridReference & grid);

  /** Returns the names of the selected segments, by their labels in the file. */
  const SegmentNames &
  GetClassNames() const
  {
    return m_ClassNames;
  }

  /** Names the labels of a file that names none, and applies ReadOptions::segments to them. */
  void
  SetDefaultClassNames(const SegmentNames & names);

  /** Makes Read replace each key of `labelMap` with its value. */
  void
  SetLabelMap(std::map<int64_t, int64_t> labelMap)
  {
    m_LabelMap = std::move(labelMap);
  }

  /** Thread-safe. Returns an absent view for an absent input. */
  ImageView
  Read(const Execution & execution) const;

private:
  void
  Interpret(const ReadContext & context);
  void
  SelectSegments();
  std::optional<LatticeMap>
  FindMapTo(const GridReference & grid) const;
  PixelMeaning
  GetPixelMeaning() const;
  ImageView
  ReadOnNativeGrid(const Execution & execution) const;

  Path        m_Path;
  Role        m_Role{};
  ReadOptions m_Options;
  StoredImage m_Stored;
  AxisMapping m_Mapping;
  Geometry    m_Geometry;

  SegmentNames               m_ClassNames;
  std::map<int64_t, int64_t> m_LabelMap;

  std::string m_GridName;
  /** A LatticeMap reorders, crops or pads; an AffineMap resamples. */
  std::variant<LatticeMap, AffineMap> m_Alignment;
};

/** Returns the grid of the first file, extended to enclose each other file on the same lattice. */
GridReference
ComputeEnclosingGrid(const std::vector<ImageFile> & files);

/** Throws if one of ReadOptions::segments is not among `names`. */
void
RequireSegments(const ReadOptions & options, const SegmentNames & names, const std::string & source);
} // namespace itk::segtree

#endif
