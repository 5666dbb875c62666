#include "core/io/tiff/tiff_handle.h"

#include <memory>

#include "core/io/base/bytes.h"

namespace fscope::io {
namespace {

std::string tiffMessage(const char* format, va_list arguments) {
  char text[300];
  std::vsnprintf(text, sizeof(text), format, arguments);
  return printable(text, sizeof(text));
}

}  // namespace

TiffHandle::TiffHandle(const InputFile& file) : file_(file) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepError, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepWarning, this);
  // libtiff sizes its tables by the header. No honest one is much larger than the file.
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * file.size() + (Index{256} << 20));
  // "m" keeps the file unmapped, and "c" keeps its strips as they are.
  tiff_ = TIFFClientOpenExt(
      "TIFF", "rmc", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
      [](thandle_t) { return 0; },
      [](thandle_t self) { return static_cast<toff_t>(static_cast<TiffHandle*>(self)->file_.size()); },
      nullptr, nullptr, options.get());
  if (tiff_ == nullptr) check(false);
}

TiffHandle::~TiffHandle() { TIFFClose(tiff_); }

tmsize_t TiffHandle::read(thandle_t self, void* into, tmsize_t bytes) {
  auto& handle = *static_cast<TiffHandle*>(self);
  try {
    handle.file_.read(static_cast<Index>(handle.position_), into, bytes);
  } catch (const Error& error) {
    if (!handle.cutShort_) handle.reason_ = error.what();
    handle.cutShort_ = true;
    return 0;
  }
  handle.position_ += bytes;
  return bytes;
}

toff_t TiffHandle::seek(thandle_t self, toff_t offset, int origin) {
  auto& handle = *static_cast<TiffHandle*>(self);
  if (origin == SEEK_CUR) offset += handle.position_;
  if (origin == SEEK_END) offset += handle.file_.size();
  return handle.position_ = offset;
}

int TiffHandle::keepError(TIFF*, void* self, const char*, const char* format, va_list arguments) {
  auto& handle = *static_cast<TiffHandle*>(self);
  if (handle.reason_.empty()) handle.reason_ = tiffMessage(format, arguments);
  return 1;
}

/// The JPEG and fax decoders only warn when they make up the rest of a strip.
int TiffHandle::keepWarning(TIFF*, void* self, const char*, const char* format, va_list arguments) {
  auto& handle = *static_cast<TiffHandle*>(self);
  const std::string text = tiffMessage(format, arguments);
  if (contains(text, "Premature") || (contains(text, "Corrupt") && !contains(text, "extraneous"))) {
    handle.corrupt_ = true;
    if (handle.reason_.empty()) handle.reason_ = text;
  }
  return 1;
}

void TiffHandle::check(bool worked) {
  if (cutShort_) throw Error(reason_);
  if (!worked || corrupt_) fail("the TIFF is cut short or damaged{}{}", reason_.empty() ? "" : ": ", reason_);
  reason_.clear();
}

void TiffHandle::select(Index directory) {
  if (static_cast<Index>(TIFFCurrentDirOffset(tiff_)) != directory) {
    check(TIFFSetSubDirectory(tiff_, directory) == 1);
  }
}

std::string TiffHandle::privateBytes(std::uint32_t tag) const {
  const TIFFField* info = TIFFFindField(tiff_, tag, TIFF_ANY);
  std::uint32_t count = 0;
  const char* bytes = nullptr;
  if (info == nullptr || TIFFFieldPassCount(info) == 0 || TIFFFieldReadCount(info) != TIFF_VARIABLE2 ||
      TIFFGetField(tiff_, tag, &count, &bytes) != 1 || bytes == nullptr) {
    return {};
  }
  return {bytes, std::size_t{count} * TIFFFieldSetGetSize(info)};
}

std::optional<double> TiffHandle::privateNumber(std::uint32_t tag) const {
  const std::string bytes = privateBytes(tag);
  if (bytes.empty()) return std::nullopt;
  const TIFFDataType type = TIFFFieldDataType(TIFFFindField(tiff_, tag, TIFF_ANY));
  if (type == TIFF_DOUBLE) return numberAt<double>(bytes, 0);
  if (type == TIFF_FLOAT) return numberAt<float>(bytes, 0);
  return std::nullopt;
}

}  // namespace fscope::io
