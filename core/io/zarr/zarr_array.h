#pragma once

#include <nlohmann/json.hpp>

#include "core/io/base/numpy.h"

namespace fscope::io {

/// An array or a group, in either version. What is wrong in its JSON may throw as the library does.
struct ZarrNode {
  /// Nothing if the folder is neither.
  static std::optional<ZarrNode> at(const std::filesystem::path& folder);

  std::filesystem::path file;  ///< That of the description.
  nlohmann::json description;
  nlohmann::json attributes;
  bool isArray = false;
};

/// How an array's samples are stored.
struct ZarrArray {
  enum class Codec { Blosc, Deflate, Zstandard, Checksum };

  /// A file that holds many chunks, and an index of them.
  struct Shard {
    Shape chunks;  ///< How many along each axis.
    bool indexIsLast = true;
    bool indexHasChecksum = false;
  };

  /// Throws for what is damaged, unknown or beyond the limits.
  explicit ZarrArray(const ZarrNode& node);

  SampleType type() const { return stored.isHalf ? SampleType::Float32 : stored.type; }

  /// That of a chunk or its shard, within the folder.
  std::string fileOf(const Shape& chunk) const;

  std::filesystem::path folder;
  Shape shape;
  Shape chunkShape;
  std::vector<int> storedOrder;  ///< Of a chunk's axes, slowest first.
  NumpyType stored;
  /// What a chunk that was never written holds. Without one, none may be missing.
  std::optional<std::complex<double>> fill;
  std::vector<Codec> codecs;  ///< In the order of writing.
  std::optional<Shard> shard;
  std::string keyPrefix;
  std::string keySeparator;
};

/// Copies a box of the array, in C order and in its type(), reading only the chunks that it touches.
void readZarrBox(const ZarrArray& array, const std::vector<Range>& box, std::byte* into,
                 const Progress& progress);

/// How many chunks it takes along each axis to cover the shape.
Shape chunkGrid(const Shape& shape, const Shape& chunkShape);

/// The position of entry number `index` in a C-order grid.
Shape gridPosition(Index index, const Shape& grid);

}  // namespace fscope::io
