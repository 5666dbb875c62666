#include <expat.h>

#include <map>
#include <memory>

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/tiff/tiff_description.h"

namespace fscope::io {
namespace {

struct OmeElement {
  std::map<std::string, std::string> attributes;
  /// Of a TiffData: the file that holds its planes, if it names one.
  std::string uuid;

  std::string text(const std::string& name, const std::string& otherwise = "") const {
    const auto found = attributes.find(name);
    return found != attributes.end() ? found->second : otherwise;
  }

  Index count(const std::string& name, Index otherwise) const {
    return std::clamp<Index>(parseInteger(text(name)).value_or(otherwise), 0, maxEntries + 1);
  }

  AxisScale scale(const std::string& name, const std::string& usualUnit) const {
    return makeScale(parseNumber(text(name)).value_or(0), text(name + "Unit", usualUnit));
  }
};

struct OmeImage {
  std::string name;
  OmeElement pixels;
  std::vector<OmeElement> blocks;
  Metadata metadata;
};

/// Expat reads no external entity unless it is asked to, and bounds the growth of internal ones.
struct OmeDocument {
  std::string uuid;
  std::vector<OmeImage> images;
  int depth = 0;
  bool tooDeep = false;
  bool inUuid = false;
  XML_Parser parser = nullptr;

  static void start(void* self, const char* qualifiedName, const char** attributes) {
    auto& document = *static_cast<OmeDocument*>(self);
    if (++document.depth > maxNesting) {
      document.tooDeep = true;
      XML_StopParser(document.parser, XML_FALSE);
    }
    const std::string_view name = split(qualifiedName, ':').back();
    OmeElement element;
    for (; *attributes != nullptr; attributes += 2) element.attributes[attributes[0]] = attributes[1];
    if (name == "OME") document.uuid = element.text("UUID");
    if (name == "Image" && document.depth == 2) document.images.push_back({element.text("Name")});
    if (document.images.empty()) return;
    OmeImage& image = document.images.back();
    if (name == "Pixels" && document.depth == 3) image.pixels = element;
    if (name == "TiffData") image.blocks.push_back(element);
    const bool isDescriptive = name == "Image" || name == "Pixels" || name == "Channel";
    for (const auto& [key, value] : element.attributes) {
      if (isDescriptive) addMetadata(image.metadata, fmt::format("{}.{}", name, key), value);
    }
    document.inUuid = name == "UUID" && !image.blocks.empty();
  }

  static void end(void* self, const char*) {
    auto& document = *static_cast<OmeDocument*>(self);
    --document.depth;
    document.inUuid = false;
  }

  static void characters(void* self, const char* text, int length) {
    auto& document = *static_cast<OmeDocument*>(self);
    if (document.inUuid) document.images.back().blocks.back().uuid.append(text, length);
  }
};

/// The page of each plane, in the order frame, slice, channel. Empty if one is not in this file.
std::vector<Index> omePages(const OmeImage& image, const TiffStack& stack, const std::string& uuid,
                            Index pageCount) {
  if (stack.frames * stack.slices > pageCount) return {};
  const Index planes = stack.frames * stack.slices * stack.channels;
  std::string order = image.pixels.text("DimensionOrder");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT")))
    order = "XYZCT";
  if (planes > pageCount) return {};

  std::map<char, Index> lengths{{'T', stack.frames}, {'Z', stack.slices}, {'C', stack.channels}};
  std::map<char, Index> steps;
  Index step = 1;
  for (const char axis : order.substr(2)) steps[axis] = std::exchange(step, step * lengths[axis]);

  std::vector<Index> pages(planes, -1);
  Index assigned = 0;
  for (const OmeElement& block : image.blocks.empty() ? std::vector<OmeElement>(1) : image.blocks) {
    if (!uuid.empty() && !trim(block.uuid).empty() && trim(block.uuid) != uuid) continue;
    Index plane = 0;
    for (const auto& [axis, axisStep] : steps)
      plane += block.count(std::string("First") + axis, 0) * axisStep;
    Index page = block.count("IFD", 0);
    const Index end =
        std::min(pageCount, page + block.count("PlaneCount", block.text("IFD").empty() ? planes : 1));
    for (; page < end && plane < planes; ++page, ++plane) {
      if (++assigned > planes) return {};
      const auto along = [&](char axis) { return plane / steps[axis] % lengths[axis]; };
      pages[(along('T') * stack.slices + along('Z')) * stack.channels + along('C')] = page;
    }
  }
  return std::ranges::count(pages, -1) == 0 ? pages : std::vector<Index>{};
}

}  // namespace

std::vector<TiffStack> omeStacks(std::string_view xml, Index pageCount, Index samplesPerPixel) {
  if (!contains(xml.substr(0, 4096), "<OME") && !contains(xml.substr(0, 4096), ":OME")) return {};
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate("UTF-8"),
                                                                       XML_ParserFree);
  OmeDocument document{.parser = parser.get()};
  XML_SetUserData(parser.get(), &document);
  XML_SetElementHandler(parser.get(), OmeDocument::start, OmeDocument::end);
  XML_SetCharacterDataHandler(parser.get(), OmeDocument::characters);
  // Some programs write their micro sign in Latin-1.
  const std::string text = printable(trim(xml), std::size_t{1} << 30);
  if (XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE) != XML_STATUS_OK) {
    if (document.tooDeep) fail("its OME description is nested beyond the limit of {} levels", maxNesting);
    // What follows the images, such as a vendor's annotations, need not be well formed.
    if (document.images.empty() || document.images.back().pixels.attributes.empty()) {
      fail("its OME description is damaged: {}", XML_ErrorString(XML_GetErrorCode(parser.get())));
    }
  }
  std::vector<TiffStack> stacks;
  Index mapped = 0;
  for (const OmeImage& image : document.images) {
    const OmeElement& pixels = image.pixels;
    TiffStack stack{std::max<Index>(pixels.count("SizeT", 1), 1),
                    std::max<Index>(pixels.count("SizeZ", 1), 1),
                    std::max<Index>(pixels.count("SizeC", 1) / samplesPerPixel, 1)};
    if (mapped < maxEntries) stack.pages = omePages(image, stack, document.uuid, pageCount);
    mapped += std::ssize(stack.pages);
    stack.calibration = {pixels.scale("TimeIncrement", "s"), pixels.scale("PhysicalSizeZ", "um"),
                         pixels.scale("PhysicalSizeY", "um"), pixels.scale("PhysicalSizeX", "um")};
    markStackAxes(stack);
    stack.name = printable(image.name);
    stack.metadata = image.metadata;
    stacks.push_back(stack);
  }
  return stacks;
}

}  // namespace fscope::io
