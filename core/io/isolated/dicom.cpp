#include "core/data/text.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/isolated/dicom_padding.h"
#include "core/io/isolated/dicom_stack.h"
#include "core/io/isolated/program.h"

// DICOM files and series, through GDCM.
namespace fscope::io {
namespace {

/// A scout in another direction or size may carry the identifier of its series.
bool belongTogether(const DicomHeader& one, const DicomHeader& other) {
  const bool areSlices = one.frames.size() == 1 && other.frames.size() == 1;
  return one.seriesId == other.seriesId && one.rows == other.rows && one.columns == other.columns &&
         dot(one.normal, other.normal) > 0.999 && (areSlices || (one.placesFrames && other.placesFrames));
}

/// In a folder, an error names the file.
template <class Work>
auto withMember(const Source& source, const std::filesystem::path& path, const Work& work) {
  if (source.members.empty()) return work();
  const std::filesystem::path name = path.lexically_relative(source.path);
  announceMember(name);
  return namingErrors(name, work);
}

DicomSeries chooseSeries(const Source& source) {
  std::vector<DicomSeries> all;
  for (const auto& path : source.members.empty() ? std::vector{source.path} : source.members) {
    DicomHeader header = withMember(source, path, [&] { return readDicomHeader(path); });
    if (!header.isImage) continue;
    auto series =
        std::ranges::find_if(all, [&](const DicomSeries& some) { return belongTogether(some[0], header); });
    if (series == all.end()) series = all.emplace(series);
    series->push_back(std::move(header));
  }
  if (all.empty()) fail("it holds no DICOM image, or is cut short");
  std::vector<ChoiceNeeded::Option> options;
  for (const DicomSeries& series : all) {
    const DicomHeader& first = series[0];
    const std::string number = first.seriesNumber.empty() ? "0" : first.seriesNumber;
    std::string name = number;
    for (int part = 2; std::ranges::count(options, name, &ChoiceNeeded::Option::name) > 0; ++part) {
      name = fmt::format("{}.{}", number, part);
    }
    Shape shape{0, first.rows, first.columns};
    for (const DicomHeader& header : series) shape[0] += std::ssize(header.frames);
    std::string description(trim(formatShape(shape) + " " + first.seriesDescription));
    if (!source.members.empty())
      description += ", from " + first.path.lexically_relative(source.path).string();
    options.push_back({name, description});
    if (!first.seriesId.empty() && source.options.dataset == first.seriesId) return series;
  }
  return all[chooseDataset(options, source.options.dataset)];
}

/// Stores a frame of `stored` as one of `into`, with its slope and intercept if the types differ or it has
/// any.
void placeFrame(const Array& stored, Index from, const DicomFrame& frame, Index frameSamples, Array& into,
                Index to) {
  if (stored.type() == into.type() && frame.slope == 1 && frame.intercept == 0) {
    const Index bytes = frameSamples * sampleBytes(into.type());
    std::memcpy(into.data() + to * bytes, stored.data() + from * bytes, bytes);
    return;
  }
  const auto place = [&]<class Real>(std::span<Real> target) {
    visitSampleType(stored.type(), [&]<class T>(T) {
      if constexpr (!isComplexSample<T>) {
        std::ranges::transform(
            stored.values<T>().subspan(from * frameSamples, frameSamples), target.begin() + to * frameSamples,
            [&](T value) {
              return static_cast<Real>(static_cast<double>(value) * frame.slope + frame.intercept);
            });
      }
    });
  };
  if (isDouble(into.type())) return place(into.values<double>());
  place(into.values<float>());
}

bool isRescaled(const DicomHeader& header) {
  return std::ranges::any_of(header.frames,
                             [](auto& frame) { return frame.slope != 1 || frame.intercept != 0; });
}

[[noreturn]] void refuseOtherPixels() {
  fail("its pixels are of another type than those of the other slices");
}

/// A part of a large series, whose members are its slices in order.
Decoded readDicomSlices(const Source& source, Range part) {
  Decoded decoded{.shape = {part.length()}, .type = source.partType};
  allocate(decoded);
  const Index count = std::ssize(source.members), each = part.length() / count;
  for (Index index = 0; index < count; ++index) {
    withMember(source, source.members[index], [&] {
      const DicomHeader header = readDicomHeader(source.members[index]);
      if (header.frames.size() != 1 || (isRescaled(header) && isInteger(decoded.type)))
        fail("it has changed since its folder was opened");
      DicomPadding unheeded;
      const Decoded slice = readDicomPixels(header, unheeded, false);
      if (slice.samples.size() != each ||
          (slice.type != decoded.type && floatTypeFor(slice.type) != decoded.type))
        refuseOtherPixels();
      placeFrame(slice.samples, 0, header.frames[0], each, decoded.samples, index);
    });
  }
  return decoded;
}

/// Leaves the slices of a large series in their files.
void planDicomRuns(const DicomSeries& series, const DicomStack& stack, Decoded& decoded) {
  if (!staysInFile(decoded) || series.size() < 2 || series.size() != stack.places.size()) return;
  decoded.run = checkedCount(decoded) / std::ssize(series);
  decoded.runFiles.resize(series.size());
  for (std::size_t index = 0; index < series.size(); ++index)
    decoded.runFiles[stack.places[index]] = series[index].path;
}

Decoded readDicom(const Source& source) {
  if (source.part) return readDicomSlices(source, *source.part);
  const DicomSeries series = chooseSeries(source);
  const DicomStack stack = stackFrames(series);
  const bool rescaled = std::ranges::any_of(series, isRescaled);
  Decoded decoded{.calibration = stack.calibration,
                  .channelAxis = 4,
                  .channelKind = ChannelKind::Rgb,
                  .notices = stack.notices,
                  .placement = stack.placement};
  DicomPadding padding;
  auto place = stack.places.begin();
  for (Index index = 0; index < std::ssize(series); ++index) {
    source.progress.report(readingStage, static_cast<double>(index) / static_cast<double>(series.size()));
    if (decoded.run > 0 && index != std::ssize(series) / 2 && index + 1 != std::ssize(series)) continue;
    const DicomHeader& header = series[index];
    withMember(source, header.path, [&] {
      const Decoded part = readDicomPixels(header, padding, index == 0);
      const SampleType type = rescaled ? floatTypeFor(part.type) : part.type;
      if (index == 0) {
        decoded.shape = {stack.volumes, stack.slices, header.rows, header.columns, part.shape.back()};
        decoded.type = type;
        decoded.metadata = part.metadata;
        planDicomRuns(series, stack, decoded);
        if (decoded.run == 0) allocate(decoded);
      }
      if (type != decoded.type || part.shape.back() != decoded.shape.back()) refuseOtherPixels();
      if (decoded.run > 0) return;
      const Index count = std::ssize(header.frames);
      for (Index frame = 0; frame < count; ++frame)
        placeFrame(part.samples, frame, header.frames[frame], part.samples.size() / count, decoded.samples,
                   *place++);
    });
  }
  std::ranges::copy(padding.notices(), std::back_inserter(decoded.notices));
  return decoded;
}

}  // namespace

const IsolatedCodec programCodec{readDicom};

}  // namespace fscope::io
