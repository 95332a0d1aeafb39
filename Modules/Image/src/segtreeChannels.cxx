// SPDX-License-Identifier: Apache-2.0
#include "segtreeChannels.h"

#include "segtreeFormat.h"
#include "segtreeLab.h"

namespace itk::segtree
{
namespace
{
Buffer<uint16_t>
AllocatePaddedPlane(size_t pixelCount)
{
  Buffer<uint16_t> plane(pixelCount + Channels::Padding);
  std::fill_n(plane.data() + pixelCount, Channels::Padding, 0);
  return plane;
}

Buffer<uint16_t>
NormalizeComponent(const ImageView &      image,
                   unsigned int           component,
                   const IntensityCurve & curve,
                   const Mask &           mask,
                   const Execution &      execution)
{
  Buffer<uint16_t> plane = AllocatePaddedPlane(image.geometry.GetPixelCount());
  VisitPixels(image, [&](auto values) {
    const auto scale = MakeLookupTable<Pointee<decltype(values)>>([&curve](double value) { return curve(value); });
    execution.ForEachRange(image.geometry.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
      const size_t stride = image.components;
      for (size_t pixel = begin; pixel < end; ++pixel)
      {
        plane[pixel] = mask.Contains(pixel) ? scale(values[pixel * stride + component]) : 0;
      }
    });
  });
  return plane;
}
} // namespace

Channels::Channels(const ImageView &              image,
                   const std::vector<ImageView> & featureMaps,
                   const Mask &                   mask,
                   const Normalization &          normalization,
                   const Execution &              execution,
                   const Mask *                   sampleMask)
{
  const Mask & sampled = sampleMask != nullptr ? *sampleMask : mask;
  if (normalization.window)
  {
    normalization.window->Verify();
  }
  const auto makeCurve = [&](const ImageView & source, unsigned int component) {
    if (normalization.ctWaterValue && m_Planes.empty())
    {
      return IntensityCurve::MakeForCt(*normalization.ctWaterValue);
    }
    return IntensityCurve(normalization.samples.empty() ? IntensitySample(source, component, 1, sampled)
                                                        : normalization.samples.at(m_Planes.size()),
                          normalization.equalization);
  };
  const auto addPlanes = [&](const ImageView &             source,
                             unsigned int                  components,
                             const std::optional<Window> & window,
                             const Execution &             sourceExecution) {
    for (unsigned int component = 0; component < components; ++component)
    {
      const IntensityCurve curve = window ? IntensityCurve(*window) : makeCurve(source, component);
      m_Planes.push_back(
        NormalizeComponent(source, component, curve, mask, sourceExecution.WithProgressStep(component, components)));
    }
  };

  const unsigned int components = CountDistinctComponents(image, mask);
  m_Layout.hasChroma = image.IsRgb() && (components == 3 ? normalization.color != ColorUse::Separate
                                                         : normalization.color == ColorUse::Lab);
  if (m_Layout.hasChroma)
  {
    std::generate_n(
      std::back_inserter(m_Planes), 3, [&] { return AllocatePaddedPlane(image.geometry.GetPixelCount()); });
    const Window window =
      normalization.window ? *normalization.window : IntensitySample(image, 0, 3, sampled).GetRange();
    ConvertToLab(image,
                 window,
                 normalization.gamma,
                 mask,
                 { m_Planes[0].data(), m_Planes[1].data(), m_Planes[2].data() },
                 execution);
  }
  else
  {
    addPlanes(image, components, normalization.window, execution);
  }
  for (const ImageView & featureMap : featureMaps)
  {
    addPlanes(featureMap, CountDistinctComponents(featureMap, mask), std::nullopt, execution.WithProgressRange(1, 1));
  }
  if (m_Layout.hasChroma)
  {
    std::rotate(m_Planes.begin() + 1, m_Planes.begin() + 3, m_Planes.end());
  }
  m_Layout.count = static_cast<unsigned int>(m_Planes.size());
}

std::vector<ImageView>
ListValueImages(const ImageView & image, const std::vector<ImageView> & featureMaps, const ImageView & boundaries)
{
  std::vector<ImageView> images{ image, boundaries };
  images.insert(images.end(), featureMaps.begin(), featureMaps.end());
  return images;
}

std::string
ChannelLayout::GetDescription() const
{
  if (hasChroma)
  {
    return count == 3 ? "a colour image" : Format("a colour image with {}", FormatCount(count - 3, "more channel"));
  }
  return FormatCount(count, "channel");
}

} // namespace itk::segtree
