#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace fscope {

/// Twilight is cyclic, for phase, and blue-red for values of either sign. Viridis, inferno, magma and cividis
/// are perceptually uniform.
enum class ColourMap { Grey, Viridis, Inferno, Magma, Cividis, Turbo, Twilight, BlueRed };
std::span<const std::string_view> namesOf(ColourMap);

/// 0xAARRGGBB, from the lowest value to the highest.
using Colours = std::array<std::uint32_t, 256>;

const Colours& coloursOf(ColourMap map);

}  // namespace fscope
