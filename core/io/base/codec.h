#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/io.h"

// What a format implements. Errors leave out the file's name, which readFile and writeFile put in front.
namespace fscope::io {

struct Source {
  std::filesystem::path path;
  const ReadOptions& options;
  Progress progress;
  /// The files of a folder that is read as one DICOM series.
  std::vector<std::filesystem::path> members;
  /// For an isolated codec that has answered with Decoded::run: the samples that are wanted now, and the type
  /// that it named. It returns only them, in any shape.
  std::optional<Range> part;
  SampleType partType = SampleType::UInt8;
};

struct Target {
  std::filesystem::path path;  ///< An empty temporary file, or folder.
  std::string extension;       ///< Of the final name, in lower case, such as ".nii.gz".
  Progress progress;
  /// Begins a second file, of the same name with another extension, which appears when the first does.
  /// Returns its empty temporary file and its final name.
  std::function<std::pair<std::filesystem::path, std::string>(std::string_view extension)> companion;
};

using Notices = std::vector<std::string>;

/// Colour and grey may be followed by alpha.
enum class ChannelKind { Plain, Grey, Rgb, Bgr };

/// An array as its file stores it. The steps that all formats share make a LoadedFile of it.
struct Decoded {
  /// In C order. May include a channel axis and any number of axes of length 1.
  Shape shape;
  SampleType type = SampleType::UInt8;
  /// One entry for each axis of `shape`, or none.
  Calibration calibration;
  /// As many samples as `shape` has, in a shape that means nothing; see allocate().
  Array samples;

  /// In place of `samples`: where they lie in the file, uncompressed.
  struct Location {
    Index offset = 0;
    bool bigEndian = false;
    /// Integers lie there with their top bit inverted, which is how FITS stores the other signedness.
    bool topBitInverted = false;
  };
  std::optional<Location> location;
  /// From an isolated codec, in place of `samples`: they can be asked for in runs of so many.
  Index run = 0;
  /// Where each run is a file of a folder. Those of a part are then its Source::members.
  std::vector<std::filesystem::path> runFiles;
  /// The codec gets to a run only through all before it.
  bool runsComeInOrder = false;

  /// The stored axes in the order that the user gets. Empty keeps the order.
  std::vector<int> axisOrder;
  int channelAxis = -1;
  ChannelKind channelKind = ChannelKind::Plain;
  /// Set by a reader that has applied ReadOptions::channel itself, through chooseChannel().
  std::vector<std::string> channelNames;
  bool keepUnitAxes = false;
  /// The JSON of base/record.h, in a file that we wrote.
  std::string record;
  Notices notices;
  /// Its axes are the first of `shape`, or none. Their scales and which are squeezed are filled in later.
  Placement placement;
  /// See base/metadata.h.
  Metadata metadata;
  /// If not 0, the rows from this one on are an SEM's data bar.
  Index dataBarRow = 0;
  std::string columns;  ///< As LoadedFile::columns.
};

struct Codec {
  Decoded (*read)(const Source&) = nullptr;
  /// Gets only arrays that the format's entry in format_table.cpp accepts.
  Notices (*write)(const Target&, const Array&) = nullptr;
};

/// The position of the array that ReadOptions::dataset names, or of the only one.
/// Throws ChoiceNeeded, which lists them, for no choice among several or for an unknown name.
std::size_t chooseDataset(const std::vector<ChoiceNeeded::Option>& datasets, const std::string& wanted);

/// "128x128 uint16"
std::string describeArray(const Shape& shape, SampleType type);

}  // namespace fscope::io
