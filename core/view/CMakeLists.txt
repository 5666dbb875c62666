# Debian ships OpenCV's CMake package only with all of its modules, so look for the two that are used.
find_path(FSCOPE_IMGPROC_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(FSCOPE_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
find_library(FSCOPE_OPENCV_CORE_LIBRARY opencv_core REQUIRED)

add_library(fscope_view STATIC colour_map.cpp contrast.cpp examples.cpp shading.cpp)
target_include_directories(fscope_view SYSTEM PRIVATE ${FSCOPE_IMGPROC_INCLUDE})
target_link_libraries(fscope_view
  PUBLIC fscope_data PRIVATE ${FSCOPE_IMGPROC_LIBRARY} ${FSCOPE_OPENCV_CORE_LIBRARY})
set_source_files_properties(contrast.cpp shading.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
