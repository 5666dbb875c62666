#include "core/backend/fft_layout.h"

#include <fmt/core.h>

namespace fscope {

std::string FftLayout::describe() const {
  const char* name = kind == FftKind::Complex         ? "complex"
                     : kind == FftKind::RealToComplex ? "real"
                                                      : "real inverse";
  std::string text = fmt::format("{} {}, {}", name, formatShape(lengths), nameOf(precision));
  if (batch * stride > 1)
    text += fmt::format(", {} {}", batch * stride, lengths.size() == 1 ? "lines" : "frames");
  return text;
}

}  // namespace fscope
