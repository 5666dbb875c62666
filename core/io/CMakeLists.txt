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
foreach(part Common DICT DSED MSFF)
  find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
endforeach()
pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET cfitsio)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
pkg_check_modules(MATIO REQUIRED IMPORTED_TARGET matio)
pkg_check_modules(BLOSC REQUIRED IMPORTED_TARGET blosc)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

# These files are small beside the headers that they share, so compiling several as one halves the time.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Of our record the isolated codecs need only the key, so its JSON compiles beside that of Zarr, and not again.
file(GLOB record_sources CONFIGURE_DEPENDS base/record*.cpp)

# What the built-in formats and the isolated ones share.
file(GLOB base_sources CONFIGURE_DEPENDS base/*.cpp)
list(REMOVE_ITEM base_sources ${record_sources})
add_library(fscope_io_base STATIC ${base_sources})
target_compile_definitions(fscope_io_base PRIVATE ZLIB_CONST)
target_link_libraries(fscope_io_base PUBLIC fscope_data PRIVATE ZLIB::ZLIB)
set_source_files_properties(base/samples.cpp PROPERTIES COMPILE_OPTIONS -O3)

file(GLOB built_in_sources CONFIGURE_DEPENDS *.cpp formats/*.cpp tiff/*.cpp zarr/*.cpp)
add_library(fscope_io STATIC ${built_in_sources} ${record_sources})
target_compile_options(fscope_io PRIVATE -O1)  # The loops over samples are in fscope_io_base, or in libraries.
target_include_directories(fscope_io SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(fscope_io PUBLIC fscope_io_base PRIVATE TIFF::TIFF EXPAT::EXPAT ${NIFTI_LIBRARY}
  PkgConfig::BLOSC PkgConfig::ZSTD ZLIB::ZLIB nlohmann_json::nlohmann_json)

add_library(fscope_codec_program OBJECT isolated/program.cpp)
target_link_libraries(fscope_codec_program PUBLIC fscope_io_base)

# A codec that runs in a process of its own; see isolation.h. It is built and installed with the modules.
function(fscope_add_codec name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;INCLUDES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${FSCOPE_MODULE_DIR})
  target_include_directories(${name} SYSTEM PRIVATE ${ARG_INCLUDES})
  target_link_libraries(${name} PRIVATE fscope_codec_program ${ARG_LIBRARIES})
  target_compile_options(${name} PRIVATE -O1)  # Its library does the decoding.
  add_dependencies(fscope_modules ${name})
  install(TARGETS ${name} RUNTIME DESTINATION ${FSCOPE_MODULE_DIR})
endfunction()

add_library(fscope_hdf5_reader STATIC
  isolated/hdf5_calibration.cpp isolated/hdf5_element.cpp isolated/hdf5_handle.cpp isolated/hdf5_lzf.cpp
  isolated/hdf5_metadata.cpp isolated/hdf5_reader.cpp isolated/hdf5_velox.cpp)
target_link_libraries(fscope_hdf5_reader PUBLIC fscope_io_base PkgConfig::HDF5 PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(fscope_hdf5_reader PRIVATE -O1)

fscope_add_codec(fscope-picture SOURCES isolated/picture.cpp INCLUDES ${OPENCV_INCLUDE_DIR}
  LIBRARIES ${OPENCV_imgcodecs_LIBRARY} ${OPENCV_core_LIBRARY})
fscope_add_codec(fscope-dicom
  SOURCES isolated/dicom.cpp isolated/dicom_file.cpp isolated/dicom_padding.cpp isolated/dicom_pixels.cpp
    isolated/dicom_source.cpp isolated/dicom_spacing.cpp isolated/dicom_stack.cpp isolated/dicom_tags.cpp
  INCLUDES ${GDCM_INCLUDE_DIR}
  LIBRARIES ${GDCM_MSFF_LIBRARY} ${GDCM_DICT_LIBRARY} ${GDCM_DSED_LIBRARY} ${GDCM_Common_LIBRARY})
fscope_add_codec(fscope-fits
  SOURCES isolated/fits.cpp isolated/fits_cards.cpp isolated/fits_coordinates.cpp isolated/fits_header.cpp
  LIBRARIES PkgConfig::CFITSIO)
fscope_add_codec(fscope-npz SOURCES isolated/npz.cpp LIBRARIES PkgConfig::LIBZIP)
fscope_add_codec(fscope-sound SOURCES isolated/sound.cpp LIBRARIES PkgConfig::SNDFILE)
fscope_add_codec(fscope-hdf5 SOURCES isolated/hdf5.cpp LIBRARIES fscope_hdf5_reader)
fscope_add_codec(fscope-matlab SOURCES isolated/matlab.cpp LIBRARIES fscope_hdf5_reader PkgConfig::MATIO)
