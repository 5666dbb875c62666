#include "core/recipe/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/recipe/recipe_json.h"

namespace fscope {
namespace {

class CommandWriter {
 public:
  explicit CommandWriter(const Job& job) : job_(job), recipe_(job.recipe()), transform_(job.transform()) {}

  std::vector<std::string> write(const std::string& inputPath, const std::string& outputPath) {
    const Layer layer = job_.outputLayer();
    const bool isStored = transform_.stored.has_value();
    const bool filters =
        layer == Layer::Removed || (layer == Layer::Result && (recipe_.hasMasks() || !isStored));
    const bool converts = layer == (isStored ? Layer::Spectrum : Layer::Image);
    const char* transformName = transform_.basis == Basis::Cosine ? "dct" : "fft";
    words_ = {converts  ? "convert"
              : filters ? "filter"
                        : transformName,
              asPath(inputPath), "-o", asPath(outputPath)};
    addInput();
    if (converts) return words_;
    addTransform(filters);
    if (filters)
      addMasks();
    else if (isStored)
      words_.emplace_back("--inverse");
    else
      addSpectrum();
    if (layer == Layer::Removed) words_.emplace_back("--removed");
    if (recipe_.output.part != Part::Complex) add("--part", nameOf(recipe_.output.part));
    return words_;
  }

 private:
  static std::string asPath(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

  void add(const std::string& flag, const std::string& value) {
    if (value.starts_with('-'))
      words_.push_back(flag + "=" + value);
    else
      words_.insert(words_.end(), {flag, value});
  }

  void addIf(bool condition, const char* flag) {
    if (condition) words_.emplace_back(flag);
  }

  void addInput() {
    const ReadOptions& read = recipe_.input.read;
    if (read.channel != ReadOptions{}.channel) add("--channel", read.channel);
    if (!read.dataset.empty()) add("--dataset", read.dataset);
    if (!read.spacing.empty()) add("--spacing", formatSpacing(read.spacing));
    if (read.frames) add("--frames", std::to_string(*read.frames));
    if (read.raw) {
      add("--shape", formatShape(read.raw->shape));
      add("--dtype", nameOf(read.raw->type));
      if (read.raw->offset > 0) add("--offset", std::to_string(read.raw->offset));
      if (read.raw->bigEndian) add("--byte-order", "big");
      if (read.raw->fortranOrder) add("--order", "F");
    }
    if (recipe_.input.nan != NanPolicy::Error && !isInteger(job_.data().type()))
      add("--nan", nameOf(recipe_.input.nan));
  }

  void addTransform(bool filters) {
    const auto chosen = recipe_.findOr<TransformStep>();
    if (chosen.precision) add("--precision", nameOf(*chosen.precision));
    if (job_.data().spectrum) return;
    add("--axes", formatAxes(transform_.axes, job_.data().rank()));
    if (filters && transform_.basis == Basis::Cosine) add("--basis", "dct");
    if (transform_.block > 0) add("--block", std::to_string(transform_.block));
    if (chosen.norm) add("--norm", nameOf(*chosen.norm));
    if (const auto* inverse = recipe_.find<InverseStep>()) add("--step", stepToJson({*inverse}));
    if (const auto* region = recipe_.find<RegionStep>(); region != nullptr && !region->ranges.empty()) {
      std::vector<std::string> ranges(region->ranges.size());
      std::ranges::transform(region->ranges, ranges.begin(),
                             [](Range range) { return fmt::format("{}:{}", range.begin, range.end); });
      add("--roi", fmt::format("{}", fmt::join(ranges, ",")));
    }
    if (const auto* pad = recipe_.find<PadStep>();
        pad != nullptr && !(filters && transform_.average.tile > 0)) {
      add("--pad", pad->lengths.empty() ? "fast" : formatShape(pad->lengths));
    }
  }

  void addSpectrum() {
    if (transform_.trend != Trend::None) add("--detrend", nameOf(transform_.trend));
    if (transform_.window != WindowKind::None) add("--window", nameOf(transform_.window));
    if (transform_.average.tile > 0) add("--tile", std::to_string(transform_.average.tile));
    addIf(transform_.average.frames, "--average");
    addIf(recipe_.output.shift && transform_.basis == Basis::Fourier, "--shift");
    addIf(recipe_.output.half && transform_.basis == Basis::Fourier, "--half");
  }

  /// A mask has a flag of its own where that says all of it; any other goes as JSON.
  void addMasks() {
    const MaskStyle removing;
    for (const Step& step : recipe_.steps) {
      if (!step.enabled || !isMask(step.operation)) continue;
      const auto* spot = std::get_if<SpotStep>(&step.operation);
      const auto* wedge = std::get_if<WedgeStep>(&step.operation);
      const auto* ring = std::get_if<RingStep>(&step.operation);
      if (spot != nullptr && spot->style == removing && transform_.average.tile == 0) {
        add("--notch",
            fmt::format("{},{}", fmt::join(job_.binsOf(spot->centre, spot->unit), ","), spot->radius));
      } else if (wedge != nullptr && wedge->style == removing) {
        add("--wedge", fmt::format("{},{}", wedge->angle, wedge->width));
      } else if (ring != nullptr && ring->style == RingStep{}.style && ring == recipe_.find<RingStep>()) {
        if (ring->shortest) add("--low-pass", fmt::format("{}{}", *ring->shortest, ring->unit));
        if (ring->longest) add("--high-pass", fmt::format("{}{}", *ring->longest, ring->unit));
      } else if (const auto* keep = std::get_if<KeepLargestStep>(&step.operation);
                 keep != nullptr && keep == recipe_.find<KeepLargestStep>()) {
        add("--keep", fmt::format("{}", keep->share));
      } else if (const auto* cut = std::get_if<ThresholdStep>(&step.operation);
                 cut != nullptr && cut == recipe_.find<ThresholdStep>()) {
        add("--threshold", fmt::format("{}", cut->level));
      } else {
        add("--step", stepToJson(step));
      }
    }
    if (!recipe_.hasMasks()) add("--keep", "1");
  }

  const Job& job_;
  const Recipe& recipe_;
  const Transform& transform_;
  std::vector<std::string> words_;
};

std::string shellWord(const std::string& word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:";
  const bool isFlag = word.starts_with("--");
  const auto isPlain = [&](char letter) {
    return plain.find(letter) != std::string_view::npos || (isFlag && letter == '=');
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::vector<std::string> commandWords(const Job& job, const std::string& inputPath,
                                      const std::string& outputPath) {
  return CommandWriter(job).write(inputPath, outputPath);
}

std::string commandLine(const Job& job, const std::string& inputPath, const std::string& outputPath) {
  std::string line = "fscope";
  for (const std::string& word : commandWords(job, inputPath, outputPath)) line += " " + shellWord(word);
  return line;
}

}  // namespace fscope
