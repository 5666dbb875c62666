#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/shading/shading.h"

namespace fscope::ui {

/// What a picture is there to show.
enum class Role { Image, Spectrum, Phase, Result };
inline constexpr std::array allRoles{Role::Image, Role::Spectrum, Role::Phase, Role::Result};

constexpr bool isSpectral(Role role) { return role == Role::Spectrum || role == Role::Phase; }

struct Look {
  Part part = Part::Magnitude;  ///< Of complex values; real images are shown as they are.
  bool logarithmic = false;
  ColourMap map = ColourMap::Grey;
  std::optional<Interval> range;  ///< Nothing means automatic.

  bool operator==(const Look&) const = default;
};

/// Independent of the array's size, so that a spectrum stays in place while its region is resized.
struct Viewport {
  std::array<double, maxAxes> centre{0.5, 0.5, 0.5, 0.5};  ///< As a share of each axis.
  double zoom = 1;                                         ///< 1 shows the whole plane.

  bool operator==(const Viewport&) const = default;
};

/// How a document is looked at. None of it changes a result, and none of it is undone.
struct ViewState {
  int rowAxis = -1;  ///< -1 for 1-D data.
  int columnAxis = 0;
  std::array<Index, maxAxes> slice{};  ///< The place in the image along each axis.
  std::array<Index, maxAxes> bin{};    ///< The signed place in the spectrum along each transformed axis.

  Viewport image;
  Viewport spectrum;
  Viewport region;  ///< Of the result, while a region makes it differ from the image.
  std::array<Look, allRoles.size()> looks{Look{}, Look{.logarithmic = true, .map = ColourMap::Viridis},
                                          Look{.part = Part::Phase, .map = ColourMap::Twilight}, Look{}};

  bool orthogonal = false;
  bool projection = false;
  bool showPhase = true;
  bool showRemoved = false;
  bool weightPhase = false;
  bool centredPhase = false;
  bool centredImage = false;  ///< Its coordinates count from the middle, as a correlation's lags do.
  bool rings = false;
  bool scaleBar = false;

  bool operator==(const ViewState&) const = default;

  Look& look(Role role) { return looks[static_cast<int>(role)]; }
  const Look& look(Role role) const { return looks[static_cast<int>(role)]; }
};

/// What the analysis panels point at in the spectrum. Frequencies are in cycles per pixel.
struct Findings {
  std::vector<std::vector<double>> peaks;
  std::vector<int> chosenPeaks;
  std::optional<double> ringFrequency;  ///< In cycles per `ringUnit`.
  std::string ringUnit;
  std::optional<double> angle;
  /// The ends of the line profile, as shares of the spectrum's axes, or nothing.
  std::vector<std::array<double, maxAxes>> line;
  std::optional<double> alongLine;  ///< From 0 to 1.

  bool operator==(const Findings&) const = default;
};

}  // namespace fscope::ui
