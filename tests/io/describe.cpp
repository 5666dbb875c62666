#include <fmt/format.h>

#include "core/io/io.h"

// Prints what readFile gives beside the samples, as lines of a key, a tab and a value.
int main(int count, char** words) try {
  using namespace fscope;
  if (count < 2 || count > 3) fail("usage: fscope-describe FILE [DATASET]");
  fmt::print("header\t{}\n", hasHeader(words[1]));
  const LoadedFile file = readFile(words[1], {.dataset = count == 3 ? words[2] : ""});
  std::vector<std::string> kinds;
  kinds.reserve(file.array.calibration.size());
  for (const AxisScale& scale : file.array.calibration) kinds.push_back(nameOf(kindOf(scale)));
  std::vector<std::string> ranges;
  ranges.reserve(file.dataRegion.size());
  for (const Range& range : file.dataRegion) ranges.push_back(fmt::format("{}:{}", range.begin, range.end));
  fmt::print("kinds\t{}\nregion\t{}\n", fmt::join(kinds, " "), fmt::join(ranges, ","));
  for (const auto& [key, value] : file.metadata) fmt::print("{}\t{}\n", key, value);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
