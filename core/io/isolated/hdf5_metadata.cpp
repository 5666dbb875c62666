#include "core/io/isolated/hdf5_metadata.h"

#include "core/io/base/bytes.h"
#include "core/io/base/metadata.h"
#include "core/io/base/record.h"
#include "core/io/isolated/hdf5_velox.h"

namespace fscope::io {
namespace {

void addAttributes(Metadata& metadata, const Hdf5Handle& object, const std::string& path) {
  for (const std::string& name : object.attributes()) {
    if (name == recordKey || isFull(metadata)) continue;
    try {
      const std::string text = object.text(name.c_str());
      addMetadata(metadata, path + name, text.empty() ? joined(object.numbers(name.c_str()), " ") : text);
    } catch (const Error&) {
      addMetadata(metadata, path + name, "(cannot be read)");
    }
  }
}

/// Links may run in a circle, so the walk is bounded in depth and in the groups that it visits.
void addAttributeTree(Metadata& metadata, const Hdf5Handle& group, const std::string& path, int depth,
                      int& visitsLeft) {
  addAttributes(metadata, group, path);
  if (depth == 0) return;
  for (const std::string& name : group.members()) {
    if (--visitsLeft > 0)
      addAttributeTree(metadata, group.open(name), path + name + ".", depth - 1, visitsLeft);
  }
}

}  // namespace

Metadata hdf5Metadata(const Hdf5Handle& file, const std::string& path) {
  const Hdf5Handle group = file.openParent(path);
  if (isVeloxImage(path)) return veloxMetadata(group);
  Metadata metadata;
  addAttributes(metadata, file.open(path), "");
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
    addAttributes(metadata, file.open(path.substr(0, slash + 1)), path.substr(0, slash + 1));
  const Hdf5Handle hyperSpy = group.open("metadata");
  int visitsLeft = 500;
  addAttributeTree(metadata, hyperSpy, "metadata.", 6, visitsLeft);
  for (const char* microscope : {"Acquisition_instrument/TEM", "Acquisition_instrument/SEM"}) {
    const std::vector<double> kilovolts = hyperSpy.open(microscope).numbers("beam_energy");
    if (kilovolts.empty()) continue;
    addElectronOptics(metadata, kilovolts[0]);
    break;
  }
  return metadata;
}

}  // namespace fscope::io
