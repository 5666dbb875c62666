#include <charconv>
#include <cmath>

#include "core/io/base/output_file.h"
#include "core/io/base/tasks.h"
#include "core/io/formats/formats.h"

namespace fscope::io {
namespace {

/// The fewest digits that read back as the same value.
template <class T>
void appendShortest(std::string& text, T value) {
  char digits[40];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
}

/// As printf's %f, with more than six decimals where the value needs them.
template <class Real>
void appendFixed(std::string& text, Real value) {
  const Real size = std::abs(value);
  if (size != 0 && !(size >= 1e-9 && size < 1e15)) return appendShortest(text, value);
  char digits[64];
  const std::string_view fixed(
      digits, std::to_chars(std::begin(digits), std::end(digits), value, std::chars_format::fixed).ptr);
  const auto point = fixed.find('.');
  text += fixed;
  if (point == std::string_view::npos) text += '.';
  const std::size_t decimals = point == std::string_view::npos ? 0 : fixed.size() - point - 1;
  if (decimals < 6) text.append(6 - decimals, '0');
}

/// In CSV a complex value is written 1+2j, which NumPy, MATLAB and spreadsheets read.
template <class T>
void appendCell(std::string& text, T value, bool isCsv) {
  if constexpr (!isComplexSample<T>) {
    appendShortest(text, value);
  } else if (isCsv) {
    appendShortest(text, value.real());
    if (!std::signbit(value.imag())) text += '+';
    appendShortest(text, value.imag());
    text += 'j';
  } else {
    appendFixed(text, value.real());
    text += "+i*";
    appendFixed(text, value.imag());
  }
}

}  // namespace

Notices writeText(const Target& target, const Array& array) {
  const bool isCsv = target.extension == ".csv";
  const Index columns = array.rank() == 1 ? 1 : array.shape().back();
  OutputFile output(target.path);
  std::string text;
  visitSampleType(array.type(), [&]<class T>(T) {
    Index done = 0;
    for (const T value : array.values<T>()) {
      appendCell(text, value, isCsv);
      text += ++done % columns == 0 ? '\n' : isCsv ? ',' : '\t';
      if (std::ssize(text) < pieceBytes) continue;
      target.progress.report(writingStage, static_cast<double>(done) / static_cast<double>(array.size()));
      output.write(text);
      text.clear();
    }
  });
  output.write(text);
  output.close();
  return {};
}

}  // namespace fscope::io
