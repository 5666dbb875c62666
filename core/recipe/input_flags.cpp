#include "core/recipe/input_flags.h"

#include "core/data/axes.h"

namespace fscope {
namespace {

void readRawLayout(const Arguments& arguments, ReadOptions& read) {
  const auto shape = arguments.get("--shape", parseShape);
  const auto type = arguments.choice<SampleType>("--dtype");
  if (!shape && !type && !arguments.has("--offset") && !arguments.has("--byte-order") &&
      !arguments.has("--order"))
    return;
  require(shape && type, "raw samples need both --shape and --dtype");
  read.raw = {*shape, *type, arguments.integer("--offset", 0, Index{1} << 60).value_or(0),
              arguments.choice("--byte-order", {"little", "big"}) == 1,
              arguments.choice("--order", {"C", "F"}) == 1};
}

}  // namespace

std::vector<Flag> inputFlags() {
  return {{"--spacing", "0.1,0.05nm",
           "Overrides the calibration of the last axes. One value serves all but those of time"},
          {"--channel", "CHANNEL", "luma (default), red, green, blue or a number from 0"},
          {"--dataset", "NAME", "Which array of a container, or which series of a DICOM folder"},
          {"--frames", "AXIS", "Move this axis first and treat it as frames, such as -1 for MATLAB's stacks"},
          {"--columns", "x,y", "Of a text table: its positions and values, by heading or number; or matrix"},
          {"--nan", "error|mean|zero", "What becomes of values that are not finite"},
          {"--shape", "64x512x512", "Read the file as raw samples of this shape"},
          {"--dtype", "TYPE", "Of raw samples, such as uint16, float32 or complex64"},
          {"--offset", "BYTES", "Where raw samples start"},
          {"--byte-order", "little|big", "Of raw samples"},
          {"--order", "C|F", "Of raw samples: C has the last axis fastest, F the first"}};
}

void readInputFlags(const Arguments& arguments, Input& input) {
  ReadOptions& read = input.read;
  read.channel = arguments.text("--channel").value_or(read.channel);
  read.dataset = arguments.text("--dataset").value_or(read.dataset);
  read.columns = arguments.text("--columns").value_or(read.columns);
  read.spacing = arguments.get("--spacing", parseSpacing).value_or(read.spacing);
  if (const auto axes = arguments.get("--frames", parseAxes)) {
    require(axes->size() == 1, "--frames takes one axis");
    read.frames = axes->front();
  }
  readRawLayout(arguments, read);
  input.nan = arguments.choice<NanPolicy>("--nan").value_or(input.nan);
}

void writeInputFlags(const Input& input, Arguments& arguments) {
  const auto add = [&](const char* flag, const std::string& value) { arguments.flags[flag] = {value}; };
  const ReadOptions& read = input.read;
  if (read.channel != ReadOptions{}.channel) add("--channel", read.channel);
  if (!read.dataset.empty()) add("--dataset", read.dataset);
  if (!read.columns.empty()) add("--columns", read.columns);
  if (!read.spacing.empty()) add("--spacing", formatSpacing(read.spacing));
  if (read.frames) add("--frames", std::to_string(*read.frames));
  if (input.nan != NanPolicy::Error) add("--nan", nameOf(input.nan));
  if (!read.raw) return;
  add("--shape", formatShape(read.raw->shape));
  add("--dtype", nameOf(read.raw->type));
  if (read.raw->offset > 0) add("--offset", std::to_string(read.raw->offset));
  if (read.raw->bigEndian) add("--byte-order", "big");
  if (read.raw->fortranOrder) add("--order", "F");
}

}  // namespace fscope
