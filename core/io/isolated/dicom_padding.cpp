#include "core/io/isolated/dicom_padding.h"

namespace fscope::io {
namespace {

/// Its rows and columns. Row by row, each column's run of free pixels is widened as far as it goes.
std::pair<Range, Range> largestFreeRectangle(const std::vector<std::uint8_t>& taken, Index columns) {
  std::pair<Range, Range> best;
  std::vector<Index> heights(columns + 1);
  for (Index row = 0; row < std::ssize(taken) / columns; ++row) {
    std::vector<Index> rising;
    for (Index column = 0; column <= columns; ++column) {
      if (column < columns) heights[column] = taken[row * columns + column] != 0 ? 0 : heights[column] + 1;
      while (!rising.empty() && heights[rising.back()] >= heights[column]) {
        const Range down{row + 1 - heights[rising.back()], row + 1};
        rising.pop_back();
        const Range across{rising.empty() ? 0 : rising.back() + 1, column};
        if (down.length() * across.length() > best.first.length() * best.second.length())
          best = {down, across};
      }
      rising.push_back(column);
    }
  }
  return best;
}

}  // namespace

void DicomPadding::add(const gdcm::DataSet& data, const Decoded& stored) {
  if (stored.shape.back() != 1) return;
  visitSampleType(stored.type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
      using Declared = std::conditional_t<std::is_signed_v<T>, std::int16_t, std::uint16_t>;
      const auto value = dicomBinary<Declared>(data, PaddingValue);
      if (!value) return;
      const Declared limit = dicomBinary<Declared>(data, PaddingLimit).value_or(*value);
      const Declared least = std::min(*value, limit);
      const Declared greatest = std::max(*value, limit);
      columns_ = stored.shape[2];
      padded_.resize(stored.shape[1] * columns_);
      const T* next = stored.samples.values<T>().data();
      for (Index frame = 0; frame < stored.shape[0]; ++frame) {
        for (std::uint8_t& mark : padded_) {
          const T sample = *next++;
          mark |= sample >= least && sample <= greatest;
        }
      }
    }
  });
}

Notices DicomPadding::notices() const {
  const auto count = std::ranges::count(padded_, 1);
  if (count == 0) return {};
  const auto [rows, columns] = largestFreeRectangle(padded_, columns_);
  std::string text = fmt::format("{:.3g}% of the picture is padding outside the scan, and no data",
                                 100.0 * static_cast<double>(count) / static_cast<double>(padded_.size()));
  if (rows.length() == 0) return {text + " in one frame or more; leave those frames out with --roi."};
  return {fmt::format("{}; leave it out with --roi {}:{},{}:{}.", text, rows.begin, rows.end, columns.begin,
                      columns.end)};
}

}  // namespace fscope::io
