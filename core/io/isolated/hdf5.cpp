#include "core/io/base/output_file.h"
#include "core/io/base/record.h"
#include "core/io/isolated/hdf5_element.h"
#include "core/io/isolated/hdf5_reader.h"
#include "core/io/isolated/program.h"

namespace fscope::io {
namespace {

hid_t written(hid_t result) {
  if (result < 0) failWriting();
  return result;
}

/// Makes the dataset "data" with its record, and returns the place in the file that awaits its samples.
Index declareHdf5Dataset(hid_t file, const OutgoingArray& array) {
  Hdf5Element element{array.type};
  if (isComplex(array.type)) element.members = {"r", "i"};
  const std::vector<hsize_t> lengths(array.shape.begin(), array.shape.end());
  const Hdf5Handle space(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  // With no time stamp, equal arrays give equal files.
  H5Pset_obj_track_times(creation, false);
  const Hdf5Handle dataset(
      written(H5Dcreate2(file, "data", element.memoryType(), space, H5P_DEFAULT, creation, H5P_DEFAULT)));

  const Hdf5Handle text(H5Tcopy(H5T_C_S1));
  // An attribute holds 64 kB. A text of variable length lies outside it.
  const bool isLong = array.record.size() > 60'000;
  const char* letters = array.record.c_str();
  H5Tset_size(text, isLong ? H5T_VARIABLE : array.record.size() + 1);
  const Hdf5Handle attribute(written(
      H5Acreate2(dataset, recordKey, text, Hdf5Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT)));
  written(H5Awrite(attribute, text, isLong ? static_cast<const void*>(&letters) : letters));
  return written(static_cast<Index>(H5Dget_offset(dataset)));
}

Notices writeHdf5(const std::filesystem::path& path, const OutgoingArray& array) {
  prepareHdf5();
  // The library would truncate the file, after which ext4 makes closing it wait for the disk.
  std::filesystem::remove(path);
  const hid_t file = written(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
  const Index offset = declareHdf5Dataset(file, array);
  written(H5Fclose(file));

  OutputFile output(path);
  output.skip(offset);
  output.reserve(elementCount(array.shape) * sampleBytes(array.type));
  array.forEachPiece([&](std::span<std::byte> piece) {
    output.write({reinterpret_cast<const char*>(piece.data()), piece.size()});
  });
  output.close();
  return {};
}

}  // namespace

const IsolatedCodec programCodec{[](const Source& source) { return readHdf5File(source, false); }, writeHdf5};

}  // namespace fscope::io
