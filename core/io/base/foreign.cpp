#include "core/io/base/foreign.h"

#include "core/io/base/bytes.h"

namespace fscope::io {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view what;
  std::string_view remedy;
  /// One of these two is set.
  bool (*recognises)(std::string_view head) = nullptr;
  std::optional<Disguised> disguised;
  /// Of a disguised format whose stored array can be read: what is wrong with it, and its dataset.
  std::string_view flaw;
  std::string_view dataset;
};

/// It has no mark, but its headers add up to zero as 16-bit words.
bool isIgorWave(std::string_view head) {
  constexpr std::pair<int, std::size_t> headerBytes[] = {{1, 134}, {2, 142}, {3, 146}, {5, 384}};
  for (const auto& [version, bytes] : headerBytes) {
    for (const bool bigEndian : {false, true}) {
      if (head.size() < bytes || numberAt<std::uint16_t>(head, 0, bigEndian) != version) continue;
      unsigned sum = 0;
      for (std::size_t at = 0; at < bytes; at += 2) sum += numberAt<std::uint16_t>(head, at, bigEndian);
      if (sum % 0x10000 == 0) return true;
    }
  }
  return false;
}

constexpr std::string_view byGwyddion = "open it in Gwyddion and export the channel as text or NRRD";
constexpr std::string_view byBioFormats = "convert it to OME-TIFF with Fiji or Bio-Formats' bfconvert";
constexpr std::string_view byMincTools = "convert it to NIfTI with mnc2nii or nibabel";

constexpr ForeignFormat foreignFormats[] = {
    {.what = "a Park Systems AFM file",
     .remedy = byGwyddion,
     .disguised = Disguised::Park,
     .flaw = "its TIFF picture is only a preview",
     .dataset = "0"},
    {.what = "a JPK AFM file",
     .remedy = byGwyddion,
     .disguised = Disguised::Jpk,
     .flaw = "its TIFF pages are a preview and unscaled channels",
     .dataset = "1"},
    {.what = "a MINC 2 file",
     .remedy = byMincTools,
     .disguised = Disguised::Minc,
     .flaw = "its HDF5 array is unscaled and has no spacing",
     .dataset = "/minc-2.0/image/0/image"},
    {.what = "a Philips PAR header",
     .remedy = "convert it and its REC file to NIfTI with dcm2niix or parrec2nii",
     .disguised = Disguised::PhilipsPar,
     .flaw = "its numbers are a table of the slices' settings",
     .dataset = "0"},
    {.what = "an EER file of electron events",
     .remedy = "render its frames to TIFF with relion_convert_to_tiff, or to MRC with IMOD",
     .disguised = Disguised::Eer},
    {.what = "a DICOM file with high-throughput JPEG 2000 (HTJ2K)",
     .remedy = "decompress it with pydicom and pylibjpeg-openjpeg",
     .disguised = Disguised::HighThroughputJpeg2000},
    {"a MINC 1 file", byMincTools,
     [](std::string_view head) { return head.starts_with("CDF\1") && contains(head, "xspace"); }},
    {"a Bruker Nanoscope file", byGwyddion,
     [](std::string_view head) {
       return hasAt(head, 1, "*") && contains(lowerCase(head.substr(0, 24)), "file list");
     }},
    {"an Igor binary wave, as Asylum's AFMs write", byGwyddion, isIgorWave},
    {"a Zeiss CZI file", byBioFormats, [](std::string_view head) { return head.starts_with("ZISRAWFILE"); }},
    {"a Nikon ND2 file", byBioFormats,
     [](std::string_view head) { return head.starts_with("\xda\xce\xbe\x0a"); }},
    {"a Leica LIF file", byBioFormats,
     [](std::string_view head) {
       return head.starts_with("\x70\0\0\0"sv) && hasAt(head, 8, "*") && hasAt(head, 13, "<");
     }},
    {"packed with bzip2", "unpack it with bunzip2",
     [](std::string_view head) { return head.starts_with("BZh") && hasAt(head, 4, "1AY&SY"); }},
    {"packed with xz", "unpack it with unxz",
     [](std::string_view head) {
       return head.starts_with(
           "\xfd"
           "7zXZ");
     }},
    {"packed with Zstandard", "unpack it with unzstd",
     [](std::string_view head) { return head.starts_with("\x28\xb5\x2f\xfd"); }},
    {"a ZIP archive, as .xlsx is", "unpack it, or export CSV",
     [](std::string_view head) { return head.starts_with("PK\3\4"); }},
};

}  // namespace

void nameDisguised(Disguised format, const ReadOptions& options, Notices& notices) {
  const ForeignFormat& found = *std::ranges::find(foreignFormats, format, &ForeignFormat::disguised);
  if (found.flaw.empty()) fail("it is {}; {}", found.what, found.remedy);
  if (options.dataset.empty()) {
    fail("it is {}, and {}; {}, or read what is stored with --dataset {}", found.what, found.flaw,
         found.remedy, found.dataset);
  }
  notices.push_back(
      fmt::format("This is {}, and {}; for the measured values, {}.", found.what, found.flaw, found.remedy));
}

void refuseForeign(std::string_view head) {
  for (const ForeignFormat& format : foreignFormats) {
    if (format.recognises != nullptr && format.recognises(head))
      fail("it is {}; {}", format.what, format.remedy);
  }
}

bool isPhilipsPar(std::string_view head) { return head.starts_with("# === DATA DESCRIPTION FILE"); }

}  // namespace fscope::io
