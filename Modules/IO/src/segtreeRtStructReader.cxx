// SPDX-License-Identifier: Apache-2.0
#include "segtreeDicomAttributes.h"
#include "segtreeDicomHeader.h"
#include "segtreeFormat.h"
#include "segtreeSegments.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** Vertices in the continuous pixel offsets of a grid. */
using Contour = std::vector<Vector3>;

/** Returns the integers in [low, high], clipped to [0, extent). */
auto
GetIndexRange(double low, double high, size_t extent)
{
  const auto clip = [extent](double index) {
    return static_cast<size_t>(std::clamp(index, 0.0, static_cast<double>(extent)));
  };
  return std::views::iota(clip(std::ceil(low)), std::max(clip(std::ceil(low)), clip(std::floor(high) + 1)));
}

/** Marks the pixels whose centres lie inside the contours by the even-odd rule, or on one. */
class PlaneRasterizer
{
public:
  PlaneRasterizer(const Geometry & grid, size_t normalAxis)
    : m_Axes{ normalAxis == 0 ? 1U : 0U, normalAxis == 2 ? 1U : 2U, normalAxis }
    , m_Size{ grid.size[m_Axes[0]], grid.size[m_Axes[1]] }
    , m_Strides{ 1, grid.size[0], grid.size[0] * grid.size[1] }
  {}

  void
  AddContour(const Contour & contour)
  {
    for (size_t index = 0; index < contour.size(); ++index)
    {
      AddEdge(contour[index], contour[(index + 1) % contour.size()]);
    }
  }

  void
  AppendTo(Segment & segment, size_t sliceIndex)
  {
    for (auto & [row, line] : m_Lines)
    {
      std::ranges::sort(line.crossings);
      for (size_t index = 0; index + 1 < line.crossings.size(); index += 2)
      {
        line.intervals.emplace_back(line.crossings[index], line.crossings[index + 1]);
      }
      std::vector<uint8_t> isInside(m_Size[0]);
      for (const auto & [low, high] : line.intervals)
      {
        std::ranges::for_each(GetIndexRange(low - Tolerance, high + Tolerance, m_Size[0]),
                              [&](size_t column) { isInside[column] = 1; });
      }
      const size_t offset = sliceIndex * m_Strides[m_Axes[2]] + row * m_Strides[m_Axes[1]];
      const size_t runLength = m_Axes[0] == 0 ? m_Size[0] : 1;
      for (size_t first = 0; first < m_Size[0]; first += runLength)
      {
        AppendRuns(segment, offset + first * m_Strides[m_Axes[0]], runLength, [&](size_t index) {
          return isInside[first + index] != 0;
        });
      }
    }
  }

private:
  /** In pixels. Coordinates are rounded decimals. */
  static constexpr double Tolerance = 0.01;

  struct Line
  {
    std::vector<double>                    crossings;
    std::vector<std::pair<double, double>> intervals;
  };

  void
  AddEdge(const Vector3 & start, const Vector3 & end)
  {
    const auto [u, v, w] = m_Axes;
    const auto [low, high] = std::minmax(start[v], end[v]);
    for (const size_t row : GetIndexRange(low - Tolerance, high + Tolerance, m_Size[1]))
    {
      const auto   y = static_cast<double>(row);
      const double x =
        high > low ? std::lerp(start[u], end[u], std::clamp((y - start[v]) / (end[v] - start[v]), 0.0, 1.0)) : start[u];
      Line & line = m_Lines[row];
      if (low <= y && y < high)
      {
        line.crossings.push_back(x);
      }
      const bool isAlongRow = high - low <= 2 * Tolerance;
      line.intervals.emplace_back(isAlongRow ? std::min(start[u], end[u]) : x,
                                  isAlongRow ? std::max(start[u], end[u]) : x);
    }
  }

  std::array<size_t, 3>  m_Axes;
  std::array<size_t, 2>  m_Size;
  std::array<size_t, 3>  m_Strides;
  std::map<size_t, Line> m_Lines;
};

/** Points and open lines enclose nothing, and are left out. */
std::vector<Contour>
ReadContours(const DicomItem & roi, const AffineMap & toIndex)
{
  std::vector<Contour> contours;
  for (const DicomItem & item : roi.GetItems(dicom::ContourSequence))
  {
    const std::vector<double> data = item.GetNumbers(dicom::ContourData);
    if (data.size() % 3 != 0)
    {
      ThrowError("the length of a Contour Data must be a multiple of 3, and is {}", data.size());
    }
    if (!data.empty() && item.GetText(dicom::ContourGeometricType).starts_with("CLOSED"))
    {
      Contour & contour = contours.emplace_back();
      for (size_t index = 0; index < data.size(); index += 3)
      {
        const Vector3 & point = contour.emplace_back(toIndex({ data[index], data[index + 1], data[index + 2] }));
        if (!std::ranges::all_of(point, [](double value) { return std::abs(value) < MaximumPixelCount; }))
        {
          ThrowError("a point of a contour lies far outside the image");
        }
      }
    }
  }
  return contours;
}

/** Returns the axis along which each contour lies within one slice. */
size_t
FindNormalAxis(const std::vector<Contour> & contours)
{
  constexpr double MaximumDistance = 0.25;
  for (const size_t axis : { 2, 1, 0 })
  {
    const auto liesInSlice = [axis](const Contour & contour) {
      return std::ranges::all_of(contour, [&](const Vector3 & point) {
        return std::abs(point[axis] - std::rint(contour.front()[axis])) <= MaximumDistance;
      });
    };
    if (std::ranges::all_of(contours, liesInSlice))
    {
      return axis;
    }
  }
  ThrowError("its contours do not lie in the slices of the image; use the series that they were drawn on");
}

/** 0 is a valid ROI Number, and is the background here. */
int64_t
GetRoiLabel(uint32_t number, const DicomItem & root)
{
  uint32_t maximum = 0;
  for (const DicomItem & roi : number == 0 ? root.GetItems(dicom::StructureSetROISequence) : std::vector<DicomItem>())
  {
    maximum = std::max(maximum, roi.GetUnsigned(dicom::ROINumber));
  }
  return number == 0 ? maximum + 1 : number;
}

std::vector<Segment>
ReadSegments(const Path & path, const Geometry & grid)
{
  const DicomHeader header(path, false);
  const AffineMap   toIndex = GetIndexToPhysicalMap(grid).ComputeInverse();
  if (header.root.FindElement(dicom::ROIContourSequence) == nullptr)
  {
    ThrowError("it has no ROI Contour Sequence, and may be truncated");
  }
  std::vector<Segment> segments;
  int64_t              sliceStep = 0;
  size_t               stepCount = 0;
  for (const DicomItem & roi : header.root.GetItems(dicom::ROIContourSequence))
  {
    const std::vector<Contour>         contours = ReadContours(roi, toIndex);
    const size_t                       axis = FindNormalAxis(contours);
    std::map<int64_t, PlaneRasterizer> planes;
    for (const Contour & contour : contours)
    {
      planes.try_emplace(std::llround(contour.front()[axis]), grid, axis).first->second.AddContour(contour);
    }
    Segment & segment = segments.emplace_back(GetRoiLabel(roi.GetUnsigned(dicom::ReferencedROINumber), header.root));
    for (auto & [slice, plane] : planes)
    {
      sliceStep = std::gcd(sliceStep, slice - planes.begin()->first);
      if (slice >= 0 && std::cmp_less(slice, grid.size[axis]))
      {
        plane.AppendTo(segment, slice);
      }
    }
    stepCount += std::max<size_t>(planes.size(), 1) - 1;
    if (!contours.empty() && segment.runs.empty() &&
        (planes.rbegin()->first < 0 || std::cmp_greater_equal(planes.begin()->first, grid.size[axis])))
    {
      ThrowError("the contours of ROI {} lie outside the slices of the image; use the series that they were drawn on",
                 segment.label);
    }
  }
  if (sliceStep > 1 && stepCount >= 4)
  {
    ThrowError("its contours lie on only one of every {} slices of the image; use the series that they were drawn on",
               sliceStep);
  }
  return segments;
}
} // namespace

StoredImage
DescribeRtStruct(const DicomHeader & header, const Geometry & grid)
{
  StoredImage stored;
  stored.format = "DICOM RTSTRUCT";
  stored.files = { header.path };
  stored.type = IOComponentEnum::UINT;
  stored.SetGrid(grid);
  for (const DicomItem & roi : header.root.GetItems(dicom::StructureSetROISequence))
  {
    stored.classNames[GetRoiLabel(roi.GetUnsigned(dicom::ROINumber), header.root)] =
      DecodeDicomText(roi.GetText(dicom::ROIName), header.root);
  }
  stored.readSegments = [path = header.path, grid](const Execution &) { return ReadSegments(path, grid); };
  return stored;
}
} // namespace itk::segtree
