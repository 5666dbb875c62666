#include <map>
#include <numeric>

#include "core/io/base/channels.h"
#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"
#include "core/io/tiff/tiff_description.h"
#include "core/io/tiff/tiff_microscopes.h"
#include "core/io/tiff/tiff_pages.h"

namespace fscope::io {
namespace {

/// What the first directory says of the whole file.
struct TiffNotes {
  std::string description;
  TiffResolution resolution;
  /// Of the last axes, from tags other than the description.
  Calibration microscopeScales;
  Calibration resolutionScales;
  std::optional<TiffStack> lsm;
};

TiffNotes readTiffNotes(const TiffHandle& handle) {
  constexpr std::uint32_t lsmTag = 34412;
  const TiffResolution resolution{handle.field<float>(TIFFTAG_XRESOLUTION),
                                  handle.field<float>(TIFFTAG_YRESOLUTION)};
  const int unit = handle.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
  return {handle.text(TIFFTAG_IMAGEDESCRIPTION), resolution, microscopeScales(handle),
          resolutionScales(resolution, unit == RESUNIT_CENTIMETER ? "cm"
                                       : unit == RESUNIT_INCH     ? "inch"
                                                                  : ""),
          lsmStack(handle.privateBytes(lsmTag))};
}

/// One stack for each layout. Thumbnails and pyramid levels are left out, whether marked or just small.
std::vector<TiffStack> stacksByLayout(const std::vector<TiffPage>& pages, Notices& notices, bool keepSmall) {
  const bool allReduced = std::ranges::all_of(pages, &TiffPage::reduced);
  std::vector<TiffStack> stacks;
  std::map<TiffLayout, std::size_t> positions;
  for (Index index = 0; index < std::ssize(pages); ++index) {
    if (pages[index].reduced && !allReduced) continue;
    const auto [entry, isNew] = positions.emplace(pages[index].layout, stacks.size());
    if (isNew) stacks.emplace_back();
    TiffStack& stack = stacks[entry->second];
    stack.pages.push_back(index);
    stack.slices = std::ssize(stack.pages);
  }
  const auto area = [&](const TiffStack& stack) {
    return pages[stack.pages[0]].layout.width * pages[stack.pages[0]].layout.height;
  };
  const TiffStack largest = std::ranges::max(stacks, {}, area);
  const auto isPreview = [&](const TiffStack& stack) {
    return 3 * area(stack) < area(largest) && (stack.slices == 1 || stack.slices == largest.slices);
  };
  if (keepSmall || stacks.size() == 1 || std::ranges::count_if(stacks, isPreview) + 1 < std::ssize(stacks)) {
    return stacks;
  }
  notices.emplace_back("Smaller pages were left out as previews; --dataset 0, 1 and so on picks a size.");
  return {largest};
}

TiffStack chooseStack(const std::vector<TiffStack>& stacks, const std::vector<TiffPage>& pages,
                      const std::string& wanted) {
  std::vector<ChoiceNeeded::Option> options;
  for (const TiffStack& stack : stacks) {
    const TiffLayout& layout = pages[stack.pages[0]].layout;
    Shape shape{stack.frames, stack.slices, layout.height, layout.width};
    shape.erase(std::remove(shape.begin(), shape.begin() + 2, 1), shape.begin() + 2);
    options.push_back(
        {std::to_string(options.size()),
         std::string(trim(fmt::format("{} {}-bit {}", formatShape(shape), layout.bits, stack.name)))});
  }
  return stacks[chooseDataset(options, wanted)];
}

/// The stack that an LSM, ImageJ or tifffile description makes of `found`, or nothing if there is none.
std::optional<TiffStack> describedStack(const TiffNotes& notes, const TiffLayout& layout, Index found) {
  if (notes.lsm) return notes.lsm;
  if (notes.description.starts_with("ImageJ=")) return imageJStack(notes.description, notes.resolution);
  Shape shape = tifffileShape(notes.description);
  Calibration marks = tifffileMarks(notes.description, shape);
  std::erase(shape, 1);
  const Index pageSamples = layout.width * layout.height * layout.samples;
  Index trailing = 1;
  for (; !shape.empty() && trailing < pageSamples; shape.pop_back()) trailing *= shape.back();
  if (trailing != pageSamples || shape.empty() || shape.size() > 2) return std::nullopt;
  if (elementCount(shape) != found && !contains(notes.description, "\"truncated\": true"))
    return std::nullopt;
  TiffStack stack{.frames = shape.size() == 2 ? shape[0] : 1, .slices = shape.back()};
  marks.resize(shape.size());
  std::ranges::copy_backward(marks, stack.calibration.begin() + 2);
  return stack;
}

/// Past 4 GB ImageJ writes one directory, and the other planes follow the first with none of their own.
void addImpliedPages(std::vector<TiffPage>& pages, Index count, const InputFile& file) {
  const TiffPage first = pages.front();
  const Index bytes = first.layout.pageBytes();
  if (count > maxEntries) fail("it claims {} planes, beyond the limit of {}", count, maxEntries);
  file.require(*first.plainOffset, std::min(count, file.size() / bytes + 1) * bytes);
  pages.resize(count, first);
  for (Index index = 0; index < count; ++index) pages[index].plainOffset = *first.plainOffset + index * bytes;
}

TiffStack findStack(const Source& source, const InputFile& file, const TiffNotes& notes,
                    std::vector<TiffPage>& pages, Notices& notices) {
  const std::string& wanted = source.options.dataset;
  std::vector<TiffStack> ome = omeStacks(notes.description, std::ssize(pages), pages[0].layout.samples);
  const Calibration omeCalibration = ome.empty() ? Calibration() : ome[0].calibration;
  const bool isTimeSeries = !ome.empty() && ome[0].frames > 1 && ome[0].slices == 1;
  std::erase_if(ome, [](const TiffStack& stack) { return stack.pages.empty(); });
  if (!ome.empty()) return chooseStack(ome, pages, wanted);

  TiffStack stack = chooseStack(stacksByLayout(pages, notices, !wanted.empty()), pages, wanted);
  if (!omeCalibration.empty()) {
    notices.emplace_back(
        "Its OME description covers planes that are not in this file; the pages that are "
        "here were read in their order.");
    std::copy_n(omeCalibration.begin() + 2, 2, stack.calibration.begin() + 2);
    if (isTimeSeries) stack.calibration[1].kind = AxisKind::Frames;
    return stack;
  }
  auto described = describedStack(notes, pages[0].layout, stack.slices);
  if (!described || stack.pages[0] != 0) return stack;
  const Index planes = described->frames * described->slices * described->channels;
  const bool dataFollowDirectory = pages[0].plainOffset && *pages[0].plainOffset > pages[0].directory;
  if (pages.size() == 1 && planes > 1 && pages[0].plainOffset &&
      (dataFollowDirectory ||
       (pages[0].directory - *pages[0].plainOffset) / planes >= pages[0].layout.pageBytes())) {
    addImpliedPages(pages, planes, file);
    stack.pages.resize(planes);
    std::iota(stack.pages.begin(), stack.pages.end(), 0);
  }
  if (planes == std::ssize(stack.pages)) {
    described->pages = inPlaneOrder(stack.pages, *described);
    return *described;
  }
  if (planes > 1) {
    notices.push_back(
        fmt::format("Its description speaks of {} images, but it has {}, which were read as a stack.", planes,
                    stack.slices));
  }
  std::copy_n(described->calibration.begin() + 1, 3, stack.calibration.begin() + 1);
  if (described->frames > 1 && described->slices == 1) stack.calibration[1] = described->calibration[0];
  return stack;
}

void addDescription(Metadata& metadata, const std::string& description, const TiffStack& stack) {
  if (description.starts_with("ImageJ=")) {
    addMetadataLines(metadata, description.substr(0, description.find(fmt::format("\n{}=", recordKey))));
  } else if (stack.metadata.empty()) {
    addMetadata(metadata, "ImageDescription", description);
  }
  for (const auto& [key, value] : stack.metadata) addMetadata(metadata, key, value);
}

ChannelKind channelKindOf(const TiffHandle& handle, const TiffPage& page) {
  if (page.layout.converted || page.photometric == PHOTOMETRIC_RGB || page.photometric == PHOTOMETRIC_YCBCR) {
    return ChannelKind::Rgb;
  }
  std::uint16_t count = 0;
  const std::uint16_t* meanings = nullptr;
  TIFFGetField(handle.get(), TIFFTAG_EXTRASAMPLES, &count, &meanings);
  const bool hasAlpha = page.layout.samples == 2 && count == 1 && meanings[0] != EXTRASAMPLE_UNSPECIFIED;
  return hasAlpha ? ChannelKind::Grey : ChannelKind::Plain;
}

}  // namespace

bool isTiff(std::string_view head) {
  using namespace std::string_view_literals;
  return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                             [&](std::string_view mark) { return head.starts_with(mark); });
}

Decoded readTiff(const Source& source) {
  const InputFile file(source.path);
  if (!isTiff(file.peek(0, 4))) fail("it is not a TIFF file: its first bytes are wrong");
  TiffHandle handle(file);
  const TiffNotes notes = readTiffNotes(handle);
  Decoded decoded{.metadata = tiffMetadata(handle)};
  nameDisguisedTiff(handle, source.options, decoded.notices);
  std::vector<TiffPage> pages = listTiffPages(handle, file, source.progress);
  TiffStack stack = findStack(source, file, notes, pages, decoded.notices);
  addDescription(decoded.metadata, notes.description, stack);
  const TiffPage first = pages[stack.pages[0]];
  const TiffLayout& layout = first.layout;
  if (layout.reversedBytes)
    decoded.notices.emplace_back(
        "Its tags are those that ImageMagick writes, so its 24-bit samples were read in that program's byte "
        "order.");

  // Of channels on pages of their own only one is read. Colour pages keep theirs, as an axis.
  const bool picksPages = stack.channels > 1 && layout.samples == 1;
  const Index channel =
      picksPages ? *chooseChannel(decoded, stack.channels, ChannelKind::Plain, source.options.channel) : 0;
  std::vector<TiffPage> chosen;
  for (Index plane = channel; plane < std::ssize(stack.pages); plane += picksPages ? stack.channels : 1) {
    chosen.push_back(pages[stack.pages[plane]]);
    if (chosen.back().layout != layout)
      fail("the file is damaged: the planes of its stack differ in size or type");
  }

  Calibration& scales = stack.calibration;
  const Calibration& other = notes.microscopeScales.empty() ? notes.resolutionScales : notes.microscopeScales;
  if (!scales.back().spacing && stack.pages[0] == 0) {
    const auto last = std::span(scales).last(other.size());
    std::ranges::transform(other, last, last.begin(), [](const AxisScale& scale, const AxisScale& marked) {
      return withKind(scale, marked.kind);
    });
  }
  decoded.type = layout.type();
  decoded.shape = {stack.frames, stack.slices, picksPages ? 1 : stack.channels, layout.height, layout.width};
  decoded.calibration = {scales[0], scales[1], {}, scales[2], scales[3]};
  decoded.channelAxis = layout.separatePlanes ? 3 : 5;
  decoded.shape.insert(decoded.shape.begin() + decoded.channelAxis, layout.samples);
  decoded.calibration.insert(decoded.calibration.begin() + decoded.channelAxis, AxisScale{});
  requireExpansion(checkedCount(decoded) / 8 * layout.bits, file.size(), maxCompressionRatio);
  handle.select(first.directory);
  // A confocal microscope calls its detectors' channels RGB.
  decoded.channelKind = notes.lsm ? ChannelKind::Plain : channelKindOf(handle, first);
  supplySamples(decoded, supplyOfPages(file, chosen, TIFFIsByteSwapped(handle.get()) != 0), source.progress);
  decoded.dataBarRow = findDataBar(handle, decoded, layout.height, layout.width);

  // To ImageJ, LSM and OME a palette is a way to show measured values, and not their meaning.
  const bool isImageJ = notes.description.starts_with("ImageJ=");
  if (first.photometric == PHOTOMETRIC_PALETTE && decoded.type == SampleType::UInt8 && layout.samples == 1 &&
      !isImageJ && !notes.lsm && !contains(notes.description, "<OME") && !picksPages) {
    applyTiffPalette(handle, layout.bits, decoded);
  }
  if (isImageJ) {
    decoded.record = valueOfKey(notes.description, recordKey);
    // ImageJ stores signed 16-bit data, such as CT, as unsigned with a straight line for calibration.
    const auto intercept = parseNumber(valueOfKey(notes.description, "c0"));
    const auto slope = parseNumber(valueOfKey(notes.description, "c1"));
    if (valueOfKey(notes.description, "cf") == "0" && slope && intercept && isInteger(decoded.type)) {
      rescale(decoded, *slope, *intercept);
    }
  }
  return decoded;
}

}  // namespace fscope::io
