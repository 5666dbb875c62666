#pragma once

#include <hdf5.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/io/base/codec.h"

namespace fscope::io {

/// Owns any HDF5 identifier. A negative one, as a failed call returns, stands for none.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id) : id_(id) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Hdf5Handle() {
    if (valid()) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  bool valid() const { return id_ >= 0; }

  /// The object at that path, or none. Links into other files are not followed.
  Hdf5Handle open(const std::string& path) const;

  /// The group that holds that object.
  Hdf5Handle openParent(const std::string& path) const { return open(path.substr(0, path.rfind('/') + 1)); }

  bool has(const char* attribute) const { return valid() && H5Aexists(id_, attribute) > 0; }

  /// A string attribute, or an empty text.
  std::string text(const char* attribute) const;

  /// The values of a small numeric attribute.
  std::vector<double> numbers(const char* attribute) const;

  /// Of a dataset. Empty for a scalar.
  Shape shape() const;

  /// The first `count` values along the first axis of a dataset, or fewer if it is shorter.
  template <class T>
  std::vector<T> firstColumn(hid_t type, Index count) const {
    const Shape lengths = shape();
    std::vector<T> values(lengths.empty() ? 0 : std::clamp<Index>(lengths[0], 0, count));
    return readFirstColumn(type, static_cast<void*>(values.data()), values.size()) ? values
                                                                                   : std::vector<T>();
  }

  /// Of a dataset that holds one string of variable length, or an empty text.
  std::string storedText() const;

  /// The names of an object's attributes, and of what a group holds, as far as metadata can take them.
  std::vector<std::string> attributes() const;
  std::vector<std::string> members() const;

 private:
  bool readFirstColumn(hid_t type, void* into, hsize_t count) const;

  hid_t id_;
};

/// Throws, with the library's innermost reason, if the result of a call is negative.
hid_t checkHdf5(hid_t result);

/// Call before any other use of the library.
void prepareHdf5();

}  // namespace fscope::io
