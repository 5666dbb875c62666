#include "core/io/base/codec.h"

#include "core/io/base/bytes.h"

namespace fscope::io {

std::size_t chooseDataset(const std::vector<ChoiceNeeded::Option>& datasets, const std::string& wanted) {
  if (datasets.empty()) fail("it holds no numeric array");
  if (wanted.empty() && datasets.size() == 1) return 0;
  const auto found = std::ranges::find(datasets, wanted, &ChoiceNeeded::Option::name);
  if (!wanted.empty() && found != datasets.end()) return found - datasets.begin();

  constexpr std::size_t mostListed = 40;
  std::string text = wanted.empty() ? fmt::format("it holds {} arrays", datasets.size())
                                    : fmt::format("it holds no array named '{}'", wanted);
  text += "; choose one with --dataset:";
  for (std::size_t index = 0; index < std::min(datasets.size(), mostListed); ++index) {
    text += fmt::format("\n  {}  ({})", printable(datasets[index].name, 300), datasets[index].description);
  }
  if (datasets.size() > mostListed) text += fmt::format("\n  and {} more", datasets.size() - mostListed);
  throw ChoiceNeeded(text, ChoiceNeeded::Kind::Dataset, datasets);
}

std::string describeArray(const Shape& shape, SampleType type) {
  return formatShape(shape) + " " + nameOf(type);
}

}  // namespace fscope::io
