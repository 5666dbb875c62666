find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
# Debian's CMake packages for OpenCV and GDCM ask for parts that we do not use.
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(part core imgcodecs)
  find_library(OPENCV_${part}_LIBRARY opencv_${part} REQUIRED)
endforeach()
find_path(GDCM_INCLUDE_DIR gdcmImageReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.1 gdcm-3.2 REQUIRED)
foreach(part Common DSED MSFF)
  find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
endforeach()
pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET cfitsio)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5 matio)

# What the built-in formats and the modules share.
add_library(fscope_io_base STATIC
  base/bytes.cpp base/channels.cpp base/codec.cpp base/input_file.cpp base/output_file.cpp base/record.cpp
  base/samples.cpp base/stream.cpp)
target_compile_definitions(fscope_io_base PRIVATE ZLIB_CONST)
target_link_libraries(fscope_io_base PUBLIC fscope_data PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)
set_source_files_properties(base/samples.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_library(fscope_io STATIC
  atomic_file.cpp format_table.cpp isolation.cpp read_file.cpp read_folder.cpp write_file.cpp
  formats/dm.cpp formats/dm_tags.cpp formats/mrc.cpp formats/netpbm.cpp formats/nifti.cpp formats/npy.cpp
  formats/nrrd.cpp formats/raw.cpp formats/text.cpp formats/text_cells.cpp formats/text_writer.cpp
  tiff/ome.cpp tiff/tiff_decoding.cpp tiff/tiff_description.cpp tiff/tiff_handle.cpp tiff/tiff_pages.cpp
  tiff/tiff_reader.cpp tiff/tiff_writer.cpp)
target_include_directories(fscope_io SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(fscope_io PUBLIC fscope_io_base PRIVATE TIFF::TIFF EXPAT::EXPAT ${NIFTI_LIBRARY})

fscope_add_module(fscope_picture modules/picture.cpp)
target_include_directories(fscope_picture SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(fscope_picture PRIVATE fscope_io_base ${OPENCV_imgcodecs_LIBRARY} ${OPENCV_core_LIBRARY})

fscope_add_module(fscope_dicom modules/dicom.cpp modules/dicom_file.cpp)
target_include_directories(fscope_dicom SYSTEM PRIVATE ${GDCM_INCLUDE_DIR})
target_link_libraries(fscope_dicom PRIVATE
  fscope_io_base ${GDCM_MSFF_LIBRARY} ${GDCM_DSED_LIBRARY} ${GDCM_Common_LIBRARY})

fscope_add_module(fscope_fits modules/fits.cpp)
target_link_libraries(fscope_fits PRIVATE fscope_io_base PkgConfig::CFITSIO)

fscope_add_module(fscope_hdf5
  modules/hdf5.cpp modules/hdf5_calibration.cpp modules/hdf5_handle.cpp modules/matlab.cpp)
target_link_libraries(fscope_hdf5 PRIVATE fscope_io_base PkgConfig::HDF5 nlohmann_json::nlohmann_json)
