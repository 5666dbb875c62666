#include "core/io/isolated/dicom_source.h"

#include "core/io/base/input_stream.h"

namespace fscope::io {

WatchedFile::WatchedFile(const std::filesystem::path& path) : path_(path), size_(InputFile(path).size()) {
  open(path, std::ios::in | std::ios::binary);
}

void WatchedFile::check(bool worked) const {
  if (missing_ > 0) failCutShort(size_ + missing_, size_);
  if (!worked) fail("the DICOM file is cut short, damaged or of an unsupported kind");
}

// A deflated file is read in blocks, through a filter that hides its end. So it is inflated here once more.
void WatchedFile::check(bool worked, const gdcm::File& parsed) {
  if (parsed.GetHeader().GetDataSetTransferSyntax() == gdcm::TransferSyntax::DeflatedExplicitVRLittleEndian) {
    const InputFile file(path_);
    constexpr Index metaBegin = 144;
    InputStream packed(file, {}, metaBegin + numberAt<std::uint32_t>(file.peek(0, metaBegin), metaBegin - 4));
    packed.startInflating(true);
    packed.finish();
    missing_ = 0;
  }
  check(worked);
}

// A short read of a tag is how GDCM finds the end of a whole file.
std::streamsize WatchedFile::xsgetn(char* into, std::streamsize count) {
  const std::streamsize got = std::filebuf::xsgetn(into, count);
  if (count > 4 || got > 0) missing_ = std::max<Index>(missing_, count - got);
  return got;
}

// GDCM starts again when a file turns out to name the wrong encoding. What it asked for until then is void.
WatchedFile::pos_type WatchedFile::seekoff(off_type offset, std::ios::seekdir origin,
                                           std::ios::openmode mode) {
  constexpr off_type preambleBytes = 132;
  if (origin == std::ios::beg && offset <= preambleBytes) missing_ = 0;
  return std::filebuf::seekoff(offset, origin, mode);
}

}  // namespace fscope::io
