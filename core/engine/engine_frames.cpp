// The members of Engine that choose between a job as a whole and a few of its frames.
#include <algorithm>
#include <map>
#include <numeric>

#include "core/data/host_room.h"
#include "core/engine/engine.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/frames.h"

namespace fscope {
namespace {

/// The data themselves can be shown slice by slice, whatever is transformed.
bool showsByFrames(const Job& job, Layer layer) {
  return job.isSource(layer) ? isLongStack(job.data()) : comesApart(job, layer);
}

bool looksAlongFirstAxis(const PictureRequest& request) {
  return request.rowAxis == 0 || request.columnAxis == 0 || request.projectAxis == 0 ||
         (request.camera && request.camera->depthAxis == 0);
}

/// Calls `work` for pieces that cover the frames.
void forPiecesOf(const Job& job, Range frames, const Progress& progress,
                 const std::function<void(Range)>& work) {
  const Index step = framesAtOnce(job);
  for (Index first = frames.begin; first < frames.end; first += step) {
    progress.report("Frames",
                    static_cast<double>(first - frames.begin) / static_cast<double>(frames.length()));
    work({first, std::min(first + step, frames.end)});
  }
}

/// An array that `make` supplies, some frames at a time.
Array madeByFrames(const Shape& shape, SampleType type, Index step,
                   const std::function<Array(Range frames, const Progress&)>& make) {
  const Index frame = elementCount(shape) / shape[0];
  const auto read = [=](Range samples, std::byte* into, const Progress& progress) {
    for (Index first = samples.begin / frame, end = samples.end / frame; first < end; first += step) {
      const Array piece = make({first, std::min(first + step, end)}, progress);
      piece.read({0, piece.size()}, into + (first * frame - samples.begin) * sampleBytes(type));
    }
  };
  return {shape, type, Supply{step * frame, read}};
}

}  // namespace

Job Engine::resolved(const Job& job, Layer layer, const Progress& progress) {
  return layer == Layer::Image || layer == Layer::Spectrum ? job : withPeaksFound(job, progress);
}

Job Engine::partFor(const Job& job, Layer layer, Range frames) {
  if (frames.begin < 0 || frames.end > job.shapeOf(layer)[0])
    fail("frame {} lies outside the {}, which is {}", frames.begin, nameOf(layer),
         formatShape(job.shapeOf(layer)));
  const Index start = job.isSource(layer) ? 0 : job.transform().region[0].begin;
  frames = {start + frames.begin, start + frames.end};
  const ArrayToken stack = job.data().token();
  auto kept = std::ranges::find_if(
      keptFrames_, [&](const KeptFrames& each) { return each.stack == stack && each.frames == frames; });
  if (kept == keptFrames_.end()) {
    // A window may show two files, each with an image and a spectrum from different frames.
    const std::size_t most = options().interactive ? 4 : 1;
    if (keptFrames_.size() == most) keptFrames_.erase(keptFrames_.begin());
    kept = keptFrames_.insert(keptFrames_.end(), {stack, frames, framesOf(job.data(), frames)});
  }
  if (!job.isSource(layer) || !job.transform().transforms(0)) return onFrames(job, kept->samples);
  return {kept->samples, Recipe().add(TransformStep{.axes = {-1}, .precision = job.transform().precision})};
}

Picture Engine::picture(const Job& original, const PictureRequest& request, const Progress& progress) {
  const Job job = resolved(original, request.layer, progress);
  if (!showsByFrames(job, request.layer) || looksAlongFirstAxis(request))
    return wholePicture(job, request, progress);
  PictureRequest inFrame = request;
  const Index frame = request.position.empty() ? 0 : std::exchange(inFrame.position[0], 0);
  Picture picture = wholePicture(partFor(job, request.layer, {frame, frame + 1}), inFrame, progress);
  picture.request = request;
  return picture;
}

std::vector<std::complex<double>> Engine::valuesAt(const Job& original, Layer layer,
                                                   const std::vector<std::vector<Index>>& positions,
                                                   bool centredPhase, const Progress& progress) {
  const Job job = resolved(original, layer, progress);
  if (!showsByFrames(job, layer)) return wholeValues(job, layer, positions, centredPhase, progress);
  requireWithin(job, layer, positions);
  std::map<Index, std::vector<std::size_t>> byFrame;
  for (std::size_t index = 0; index < positions.size(); ++index)
    byFrame[positions[index][0]].push_back(index);
  const std::vector<Index> strides = denseStrides(job.data().shape());
  std::vector<std::complex<double>> values(positions.size());
  for (const auto& [frame, indices] : byFrame) {
    progress.report("Frames", static_cast<double>(frame) / static_cast<double>(job.shapeOf(layer)[0]));
    std::vector<std::vector<Index>> own;
    for (const std::size_t index : indices) {
      if (job.isSource(layer))
        values[index] = job.data().at(
            std::inner_product(strides.begin(), strides.end(), positions[index].begin(), Index{0}));
      else
        own.emplace_back(positions[index])[0] = 0;
    }
    if (own.empty()) continue;
    const auto found =
        wholeValues(partFor(job, layer, {frame, frame + 1}), layer, own, centredPhase, {progress.stop});
    for (std::size_t index = 0; index < found.size(); ++index) values[indices[index]] = found[index];
  }
  return values;
}

Array Engine::output(const Job& original, const Progress& progress, const std::vector<Range>& box) {
  const Shape shape = outputLayout(original).first;
  const Layer layer = original.outputLayer();
  if (layer == Layer::Spectrum && !original.canInvert()) return original.data().cropped(box);
  const Job job = resolved(original, layer, progress);
  return comesApart(job, layer) ? outputByFrames(job, progress, resolveRanges(box, shape), nullptr)
                                : wholeOutput(job, progress, box);
}

Array Engine::outputByFrames(const Job& job, const Progress& progress, const std::vector<Range>& box,
                             FilterReport* report) {
  const Shape shape = lengthsOfBox(box);
  Array all;
  forPiecesOf(job, box[0], progress, [&](Range frames) {
    const Job part = partFor(job, job.outputLayer(), frames);
    std::vector<Range> inPart = box;
    inPart[0] = {0, frames.length()};
    const Array piece = wholeOutput(part, {progress.stop}, inPart);
    if (report != nullptr && report->frames.end == frames.begin)
      report->add(wholeReport(part, {progress.stop}));
    if (all.empty()) all = piece.shape() == shape ? piece.reshaped(shape) : Array(shape, piece.type());
    if (piece.shape() != shape)
      piece.read({0, piece.size()}, all.data() + (frames.begin - box[0].begin) * (all.bytes() / shape[0]));
  });
  describeOutput(job, box, all);
  return all;
}

Array Engine::outputInPieces(const Job& original, const Progress& progress, FilterReport* report) {
  const auto [shape, type] = outputLayout(original);
  const Layer layer = original.outputLayer();
  const Index bytes = elementCount(shape) * sampleBytes(type);
  const bool isApart = comesApart(original, layer);
  if ((!isApart && !isLarge(bytes)) || !original.canInvert()) return output(original, progress);
  const Job job = resolved(original, layer, progress);
  const std::vector<Range> all = resolveRanges({}, shape);
  const auto make = [=, this](Range frames, const Progress& own) {
    std::vector<Range> box = all;
    box[0] = frames;
    return isApart ? outputByFrames(job, own, box, report) : wholeOutput(job, own, box);
  };
  // The transform of a whole runs now, under its own progress, and the pieces only collect from it.
  if (!isApart) make({0, 1}, progress);
  Array array = madeByFrames(
      shape, type, isApart ? framesAtOnce(job) : std::max<Index>(1, bytesAtOnce() / (bytes / shape[0])),
      make);
  describeOutput(job, all, array);
  return array;
}

FilterReport Engine::filterReport(const Job& original, const Progress& progress, FilterReport begun) {
  requireLayer(original, Layer::Result);
  const Job job = withPeaksFound(original, progress);
  if (!comesApart(job, Layer::Result)) return wholeReport(job, progress);
  forPiecesOf(job, {begun.frames.end, job.shapeOf(Layer::Result)[0]}, progress, [&](Range frames) {
    begun.add(wholeReport(partFor(job, Layer::Result, frames), {progress.stop}));
  });
  return begun;
}

FilterReport Engine::filterReportAt(const Job& job, Index frame, const Progress& progress) {
  if (!comesApart(job, Layer::Result)) return filterReport(job, progress);
  FilterReport report =
      wholeReport(partFor(withPeaksFound(job, progress), Layer::Result, {frame, frame + 1}), progress);
  report.frames = {frame, frame + 1};
  return report;
}

Report Engine::measureByFrames(const Method& method, const MethodInputs& inputs, const Progress& progress) {
  const Job& job = *inputs.job;
  const Range frames = job.transform().region[0];
  const auto measureSome = [=, this, job = job](Range some, const Progress& own) {
    Region region = job.transform().region;
    region[0] = {0, some.length()};
    auto transform = job.recipe().findOr<TransformStep>();
    transform.precision = precisionWith(job, *inputs.other());
    MethodInputs part = inputs;
    part.job.emplace(framesOf(job.data(), {frames.begin + some.begin, frames.begin + some.end}),
                     Recipe(job.recipe()).add(transform).add(RegionStep{region}));
    return measureWhole(method, part, own);
  };
  Report report = measureSome({0, 1}, progress);
  Shape shape = report.image.shape();
  shape[0] = frames.length();
  const Index step = std::max<Index>(1, bytesAtOnce() / 2 / report.image.bytes());
  Array image = madeByFrames(shape, report.image.type(), step,
                             [=](Range some, const Progress& own) { return measureSome(some, own).image; });
  image.describeLike(report.image);
  report.image = image;
  for (Report::Value& value : report.values) {
    if (value.key == "shape") value.data = shape;
  }
  return report;
}

}  // namespace fscope
