// Colours as 0xRRGGBB, shared by the pictures and the coloured clouds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace spincue::picture {

using Colour = std::uint32_t;

inline constexpr Colour kPageColour = 0x14171c;
inline constexpr Colour kPanelColour = 0x0a0c0f;
inline constexpr Colour kTextColour = 0xeef1f5;
inline constexpr Colour kDimTextColour = 0x98a2b0;
inline constexpr Colour kSurfaceColour = 0xdde3ea;
inline constexpr Colour kClutterColour = 0x808080;
inline constexpr Colour kCuedColour = 0xffd23f;

// None is near the cue's yellow.
inline Colour instanceColour(std::size_t index) {
  constexpr std::array<Colour, 10> kColours{0x22c7ff, 0xff4f9a, 0x3ddc68, 0xff7f2a, 0xa77bff,
                                            0x1fe0c8, 0xff4a3d, 0x5b84ff, 0xf08cff, 0xa4e04a};
  return kColours[index % kColours.size()];
}

inline Colour mix(Colour from, Colour to, double share) {
  Colour mixed = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const double channel = (1 - share) * (from >> shift & 255U) + share * (to >> shift & 255U);
    mixed |= static_cast<Colour>(channel) << shift;
  }
  return mixed;
}

// From dark blue at 0 through red to pale yellow at 1, brighter all the way.
inline Colour heatColour(double value) {
  constexpr std::array<Colour, 5> kStops{0x232a4d, 0x5f2a84, 0xc2396b, 0xfb8b24, 0xfff3a0};
  const double scaled = (value > 0 ? std::min(value, 1.0) : 0) * (kStops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(scaled), kStops.size() - 2);
  return mix(kStops[below], kStops[below + 1], scaled - static_cast<double>(below));
}

}  // namespace spincue::picture
