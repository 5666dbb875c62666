#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/data/array.h"
#include "core/data/axes.h"
#include "core/data/error.h"
#include "core/data/progress.h"

// Reading and writing arrays. Safe to call from several threads. Every error starts with the file's name.
namespace fscope {

/// How to read a file that has no header.
struct RawLayout {
  Shape shape;
  SampleType type = SampleType::UInt8;
  Index offset = 0;
  bool bigEndian = false;
  bool fortranOrder = false;

  bool operator==(const RawLayout&) const = default;
};

struct ReadOptions {
  /// "luma", "red", "green", "blue" or a number from 0.
  std::string channel = "luma";
  /// Which array of a container, or which series of a DICOM folder.
  std::string dataset;
  /// Overrides the calibration of the last axes, as correctSpacing does. Empty keeps the file's.
  Calibration spacing;
  /// Reads the file as raw samples, whatever it holds.
  std::optional<RawLayout> raw;
  /// An axis of either sign, as parseAxes gives it, that is moved first and marked as frames, unless it is
  /// time already. `spacing` applies after the move.
  std::optional<int> frames;
  /// Of a text table: its columns of positions and of values, as "x,y", by name or by number from 0. "auto"
  /// takes a table of just two such columns so, and "matrix" never does. Empty is "matrix" with a notice.
  std::string columns;
  /// The options are another file's, so a spacing with more values than this one has axes is not meant for
  /// it.
  bool areBorrowed = false;

  bool operator==(const ReadOptions&) const = default;
};

/// The file cannot be read until the user says more. The text names the option that does so.
class ChoiceNeeded : public Error {
 public:
  enum class Kind { Dataset, RawLayout };
  struct Option {
    std::string name;         ///< A value for ReadOptions::dataset.
    std::string description;  ///< Such as "128x128 uint16".
  };

  ChoiceNeeded(const std::string& text, Kind kind, std::vector<Option> options = {})
      : Error(text), kind(kind), options(std::move(options)) {}

  Kind kind;
  std::vector<Option> options;
};

/// Names and values, in the order of the file.
using Metadata = std::vector<std::pair<std::string, std::string>>;

struct LoadedFile {
  /// Non-finite values are left as they are; see fillNonFinite. A large one is supplied, where the format
  /// allows.
  Array array;
  std::string format;
  /// The values that ReadOptions::channel can take. Empty for a file with one channel.
  std::vector<std::string> channels;
  /// 8 or 16 if the file stores unsigned integers of that depth, even where luma made them floats; else 0.
  int pictureDepth = 0;
  /// Facts that the user should hear, such as a line that was skipped.
  std::vector<std::string> notices;
  /// The file's tags as valid UTF-8 on one line each, cut to the bounds in base/limits.h. Where the file
  /// gives them, the first are the two keys below, each with a plain number.
  Metadata metadata;
  /// Empty, or one range for every axis: the part that leaves out an SEM's data bar.
  std::vector<Range> dataRegion;
  /// For a text table that can be read in two ways, the ReadOptions::columns that gives this reading again.
  std::string columns;
  /// The file's own, where ReadOptions::spacing has put another in its place.
  Calibration replacedCalibration;
  /// Set by openInput for a supplied array that it has not scanned, and raised once values have been filled.
  std::shared_ptr<std::atomic<bool>> hasFilled;
};

inline constexpr const char* voltageKey = "voltage (kV)";
inline constexpr const char* sphericalAberrationKey = "Cs (mm)";

/// Reads a file, or a folder as a stack. The content decides the format, then the extension.
LoadedFile readFile(const std::filesystem::path& path, const ReadOptions& options = {},
                    const Progress& progress = {});

/// ReadOptions::frames and ::spacing, as readFile applies them last.
void applyReadOptions(LoadedFile& loaded, const ReadOptions& options, const Progress& progress);

/// Whether readFile needs no raw layout for it: it has the mark or a sound header of one of our formats, or
/// is text, or is a folder of such images. False for what cannot be opened.
bool hasHeader(const std::filesystem::path& path);

/// overrideSpacing, which also keeps a saved spectrum's record in step. On a transformed axis a unit of the
/// kind that the axis has, such as 1/nm, sets the frequency step, and any other the spacing of the signal.
void correctSpacing(Array& array, const Calibration& scales);

/// Throws what writeFile would for such an array: an unknown extension, a missing folder, or a format
/// that cannot hold it, naming one that can. Lets a job fail before its work is done.
void checkWritable(const std::filesystem::path& path, const Shape& shape, SampleType type);

/// Writes in the format that the extension names, whole or not at all. PNG takes 2-D uint8 and uint16.
/// Returns notices for the user, such as what the format cannot hold of the array's marks and placement.
std::vector<std::string> writeFile(const std::filesystem::path& path, const Array& array,
                                   const Progress& progress = {});

struct FormatInfo {
  std::string name;
  std::vector<std::string> extensions;  ///< With their dot; the first is the usual one.
  bool writable = false;
};

/// For file dialogs and help texts.
std::vector<FormatInfo> knownFormats();

}  // namespace fscope
