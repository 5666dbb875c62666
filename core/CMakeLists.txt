# The layers, from the bottom. scripts/check-includes holds their includes to this order.
add_subdirectory(data)
add_subdirectory(io)
add_subdirectory(kernels)
add_subdirectory(backend)
add_subdirectory(cuda)
fscope_add_layer(schedule WITH device USES fscope_backend)
fscope_add_layer(recipe WITH parameters report transform steps USES fscope_io nlohmann_json::nlohmann_json)
fscope_add_layer(pipeline USES fscope_recipe fscope_schedule)
pkg_check_modules(CMINPACK REQUIRED IMPORTED_TARGET cminpack)
fscope_add_layer(methods USES fscope_pipeline PkgConfig::CMINPACK)
fscope_add_layer(batch WITH engine USES fscope_methods)

# Debian ships OpenCV's CMake package only with all of its modules, so look for the two that are used.
find_path(FSCOPE_IMGPROC_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(FSCOPE_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
find_library(FSCOPE_OPENCV_CORE_LIBRARY opencv_core REQUIRED)
add_library(fscope_imgproc INTERFACE)
target_include_directories(fscope_imgproc SYSTEM INTERFACE ${FSCOPE_IMGPROC_INCLUDE})
target_link_libraries(fscope_imgproc INTERFACE ${FSCOPE_IMGPROC_LIBRARY} ${FSCOPE_OPENCV_CORE_LIBRARY})
fscope_add_layer(shading USES fscope_pipeline fscope_imgproc)
target_compile_options(fscope_shading PRIVATE -O3 -fno-math-errno -fno-trapping-math)
fscope_add_layer(examples USES fscope_data fscope_imgproc)

# These only steer the work, and optimising them further would cost the build more than it gains.
foreach(layer schedule pipeline batch)
  target_compile_options(fscope_${layer} PRIVATE -O1)
endforeach()
target_compile_options(fscope_recipe PRIVATE -Og)
