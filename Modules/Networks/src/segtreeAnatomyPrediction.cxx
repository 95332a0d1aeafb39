// SPDX-License-Identifier: Apache-2.0
#include "segtreeAnatomyPrediction.h"
#include "segtreeNetworkFrame.h"
#include "segtreeSoftmax.h"

namespace itk::segtree
{
namespace
{
/** A tile along one axis. Each pixel is in the core of one tile, which alone predicts it. */
struct TileInterval
{
  /** It is negative if the tile begins outside the image. */
  ptrdiff_t first;
  size_t    size;
  size_t    coreBegin;
  size_t    coreEnd;
};

/** `maximumSize` and `margin` are multiples of `sizeMultiple`. */
std::vector<TileInterval>
DivideAxis(size_t extent, size_t sizeMultiple, size_t maximumSize, size_t margin)
{
  const size_t              cellCount = (extent + sizeMultiple - 1) / sizeMultiple;
  const size_t              paddedExtent = cellCount * sizeMultiple;
  const size_t              padding = (paddedExtent - extent) / 2;
  const size_t              maximumCore = maximumSize - 2 * margin;
  const size_t              count = paddedExtent <= maximumSize ? 1 : (paddedExtent + maximumCore - 1) / maximumCore;
  std::vector<TileInterval> intervals;
  for (size_t index = 0; index < count; ++index)
  {
    const size_t begin = index * cellCount / count * sizeMultiple;
    const size_t end = (index + 1) * cellCount / count * sizeMultiple;
    const size_t first = begin - std::min(begin, margin);
    intervals.push_back({ static_cast<ptrdiff_t>(first - padding),
                          std::min(end + margin, paddedExtent) - first,
                          begin - std::min(begin, padding),
                          std::min(end - padding, extent) });
  }
  return intervals;
}

class AnatomyPredictor
{
public:
  AnatomyPredictor(const PixelNetwork & classifier, const Table<uint16_t> & values, const Tensor::Size & size)
    : predictions(classifier.AllocatePredictions(size[0] * size[1] * size[2]))
    , m_Classifier(classifier)
    , m_Values(values)
    , m_Size(size)
  {}

  void
  PredictTiles(const std::optional<Lengths> & origin, bool hasMargins, const Execution & execution)
  {
    const Tensor::Size sizeMultiple = m_Classifier.network.GetSizeMultiple();
    // The memory of a tile grows with the class count.
    const size_t                             volumeCellCount = m_Classifier.classes.size() > 32 ? 8 : 10;
    const size_t                             cellCount = m_Size[2] == 1 ? 24 : volumeCellCount;
    std::array<std::vector<TileInterval>, 3> intervals;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      const size_t cell = std::max<size_t>(sizeMultiple[axis], 2);
      intervals[axis] = DivideAxis(m_Size[axis], sizeMultiple[axis], cell * cellCount, hasMargins ? cell : 0);
    }
    const std::vector<TileInterval> & xs = intervals[0];
    const std::vector<TileInterval> & ys = intervals[1];
    const std::vector<TileInterval> & zs = intervals[2];
    execution.ForEach(xs.size() * ys.size() * zs.size(), [&](size_t index) {
      PredictTile({ xs[index % xs.size()], ys[index / xs.size() % ys.size()], zs[index / xs.size() / ys.size()] },
                  origin);
    });
  }

  PixelPredictions predictions;

private:
  using TileBox = std::array<TileInterval, 3>;

  Table<float>
  MakeInput(const TileBox & tile, const std::optional<Lengths> & origin) const
  {
    const auto & [xs, ys, zs] = tile;
    Table<float> input(xs.size * ys.size * zs.size, m_Classifier.network.inputs);
    float *      row = input[0];
    for (ptrdiff_t z = zs.first; z < zs.first + static_cast<ptrdiff_t>(zs.size); ++z)
    {
      for (ptrdiff_t y = ys.first; y < ys.first + static_cast<ptrdiff_t>(ys.size); ++y)
      {
        for (ptrdiff_t x = xs.first; x < xs.first + static_cast<ptrdiff_t>(xs.size); ++x, row += input.GetWidth())
        {
          // A negative coordinate wraps around.
          const Block::Coordinates pixel{ static_cast<size_t>(x), static_cast<size_t>(y), static_cast<size_t>(z) };
          const bool               isInside = Block{ {}, m_Size }.Contains(pixel);
          for (size_t channel = 0; channel < m_Values.GetWidth(); ++channel)
          {
            row[channel] = NormalizeIntensity(isInside ? m_Values[(z * m_Size[1] + y) * m_Size[0] + x][channel]
                                                       : IntensityCurve::Black);
          }
          if (m_Classifier.position == PixelNetwork::Position::Atlas)
          {
            const auto subtractFromPixel = [&](const Lengths & point) {
              return Lengths{ static_cast<double>(x) - point[0],
                              static_cast<double>(y) - point[1],
                              static_cast<double>(z) - point[2] };
            };
            m_Classifier.atlas.WriteInputs(origin.transform(subtractFromPixel), row + m_Values.GetWidth());
          }
        }
      }
    }
    return input;
  }

  void
  PredictTile(const TileBox & tile, const std::optional<Lengths> & origin)
  {
    const auto & [xs, ys, zs] = tile;
    Table<float> outputs = m_Classifier.ComputeLogits(MakeInput(tile, origin), { xs.size, ys.size, zs.size });
    for (size_t z = zs.coreBegin; z < zs.coreEnd; ++z)
    {
      for (size_t y = ys.coreBegin; y < ys.coreEnd; ++y)
      {
        const size_t first = ((z - zs.first) * ys.size + y - ys.first) * xs.size + xs.coreBegin - xs.first;
        ApplySigmoidAndSoftmax(
          outputs[first], xs.coreEnd - xs.coreBegin, outputs.GetWidth(), m_Classifier.GetFirstClassOutput());
        for (size_t x = xs.coreBegin; x < xs.coreEnd; ++x)
        {
          predictions.SetPixel((z * m_Size[1] + y) * m_Size[0] + x, outputs[first + x - xs.coreBegin]);
        }
      }
    }
  }

  const PixelNetwork &    m_Classifier;
  const Table<uint16_t> & m_Values;
  Tensor::Size            m_Size;
};
} // namespace

PixelPredictions
PredictAnatomy(const PixelNetwork &    classifier,
               const Table<uint16_t> & values,
               const Tensor::Size &    size,
               const Execution &       execution)
{
  const Execution        unreported = execution.WithoutProgress();
  const bool             usesOrigin = classifier.position == PixelNetwork::Position::Atlas;
  AnatomyPredictor       predictor(classifier, values, size);
  std::optional<Lengths> origin;
  if (usesOrigin)
  {
    predictor.PredictTiles(origin, false, execution.WithProgressRange(0, 0.4));
    const Buffer<uint8_t> classes =
      FindMostProbableClasses(predictor.predictions.classes, size[0] * size[1] * size[2], unreported);
    origin = classifier.atlas.EstimateOrigin(MeasureStructures(classes, size, classifier.classes.size()));
  }
  predictor.PredictTiles(origin, true, execution.WithProgressRange(usesOrigin ? 0.4 : 0, 1));
  {
    classifier.atlas.RemoveFragments(predictor.predictions.classes, size, unreported);
  }
  return std::move(predictor.predictions);
}
} // namespace itk::segtree
