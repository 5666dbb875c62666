#include "core/io/formats/dm_tags.h"

#include "core/io/base/limits.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/formats/formats.h"

namespace fscope::io {
namespace {

/// The structure is always big-endian; values have the byte order that the header names.
class DmParser {
 public:
  DmParser(const InputFile& file, const Progress& progress) : stream_(file, progress) {
    if (!isDm(file.peek(0, 16))) fail("it is not a DM3 or DM4 file: its first bytes are wrong");
    wide_ = stream_.number<std::int32_t>(true) == 4;
    file.require(wide_ ? 24 : 16, count());
    bigEndian_ = stream_.number<std::int32_t>(true) == 0;
  }

  DmTree parse() {
    DmTree tree{.bigEndian = bigEndian_};
    readGroup(tree.root, 0);
    return tree;
  }

 private:
  enum Code : Index { Letter = 4, Struct = 15, String = 18, List = 20, Group = 20, Value = 21 };

  Index count() {
    const Index value = wide_ ? stream_.number<std::int64_t>(true) : stream_.number<std::uint32_t>(true);
    if (value < 0 || value > 16 * maxElements) fail("the file is damaged: a tag has an impossible length");
    return value;
  }

  static SampleType typeOf(Index code) {
    using enum SampleType;
    constexpr SampleType types[] = {Int16, Int32, UInt16, UInt32, Float32, Float64,
                                    UInt8, Int8,  UInt8,  Int64,  UInt64};
    if (code < 2 || code > 12) fail("the file is damaged: a tag has the unknown type {}", code);
    return types[code - 2];
  }

  /// The size of a value whose type is spelt out from `position` on, which moves past it.
  static Index valueBytes(const std::vector<Index>& codes, std::size_t& position, int depth) {
    const auto next = [&] {
      if (position >= codes.size() || depth > maxNesting)
        fail("the file is damaged: a tag's type is malformed");
      return codes[position++];
    };
    const Index code = next();
    if (code == String) return next();
    if (code == List) {
      Index bytes = valueBytes(codes, position, depth + 1);
      if (__builtin_mul_overflow(bytes, next(), &bytes)) fail("the file is damaged: a tag is too long");
      return bytes;
    }
    if (code != Struct) return sampleBytes(typeOf(code));
    next();  // Names are always empty, but their lengths are there.
    Index bytes = 0;
    for (Index fields = next(); fields > 0; --fields) {
      next();
      bytes += sampleBytes(typeOf(next()));
    }
    return bytes;
  }

  void readValue(DmTag& tag) {
    if (stream_.read(4) != "%%%%") fail("the file is damaged: a tag lacks its mark");
    const Index codeCount = count();
    if (codeCount > maxHeaderBytes / 8) fail("the file is damaged: a tag's type is too long");
    std::vector<Index> codes;
    while (std::ssize(codes) < codeCount) codes.push_back(count());
    std::size_t position = 0;
    tag.bytes = valueBytes(codes, position, 0);
    tag.offset = stream_.position();
    if (codes[0] == List && codes[1] == Letter) tag.kind = DmTag::Kind::Text;
    if (position > 1) return stream_.skip(tag.bytes);
    tag.kind = DmTag::Kind::Number;
    visitSampleType(typeOf(codes[0]), [&]<class T>(T) {
      if constexpr (std::is_same_v<T, float>) {
        tag.number = widenDecimal(stream_.number<T>(bigEndian_));
      } else if constexpr (!isComplexSample<T>) {
        tag.number = static_cast<double>(stream_.number<T>(bigEndian_));
      }
    });
  }

  void readGroup(DmTag& group, int depth) {
    if (depth > maxNesting) fail("its tags are nested beyond the limit of {} levels", maxNesting);
    stream_.skip(2);
    for (Index left = count(); left > 0; --left) {
      if (++tagCount_ > maxEntries) fail("it has more tags than the limit of {}", maxEntries);
      const int kind = stream_.number<std::uint8_t>(true);
      DmTag tag{stream_.read(stream_.number<std::uint16_t>(true))};
      if (wide_) stream_.skip(8);
      if (kind == Group) {
        readGroup(tag, depth + 1);
      } else if (kind == Value) {
        readValue(tag);
      } else {
        fail("the file is damaged: a tag is of the unknown kind {}", kind);
      }
      group.children.push_back(std::move(tag));
    }
  }

  InputStream stream_;
  bool wide_ = false;
  bool bigEndian_ = false;
  Index tagCount_ = 0;
};

}  // namespace

const DmTag& DmTag::operator[](std::string_view childName) const {
  static const DmTag none;
  const auto found = std::ranges::find(children, childName, &DmTag::name);
  return found != children.end() ? *found : none;
}

DmTree readDmTree(const InputFile& file, const Progress& progress) {
  return DmParser(file, progress).parse();
}

}  // namespace fscope::io
