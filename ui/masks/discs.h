#pragma once

#include "ui/masks/mask_controls.h"

// What the masks share that are discs around frequencies.
namespace fscope::ui {

/// Adds its outline, if the plane cuts it.
void addDisc(const SpectrumMap& map, const std::vector<double>& bins, double radius,
             std::vector<QPainterPath>& paths);

/// `moved` and `resized` give the step from a new centre in cycles per pixel, and from a new radius.
std::optional<Gesture> gripDisc(const MaskPress& press, const std::vector<double>& bins, double radius,
                                const std::function<Operation(const std::vector<double>&)>& moved,
                                const std::function<Operation(double)>& resized);

/// The radius in bins that a drag from the middle of a disc to a point gives.
double draggedRadius(const SpectrumMap& map, const std::vector<double>& bins, QPointF point);

/// Large enough to be seen.
double clickedRadius(const MaskPress& press);

/// An eighth of a cycle per pixel along the last transformed axis, or along the one `back` before it.
std::vector<double> firstFrequency(const Job& job, std::size_t back = 0);

/// "4.2 nm, 30°"
std::string frequencyCaption(const std::vector<double>& vector, const std::string& unit, const Job& job);

/// Period, angle and bins of a frequency in cycles per pixel, which must outlive the fields.
FormFields frequencyFields(std::vector<double>& cycles, const Job& job, const QString& suffix = {});

}  // namespace fscope::ui
