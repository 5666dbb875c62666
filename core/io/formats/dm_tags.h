#pragma once

#include <string>
#include <vector>

#include "core/io/base/input_file.h"

namespace fscope::io {

/// A node of a DigitalMicrograph file's tree: a group, a number, or the place of an array in the file.
struct DmTag {
  std::string name;
  std::vector<DmTag> children;
  enum class Kind { Other, Number, Text };
  Kind kind = Kind::Other;
  double number = 0;
  Index offset = 0;
  Index bytes = 0;

  /// The child of that name, or an empty tag.
  const DmTag& operator[](std::string_view childName) const;
};

struct DmTree {
  DmTag root;
  bool bigEndian = false;
};

DmTree readDmTree(const InputFile& file, const Progress& progress);

}  // namespace fscope::io
