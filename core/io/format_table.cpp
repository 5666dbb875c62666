#include "core/io/format_table.h"

#include "core/data/text.h"
#include "core/io/base/foreign.h"
#include "core/io/base/input_stream.h"
#include "core/io/formats/formats.h"
#include "core/io/zarr/zarr.h"

namespace fscope::io {
namespace {

using namespace std::string_view_literals;

constexpr Index headBytes = 4096;
constexpr std::string_view pictureProgram = "fscope-picture";

/// The mark may follow a user block of 512 bytes or a larger power of two.
bool isHdf5(std::string_view head) {
  return std::ranges::any_of(std::array{0, 512, 1024, 2048},
                             [&](int position) { return hasAt(head, position, "\x89HDF\r\n\x1a\n"); });
}

bool isBmp(std::string_view head) {
  return head.size() >= 18 && head.starts_with("BM") && numberAt<std::uint32_t>(head, 14) >= 12 &&
         numberAt<std::uint32_t>(head, 14) <= 124;
}

/// Without the preamble, a file starts with an early element of group 2 or 8.
bool isDicom(std::string_view head) {
  if (hasAt(head, 128, "DICM")) return true;
  if (head.size() < 132) return false;
  const bool bigEndian = head[0] == 0;
  const int group = numberAt<std::uint16_t>(head, 0, bigEndian);
  return (group == 2 || group == 8) && numberAt<std::uint16_t>(head, 2, bigEndian) <= 0x20 &&
         contains(head, "1.2.840.10008.");
}

/// A ZIP archive whose first member is an .npy file.
bool isNpz(std::string_view head) {
  constexpr std::size_t nameAt = 30;
  return head.starts_with("PK\3\4") && head.size() > nameAt &&
         head.substr(nameAt, numberAt<std::uint16_t>(head, 26)).ends_with(".npy");
}

bool isSound(std::string_view head) {
  return head.starts_with("fLaC") ||
         (hasAt(head, 8, "WAVE") && (head.starts_with("RIF") || head.starts_with("RF64")));
}

// DICOM comes first, since its preamble may hold a TIFF header. MATLAB 7.3 is also HDF5.
constexpr Format formatTable[] = {
    {.name = "DICOM", .extensions = ".dcm .dicom .ima", .recognises = isDicom, .program = "fscope-dicom"},
    {.name = "NumPy",
     .extensions = ".npy",
     .writtenExtensions = ".npy",
     .recognises = isNpy,
     .readsGzip = true,
     .codec = {readNpy, writeNpy},
     .valuesOnly = true},
    {.name = "TIFF",
     .extensions = ".tif .tiff .btf .tf8 .lsm",
     .writtenExtensions = ".tif .tiff",
     .recognises = isTiff,
     .codec = {readTiff, writeTiff}},
    {.name = "PNG",
     .extensions = ".png",
     .writtenExtensions = ".png",
     .recognises = [](std::string_view head) { return head.starts_with("\x89PNG\r\n\x1a\n"); },
     .program = pictureProgram,
     .maxRank = 2,
     .holds = [](SampleType type) { return type == SampleType::UInt8 || type == SampleType::UInt16; }},
    {.name = "JPEG",
     .extensions = ".jpg .jpeg",
     .recognises = [](std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
     .program = pictureProgram},
    {.name = "JPEG 2000",
     .extensions = ".jp2",
     .recognises = [](std::string_view head) { return head.starts_with("\0\0\0\x0cjP  "sv); },
     .program = pictureProgram},
    {.name = "WebP",
     .extensions = ".webp",
     .recognises = [](std::string_view head) { return head.starts_with("RIFF") && hasAt(head, 8, "WEBP"); },
     .program = pictureProgram},
    {.name = "BMP", .extensions = ".bmp", .recognises = isBmp, .program = pictureProgram},
    {.name = "MATLAB",
     .extensions = ".mat",
     .writtenExtensions = ".mat",
     .recognises =
         [](std::string_view head) {
           return hasAt(head, 124, "\0\1IM"sv) || hasAt(head, 124, "\1\0MI"sv) ||
                  hasAt(head, 124, "\0\2IM"sv);
         },
     .program = "fscope-matlab",
     .valuesOnly = true},
    {.name = "HDF5",
     .extensions = ".h5 .hdf5 .hdf .hspy .emd .nxs",
     .writtenExtensions = ".h5 .hdf5",
     .recognises = isHdf5,
     .program = "fscope-hdf5"},
    {.name = "FITS",
     .extensions = ".fits .fit .fts .fz .fits.gz",
     .writtenExtensions = ".fits .fit .fts",
     .recognises = [](std::string_view head) { return head.starts_with("SIMPLE  ="); },
     .readsGzip = true,
     .program = "fscope-fits",
     .holds = [](SampleType type) { return !isComplex(type); }},
    {.name = "NRRD", .extensions = ".nrrd .nhdr", .recognises = isNrrd, .codec = {readNrrd}},
    {.name = "MRC",
     .extensions = ".mrc .mrcs .map .ccp4 .rec .st .ali .mrc.gz .map.gz .ccp4.gz",
     .writtenExtensions = ".mrc .mrcs .map .ccp4 .mrc.gz .map.gz .ccp4.gz",
     .recognises = isMrc,
     .hasUnmarkedHeader = isOldMrc,
     .readsGzip = true,
     .codec = {readMrc, writeMrc},
     .holds = mrcHolds},
    {.name = "NIfTI",
     .extensions = ".nii .nii.gz .hdr .hdr.gz .img .img.gz",
     .writtenExtensions = ".nii .nii.gz",
     .recognises = isNifti,
     .hasUnmarkedHeader = isAnalyzeOrPair,
     .readsGzip = true,
     .codec = {readNifti, writeNifti}},
    {.name = "DigitalMicrograph", .extensions = ".dm3 .dm4", .recognises = isDm, .codec = {readDm}},
    {.name = "PGM", .extensions = ".pgm .ppm .pbm .pnm", .recognises = isNetpbm, .codec = {readNetpbm}},
    {.name = "MetaImage",
     .extensions = ".mha .mhd",
     .writtenExtensions = ".mha .mhd",
     .recognises = isMetaImage,
     .codec = {readMetaImage, writeMetaImage},
     .holds = [](SampleType type) { return !isComplex(type); }},
    {.name = "TIA", .extensions = ".ser .emi", .recognises = isTia, .codec = {readTia}},
    {.name = "Gwyddion", .extensions = ".gwy", .recognises = isGwyddion, .codec = {readGwyddion}},
    {.name = "BART",
     .extensions = ".cfl",
     .writtenExtensions = ".cfl",
     .recognises = isBartHeader,
     .hasUnmarkedHeader = [](const std::filesystem::path&, std::string_view) { return true; },
     .codec = {readBart, writeBart},
     .valuesOnly = true},
    {.name = "NumPy archive", .extensions = ".npz", .recognises = isNpz, .program = "fscope-npz"},
    {.name = "Sound", .extensions = ".wav .flac", .recognises = isSound, .program = "fscope-sound"},
    {.name = "Zarr",
     .extensions = ".zarr .ome.zarr",
     .writtenExtensions = ".zarr .ome.zarr",
     .codec = {readZarr, writeZarr},
     .isFolder = true},
    {.name = "Text",
     .extensions = ".txt .csv .tsv",
     .writtenExtensions = ".txt .csv .tsv",
     .hasUnmarkedHeader = [](const std::filesystem::path&,
                             std::string_view head) { return looksLikeText(head); },
     .readsGzip = true,
     .codec = {readText, writeText},
     .maxRank = 2,
     .valuesOnly = true},
    {.name = "Raw",
     .extensions = ".raw .bin",
     .writtenExtensions = ".raw .bin",
     .codec = {readRaw, writeRaw},
     .valuesOnly = true},
};

struct FileHead {
  std::string bytes;
  bool gzipped = false;
};

FileHead readHead(const std::filesystem::path& path) {
  const InputFile file(path);
  if (file.size() == 0) fail("the file is empty");
  InputStream stream(file);
  stream.inflateIfGzip();
  std::string head(headBytes, '\0');
  head.resize(stream.readSome(reinterpret_cast<std::byte*>(head.data()), headBytes));
  return {head, stream.inflating()};
}

}  // namespace

std::span<const Format> allFormats() { return formatTable; }

const Format& formatNamed(std::string_view name) {
  return *std::ranges::find(formatTable, name, &Format::name);
}

std::string extensionOf(const std::filesystem::path& path) {
  const std::string last = lowerCase(path.extension().string());
  const std::string before = lowerCase(path.stem().extension().string());
  return last == ".gz" || (last == ".zarr" && before == ".ome") ? before + last : last;
}

bool listsExtension(std::string_view extensions, std::string_view extension) {
  return std::ranges::count(splitWords(extensions), extension) > 0;
}

const Format* formatByExtension(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  for (const Format& format : formatTable) {
    if (listsExtension(format.extensions, extension)) return &format;
  }
  return nullptr;
}

const Format& identify(const std::filesystem::path& path) {
  const auto [head, gzipped] = readHead(path);
  for (const Format& format : formatTable) {
    if (format.recognises == nullptr || !format.recognises(head)) continue;
    if (gzipped && !format.readsGzip) fail("it is a gzipped {} file; unpack it first", format.name);
    return format;
  }
  if (isPhilipsPar(head)) return formatNamed("Text");
  refuseForeign(head);
  if (const Format* format = formatByExtension(path)) return *format;
  return formatNamed(looksLikeText(head) ? "Text" : "Raw");
}

bool fileHasHeader(const std::filesystem::path& path) {
  const Format& format = identify(path);
  const std::string head = readHead(path).bytes;
  return (format.recognises != nullptr && format.recognises(head)) ||
         (format.hasUnmarkedHeader != nullptr && format.hasUnmarkedHeader(path, head));
}

}  // namespace fscope::io
