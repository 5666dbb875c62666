#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/recipe/method.h"
#include "core/report/report.h"
#include "core/shading/shading.h"
#include "ui/model/probe.h"

namespace fscope::ui {

/// What a picture is there to show.
enum class Role { Image, Spectrum, Phase, Result };
inline constexpr std::array allRoles{Role::Image, Role::Spectrum, Role::Phase, Role::Result};

inline std::span<const std::string_view> namesOf(Role) {
  static constexpr std::string_view names[] = {"image", "spectrum", "phase", "result"};
  return names;
}

constexpr bool isSpectral(Role role) { return role == Role::Spectrum || role == Role::Phase; }

struct Look {
  Part part = Part::Magnitude;  ///< Of complex values; real images are shown as they are.
  bool logarithmic = false;
  ColourMap map = ColourMap::Grey;
  std::optional<Interval> range;  ///< Nothing means automatic.

  bool operator==(const Look&) const = default;
  /// Nothing also where such a scale cannot show it.
  std::optional<Interval> rangeOnScale(bool isLogarithmic) const {
    return range && (!isLogarithmic || range->low > 0) ? range : std::nullopt;
  }
};

/// Independent of the array's size, so that a spectrum stays in place while its region is resized.
struct Viewport {
  std::array<double, maxAxes> centre{0.5, 0.5, 0.5, 0.5};  ///< As a share of each axis.
  double zoom = 1;                                         ///< 1 shows the whole plane.

  bool operator==(const Viewport&) const = default;
};

/// Which pictures show. It is the session's, so it holds from file to file.
struct Arrangement {
  std::array<bool, allRoles.size()> wanted{true, true, true, true};
  std::optional<Role> large = Role::Spectrum;  ///< Nothing makes them equal.
  /// Without it the phase, and then the image, give way where the pictures would be small.
  bool showsAll = false;

  bool operator==(const Arrangement&) const = default;
  bool& wants(Role role) { return wanted[static_cast<int>(role)]; }
  bool wants(Role role) const { return wanted[static_cast<int>(role)]; }
};

/// A volume in three dimensions.
struct VolumeView {
  bool isShown = false;
  Casting casting = Casting::Maximum;  ///< Any but Slice.
  Attitude attitude = Attitude::near({0.87, 0, 0.5}, {0.17, 0.94, -0.3});
  /// Of the oblique slice, which is also where the volume is clipped.
  Attitude cut{{1, 0, 0}, {0, 0, 1}};
  double cutOffset = 0;  ///< From -1 to 1 of the volume's radius.
  bool clips = false;
  /// Of the surface, from 0 at the background to 1 at the largest value: in images, and in spectra.
  std::array<double, 2> levels{0.25, 0.3};

  bool operator==(const VolumeView&) const = default;
  double& level(Role role) { return levels[isSpectral(role) ? 1 : 0]; }
  double level(Role role) const { return levels[isSpectral(role) ? 1 : 0]; }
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
  Viewport turnedImage, turnedSpectrum;
  std::array<Look, allRoles.size()> looks{Look{}, Look{.logarithmic = true, .map = ColourMap::Viridis},
                                          Look{.part = Part::Phase, .map = ColourMap::Twilight}, Look{}};

  bool orthogonal = false;
  bool projection = false;
  Casting projectedBy = Casting::Maximum;  ///< Or Mean or Sum.
  VolumeView volume;
  bool showRemoved = false;
  bool weightPhase = false;
  bool centredPhase = false;
  bool centredImage = false;  ///< Its coordinates count from the middle, as a correlation's lags do.
  bool rings = false;
  bool scaleBar = false;

  std::vector<Probe> probes;
  int chosenProbe = -1;
  /// Those that the user has set up for this file, one of a kind, and the latest last.
  std::vector<Method> methods;

  bool operator==(const ViewState&) const = default;

  Look& look(Role role) { return looks[static_cast<int>(role)]; }
  const Look& look(Role role) const { return looks[static_cast<int>(role)]; }
};

struct Overlay;

/// What the analysis panels point at in the pictures. Frequencies are in cycles per pixel.
struct Findings {
  std::vector<std::vector<double>> peaks;
  std::vector<int> chosenPeaks;
  std::optional<double> ringFrequency;  ///< In cycles per `ringUnit`.
  std::string ringUnit;
  std::optional<double> angle;
  /// The ends of the line profile, as shares of the spectrum's axes, or nothing.
  std::vector<std::array<double, maxAxes>> line;
  std::optional<double> alongLine;       ///< From 0 to 1.
  std::map<QString, QString> boxValues;  ///< By a box's name: its mean and deviation in this slice.

  std::vector<Report::Outline> outlines;
  std::shared_ptr<const Overlay> overlay;
  double overlayOpacity = 1;

  bool operator==(const Findings&) const = default;
};

}  // namespace fscope::ui
