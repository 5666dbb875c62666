#include <cmath>
#include <numeric>

#include "core/data/text.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/isolated/dicom_file.h"
#include "core/io/isolated/program.h"

// DICOM files and series, through GDCM.
namespace fscope::io {
namespace {

using DicomSeries = std::vector<DicomHeader>;

/// Positions closer than this, in mm, are the same.
constexpr double samePlace = 1e-4;

/// A scout in another direction or size may carry the identifier of its series.
bool belongTogether(const DicomHeader& one, const DicomHeader& other) {
  const double alignment =
      std::inner_product(one.normal.begin(), one.normal.end(), other.normal.begin(), 0.0);
  return one.seriesId == other.seriesId && one.rows == other.rows && one.columns == other.columns &&
         (alignment > 0.999 || one.normal == other.normal) && one.frames.size() == 1 &&
         other.frames.size() == 1;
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
    const Shape shape{std::ssize(series) * std::ssize(first.frames), first.rows, first.columns};
    options.push_back({name, std::string(trim(formatShape(shape) + " " + first.seriesDescription))});
    if (!first.seriesId.empty() && source.options.dataset == first.seriesId) return series;
  }
  return all[chooseDataset(options, source.options.dataset)];
}

/// Orders the files by position, else by number. Where every position occurs equally often they are
/// volumes in time, and the count of volumes is returned.
Index sortSeries(DicomSeries& series) {
  std::ranges::stable_sort(series, {}, &DicomHeader::instanceNumber);
  const auto position = [](const DicomHeader& header) { return header.frames[0].position; };
  if (!std::ranges::all_of(series, [&](const DicomHeader& header) { return position(header).has_value(); }))
    return 1;
  std::ranges::stable_sort(series, {}, [&](const DicomHeader& header) { return *position(header); });
  std::vector<DicomSeries> places;
  for (const DicomHeader& header : series) {
    if (places.empty() || *position(header) - *position(places.back()[0]) > samePlace) places.emplace_back();
    places.back().push_back(header);
  }
  const std::size_t repeats = places[0].size();
  if (std::ranges::any_of(places, [&](const DicomSeries& place) { return place.size() != repeats; }))
    return 1;
  for (std::size_t slice = 0; slice < places.size(); ++slice) {
    std::ranges::stable_sort(places[slice], {}, &DicomHeader::instanceNumber);
    for (std::size_t time = 0; time < repeats; ++time)
      series[time * places.size() + slice] = places[slice][time];
  }
  return static_cast<Index>(repeats);
}

/// A slice's thickness says nothing of the distance to the next, so only positions count where there are any.
AxisScale sliceScale(std::span<const DicomFrame> frames, const AxisScale& stated, Notices& notices) {
  if (frames.size() < 2 ||
      !std::ranges::all_of(frames, [](auto& frame) { return frame.position.has_value(); })) {
    return stated;
  }
  const double step =
      (*frames.back().position - *frames.front().position) / static_cast<double>(frames.size() - 1);
  for (std::size_t index = 1; index < frames.size(); ++index) {
    const double gap = *frames[index].position - *frames[index - 1].position;
    if (std::abs(gap - step) <= 0.05 * std::abs(step) + samePlace) continue;
    notices.push_back(
        fmt::format("The slices are unevenly spaced ({:.4g} mm before slice {}, {:.4g} mm on average), so z "
                    "has no spacing. "
                    "A slice may be missing.",
                    std::abs(gap), index, std::abs(step)));
    return {};
  }
  if (std::abs(step) <= samePlace) return stated.unit == "s" ? stated : AxisScale{};
  return makeScale(widenDecimal(static_cast<float>(std::abs(step))), "mm");
}

/// Stores one file's frames, each with its own slope and intercept, as floats from `first` on.
void placeRescaled(const Array& stored, const std::vector<DicomFrame>& frames, Array& into, Index first) {
  const Index frameSamples = stored.size() / std::ssize(frames);
  const auto place = [&]<class Real>(Real* target) {
    visitSampleType(stored.type(), [&]<class T>(T) {
      if constexpr (!isComplexSample<T>) {
        const T* next = stored.values<T>().data();
        for (const DicomFrame& frame : frames) {
          target = std::transform(next, next + frameSamples, target, [&](T value) {
            return static_cast<Real>(static_cast<double>(value) * frame.slope + frame.intercept);
          });
          next += frameSamples;
        }
      }
    });
  };
  if (isDouble(into.type())) return place(into.values<double>().data() + first);
  place(into.values<float>().data() + first);
}

Decoded readDicom(const Source& source) {
  DicomSeries series = chooseSeries(source);
  const Index volumes = sortSeries(series);
  std::vector<DicomFrame> frames;
  for (const DicomHeader& header : series)
    frames.insert(frames.end(), header.frames.begin(), header.frames.end());
  const bool rescaled = std::ranges::any_of(
      frames, [](const DicomFrame& frame) { return frame.slope != 1 || frame.intercept != 0; });
  const Index slices = std::ssize(frames) / volumes;
  const DicomHeader& first = series[0];

  Decoded decoded{.channelAxis = 4, .channelKind = ChannelKind::Rgb};
  decoded.calibration = {{},
                         sliceScale(std::span(frames).first(slices), first.frameScale, decoded.notices),
                         first.rowScale,
                         first.columnScale,
                         {}};
  for (Index index = 0; index < std::ssize(series); ++index) {
    source.progress.report(readingStage, static_cast<double>(index) / static_cast<double>(series.size()));
    const DicomHeader& header = series[index];
    withMember(source, header.path, [&] {
      const Decoded part = readDicomPixels(header);
      const SampleType type = rescaled ? floatTypeFor(part.type) : part.type;
      if (index == 0) {
        decoded.shape = {volumes, slices, first.rows, first.columns, part.shape.back()};
        decoded.type = type;
        allocate(decoded);
      }
      if (type != decoded.type || part.shape.back() != decoded.shape.back()) {
        fail("its pixels are of another type than those of the other slices");
      }
      if (rescaled)
        return placeRescaled(part.samples, header.frames, decoded.samples, index * part.samples.size());
      std::memcpy(decoded.samples.data() + index * part.samples.bytes(), part.samples.data(),
                  part.samples.bytes());
    });
  }
  return decoded;
}

}  // namespace

const IsolatedCodec programCodec{readDicom};

}  // namespace fscope::io
