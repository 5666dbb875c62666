#pragma once

#include "ui/masks/discs.h"
#include "ui/masks/mask_units.h"

namespace fscope::ui {

template <>
struct MaskControls<LatticeStep> {
  static constexpr Tool tool{.name = "lattice",
                             .caption = "&Lattice",
                             .key = "L",
                             .tip = "Lattice: keep or remove all the spots of a crystal",
                             .hint = "Click one peak for each vector of the lattice",
                             .drawIcon =
                                 [](QPainter& painter) {
                                   drawDot(painter, {}, 1.9);
                                   for (int spot = 0; spot < 6; ++spot, painter.rotate(60))
                                     drawDot(painter, {7, 0}, 1.9);
                                 },
                             .drawsMasks = true,
                             .keepsAtFirst = true};

  static std::size_t mostVectors(const Job& job) {
    return std::min<std::size_t>(3, job.transform().axes.size());
  }

  static LatticeStep inCyclesPerPixel(LatticeStep lattice, const Job& job) {
    for (std::vector<double>& vector : lattice.vectors) vector = cyclesPerPixel(vector, lattice.unit, job);
    lattice.unit = "px";
    return lattice;
  }

  static std::vector<QPainterPath> outline(const LatticeStep& lattice, const SpectrumMap& map) {
    std::vector<QPainterPath> paths;
    for (const std::vector<double>& vector : lattice.vectors) {
      const std::vector<double> bins = map.job().binsOf(vector, lattice.unit);
      addDisc(map, bins, lattice.radius, paths);
      if (map.discOf(bins, lattice.radius)) paths.push_back(segment(map.centre(), map.pointOf(bins)));
    }
    return paths;
  }

  static std::optional<Gesture> grip(const LatticeStep& lattice, const MaskPress& press, bool) {
    const Job& job = press.map.job();
    const auto resized = [lattice](double radius) {
      return LatticeStep{lattice.vectors, lattice.unit, radius, lattice.style};
    };
    for (std::size_t vector = 0; vector < lattice.vectors.size(); ++vector) {
      const auto moved = [inPixels = inCyclesPerPixel(lattice, job),
                          vector](const std::vector<double>& cycles) {
        LatticeStep changed = inPixels;
        changed.vectors[vector] = cycles;
        return changed;
      };
      if (auto hold = gripDisc(press, job.binsOf(lattice.vectors[vector], lattice.unit), lattice.radius,
                               moved, resized))
        return hold;
    }
    return std::nullopt;
  }

  /// Adds a vector to the selected lattice while it is switched on and has room for one.
  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF peak) {
    const int step = press.document.selectedStep();
    const std::vector<Step>& steps = press.document.recipe().steps;
    const auto* selected =
        step >= 0 && steps[step].enabled ? std::get_if<LatticeStep>(&steps[step].operation) : nullptr;
    const bool grows = selected != nullptr && selected->unit == "px" &&
                       selected->vectors.size() < mostVectors(press.map.job());
    const LatticeStep base = grows ? *selected : LatticeStep{{}, "px", clickedRadius(press), style};
    return Gesture{grows ? step : -1, [base, peak, map = press.map, start = press.point](QPointF point) {
                     LatticeStep lattice = base;
                     lattice.vectors.push_back(map.cyclesPerPixelAt(point == start ? peak : point));
                     return lattice;
                   }};
  }

  static std::string caption(const LatticeStep& lattice, const Job& job) {
    return fmt::format(
        "{} lattice {}", verbOf(lattice.style),
        lattice.vectors.empty() ? "" : frequencyCaption(lattice.vectors.front(), lattice.unit, job));
  }

  static void adaptFields(LatticeStep& lattice, const Job& job, FormFields& fields) {
    lattice = inCyclesPerPixel(lattice, job);
    FormFields vectors;
    for (int at = 0; at < std::ssize(lattice.vectors); ++at)
      std::ranges::copy(frequencyFields(lattice.vectors[at], job, say(" {:c}", 'a' + at)),
                        std::back_inserter(vectors));
    replaceField(fields, "vectors", vectors);
    replaceField(fields, "unit", {});
  }

  static std::vector<StepOffer> offers() {
    return {{"Lattice", [](const Job& job) {
               LatticeStep lattice{.unit = "px"};
               for (std::size_t back = 0; back < mostVectors(job); ++back)
                 lattice.vectors.push_back(firstFrequency(job, back));
               return lattice;
             }}};
  }
};

}  // namespace fscope::ui
