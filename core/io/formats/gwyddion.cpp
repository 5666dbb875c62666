#include <algorithm>

#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/formats/formats.h"

// A .gwy file is one object. An object is its type's name, its size, and components that each have a name and
// a letter for their type; a capital stands for an array.
namespace fscope::io {
namespace {

struct GwyItem {
  std::string name;
  double number = 0;  ///< Of an array, its length.
  std::string text;   ///< Of an object, its type.
  Index offset = 0;   ///< Of an array of doubles.
  std::vector<GwyItem> members;

  /// An empty one if there is none of that name.
  const GwyItem& operator[](std::string_view wanted) const {
    static const GwyItem none;
    const auto found = std::ranges::find(members, wanted, &GwyItem::name);
    return found != members.end() ? *found : none;
  }
};

class GwyParser {
 public:
  explicit GwyParser(InputStream& stream) : stream_(stream) {}

  void readObject(GwyItem& object, int depth) {
    if (depth > maxNesting) fail("its objects are nested beyond the limit of {}", maxNesting);
    object.text = readString();
    const Index bytes = stream_.number<std::uint32_t>(false), end = stream_.position() + bytes;
    stream_.require(bytes);
    while (stream_.position() < end) {
      object.members.push_back({readString()});
      readValue(object.members.back(), stream_.read(1)[0], depth);
    }
    if (stream_.position() > end) fail("the file is damaged: an object runs beyond its size");
  }

 private:
  std::string readString() {
    std::string text;
    for (char letter = 0; (letter = stream_.read(1)[0]) != '\0'; text += letter) {
      if (std::ssize(text) > maxHeaderBytes) fail("a text in it is beyond the limit of 1 MiB");
    }
    return text;
  }

  void readValue(GwyItem& item, char type, int depth) {
    if (++items_ > maxEntries / 16) fail("it has more than {} items", maxEntries / 16);
    switch (type) {
      case 'b':
      case 'c': return stream_.skip(1);
      case 'q': return stream_.skip(8);
      case 'i': item.number = stream_.number<std::int32_t>(false); return;
      case 'd': item.number = stream_.number<double>(false); return;
      case 's': item.text = readString(); return;
      case 'o': return readObject(item, depth + 1);
      default: break;
    }
    const Index count = stream_.number<std::uint32_t>(false);
    item.number = static_cast<double>(count);
    item.offset = type == 'D' ? stream_.position() : 0;
    if (type == 'C' || type == 'I' || type == 'Q' || type == 'D')
      return stream_.skip(count * (type == 'C' ? 1 : type == 'I' ? 4 : 8));
    if (type != 'S' && type != 'O') fail("the file is damaged: an item has an unknown type");
    for (Index index = 0; index < count; ++index) {
      GwyItem unused;
      readValue(unused, type == 'S' ? 's' : 'o', depth);
    }
  }

  InputStream& stream_;
  Index items_ = 0;
};

/// Of an image or a volume.
Decoded describeGwyData(const GwyItem& field) {
  const bool isVolume = field.text == "GwyBrick";
  Decoded decoded{.type = SampleType::Float64, .location = {{field["data"].offset}}};
  for (const char axis : std::string_view(isVolume ? "zyx" : "yx")) {
    const double length = field[fmt::format("{}res", axis)].number;
    if (!(length >= 1 && length <= maxAxisLength)) fail("the file is damaged: a channel has no size");
    const std::string& unit =
        field[isVolume ? fmt::format("si_unit_{}", axis) : "si_unit_xy"]["unitstr"].text;
    decoded.shape.push_back(static_cast<Index>(length));
    decoded.calibration.push_back(inHandyUnit(
        makeScale(field[fmt::format("{}real", axis)].number / length, unit == "m^-1" ? "1/m" : unit)));
  }
  if (field["data"].offset == 0 || field["data"].number != static_cast<double>(checkedCount(decoded)))
    fail("the file is damaged: a channel's values do not fill its size");
  decoded.placement.axes.resize(decoded.shape.size());
  decoded.placement.valueUnit = printable(field[isVolume ? "si_unit_w" : "si_unit_z"]["unitstr"].text);
  return decoded;
}

}  // namespace

bool isGwyddion(std::string_view head) { return head.starts_with("GWYP") || head.starts_with("GWYO"); }

Decoded readGwyddion(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  const std::string mark = stream.read(4);
  if (mark == "GWYO") fail("it is in Gwyddion's first format; save it again with Gwyddion 2");
  if (mark != "GWYP") fail("it is not a Gwyddion file: its first bytes are wrong");
  GwyItem container;
  GwyParser(stream).readObject(container, 0);

  std::vector<const GwyItem*> fields;
  for (const GwyItem& item : container.members) {
    if (item.text == "GwyBrick" || (item.text == "GwyDataField" && item.name.ends_with("/data")))
      fields.push_back(&item);
  }
  if (fields.size() > 1000) fail("it has more than 1000 channels");
  std::ranges::sort(fields, naturalLess, &GwyItem::name);
  const auto titleOf = [&](const GwyItem* field) { return container[field->name + "/title"].text; };
  std::vector<std::string> titles(fields.size());
  std::ranges::transform(fields, titles.begin(), titleOf);
  std::vector<ChoiceNeeded::Option> channels;
  for (const GwyItem* field : fields) {
    const std::string& title = titles[channels.size()];
    const bool isOwn =
        !title.empty() && std::ranges::count(titles, title) == 1 && field->name != source.options.dataset;
    channels.push_back({isOwn ? title : field->name,
                        std::string(trim(describeArray(describeGwyData(*field).shape, SampleType::Float64) +
                                         (isOwn ? "" : " " + printable(title))))});
  }
  const GwyItem& field = *fields[chooseDataset(channels, source.options.dataset)];
  Decoded decoded = describeGwyData(field);
  addMetadata(decoded.metadata, "title", titleOf(&field));
  const std::string group =
      field.text == "GwyBrick" ? field.name : field.name.substr(0, field.name.rfind('/'));
  for (const GwyItem& entry : container[group + "/meta"].members)
    addMetadata(decoded.metadata, entry.name, entry.text);
  return decoded;
}

}  // namespace fscope::io
