#include "core/io/formats/data_layout.h"

#include <charconv>
#include <cmath>

#include "core/data/text.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

/// A double would round the widest integers, so they are parsed as what they are.
template <class Number>
Number numberIn(std::string_view word) {
  if constexpr (std::is_integral_v<Number>) {
    Number whole = 0;
    const auto [end, error] =
        std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), whole);
    if (error == std::errc() && end == std::to_address(word.end())) return whole;
  }
  const auto number = parseNumber(word);
  if (!number) fail("the file is damaged: '{}' is not a number", printable(word));
  if (std::is_integral_v<Number> &&
      !(*number < 0x1p53 && *number > (std::is_signed_v<Number> ? -0x1p53 : -0.5)))
    fail("'{}' is not written as a whole number that the file's type can hold", printable(word));
  return static_cast<Number>(std::is_integral_v<Number> ? std::rint(*number) : *number);
}

template <class Number>
Array numbersIn(std::string_view text, Index count, SampleType type) {
  constexpr std::string_view separators = " \t\r\n,";
  Array numbers({count}, type);
  std::size_t end = 0;
  for (Number& value : numbers.values<Number>()) {
    const auto begin = text.find_first_not_of(separators, end);
    if (begin == std::string::npos) fail("the file is cut short: it has fewer than {} values", count);
    end = text.find_first_of(separators, begin);
    value = numberIn<Number>(text.substr(begin, end - begin));
  }
  return numbers;
}

void readWords(InputStream& stream, Decoded& decoded) {
  const Index count = checkedCount(decoded);
  stream.require(count);
  const std::string text = stream.readRest();
  const SampleType type = decoded.type;
  decoded.samples = type == SampleType::Int64 ? numbersIn<std::int64_t>(text, count, type)
                    : type == SampleType::UInt64
                        ? numbersIn<std::uint64_t>(text, count, type)
                        : numbersIn<double>(text, count, SampleType::Float64).converted(type);
}

void readOneFile(InputStream& stream, const DataLayout& layout, Decoded& decoded) {
  for (Index lines = layout.skippedLines; lines > 0; --lines) {
    if (!stream.readLine()) fail("the file is cut short: it ends among the lines to skip");
  }
  stream.skip(layout.frontBytes);
  if (layout.isDeflated) stream.startInflating();
  Index skip = layout.skippedBytes;
  if (skip == -1) {
    const Index bytes = checkedCount(decoded) * sampleBytes(decoded.type);
    stream.require(bytes);
    Index available = stream.file().size() - stream.position();
    if (stream.inflating()) {
      InputStream trial(stream.file(), {}, stream.position());
      trial.startInflating();
      available = std::ssize(trial.readRest());
    }
    skip = std::max<Index>(available - bytes, 0);
  }
  stream.skip(skip);
  layout.isWords ? readWords(stream, decoded) : readSamples(stream, decoded, layout.bigEndian);
}

}  // namespace

Index headerWholeNumber(std::string_view word) {
  const auto number = parseInteger(word);
  if (!number) fail("the header is damaged: '{}' is not a whole number", printable(word));
  return *number;
}

std::vector<std::string> filesNamedBy(std::string_view field) {
  const auto words = splitWords(field);
  const auto percent = words.size() < 4 ? std::string_view::npos : words[0].find('%');
  if (percent == std::string_view::npos) return {std::string(field)};
  const auto letter = words[0].find('d', percent);
  const auto width = parseInteger("0" + std::string(words[0].substr(percent + 1, letter - percent - 1)));
  const std::array range{headerWholeNumber(words[1]), headerWholeNumber(words[2]),
                         headerWholeNumber(words[3])};
  if (letter == std::string_view::npos || !width || *width > 20 || words[0].size() > 4096 || range[2] == 0 ||
      std::ranges::any_of(range,
                          [](Index number) { return number < -maxAxisLength || number > maxAxisLength; }) ||
      (range[1] - range[0]) / range[2] >= 0xFFFF) {
    fail("the header is damaged: '{}' is not a pattern for up to 65535 files", printable(field));
  }
  std::vector<std::string> names;
  for (Index number = range[0]; range[2] > 0 ? number <= range[1] : number >= range[1]; number += range[2]) {
    names.push_back(fmt::format("{}{:0{}}{}", words[0].substr(0, percent), number, std::max<Index>(*width, 1),
                                words[0].substr(letter + 1)));
  }
  return names;
}

void readLaidOut(const Source& source, InputStream& stream, const DataLayout& layout, Decoded& decoded) {
  if (!layout.files) return readOneFile(stream, layout, decoded);
  const Index count = checkedCount(decoded), files = std::ssize(*layout.files);
  if (files == 0 || count % files != 0)
    fail("the header is damaged: {} files cannot share {} samples", files, count);
  const auto readShare = [=, folder = source.path.parent_path(), type = decoded.type](
                             Index index, const Shape& shape, const Progress& progress) {
    const std::string& name = (*layout.files)[index];
    return namingErrors("its data file " + printable(name, 200), [&] {
      const InputFile file(folder / name);
      InputStream own(file, progress);
      Decoded share{.shape = shape, .type = type};
      readOneFile(own, layout, share);
      return share.samples;
    });
  };
  if (files == 1) {
    Shape shape = decoded.shape;
    if (std::ranges::count_if(shape, [](Index length) { return length > 1; }) > maxAxes) {
      shape.end()[-2] *= shape.back();
      shape.pop_back();
    }
    decoded.samples = readShare(0, shape, source.progress);
    return;
  }
  const Index run = count / files, width = sampleBytes(decoded.type);
  // So that no memory is taken on the word of the header alone.
  for (const Index index : {Index{0}, files - 1}) readShare(index, {run}, source.progress);
  const auto read = [=](Range samples, std::byte* into, const Progress& progress) {
    for (Index first = samples.begin; first < samples.end; first += run)
      readShare(first / run, {run}, progress).read({0, run}, into + (first - samples.begin) * width);
  };
  supplySamples(decoded, {run, read}, source.progress);
}

}  // namespace fscope::io
