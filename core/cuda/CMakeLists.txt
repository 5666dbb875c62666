include(toolkit.cmake)
set(module_folder ${PROJECT_BINARY_DIR}/${FSCOPE_MODULE_DIR})
if(FSCOPE_CUDA)
  fscope_find_toolkit()
else()
  set(why_no_cuda "FSCOPE_CUDA was switched off")
endif()

# The programs give this file's text as the reason why there is no GPU. scripts/build writes it too.
install(FILES ${module_folder}/cuda.txt DESTINATION ${FSCOPE_MODULE_DIR} OPTIONAL)
if(why_no_cuda)
  message(STATUS "Building for the CPU only: ${why_no_cuda}")
  file(WRITE ${module_folder}/cuda.txt "${why_no_cuda}")
  file(REMOVE ${module_folder}/cuda.so ${PROJECT_BINARY_DIR}/nvcc-path)
  add_custom_target(cuda)
  return()
endif()
file(REMOVE ${module_folder}/cuda.txt)
list(GET nvcc 0 program)
file(WRITE ${PROJECT_BINARY_DIR}/nvcc-path ${program})  # For scripts/setup.

fscope_list_generations()
# A host-only call in a kernel is a mere warning, and the kernel then comes out empty.
set(warnings --diag-error=20011,20014 $<$<BOOL:${FSCOPE_WARNINGS_AS_ERRORS}>:--Werror=all-warnings>)
# Each source costs nvcc a second or two. Where no tests are built nobody is editing, so families share them.
set(families_in_unit 6)
if(BUILD_TESTING)
  set(families_in_unit 1)
endif()
fscope_kernel_units(units core/cuda/warp_loop.cuh .cu ${families_in_unit})
foreach(unit ${units})
  cmake_path(GET unit FILENAME name)
  add_custom_command(OUTPUT ${unit}.o DEPENDS ${unit} DEPFILE ${unit}.d COMMENT "Building CUDA kernels ${name}"
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${nvcc} ${generations} ${warnings} --expt-relaxed-constexpr
            -Xcompiler=-fPIC -Xfatbin=-compress-all -I${PROJECT_SOURCE_DIR} -MD -MT ${unit}.o -MF ${unit}.d
            -c ${unit} -o ${unit}.o
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR} VERBATIM COMMAND_EXPAND_LISTS)
  list(APPEND kernel_objects ${unit}.o)
endforeach()

add_library(fscope_cuda_libraries INTERFACE)
target_include_directories(fscope_cuda_libraries SYSTEM INTERFACE ${cuda_include})
target_link_libraries(fscope_cuda_libraries INTERFACE ${cuda_libraries})

# Loaded on first use, by fscope::loadModuleSymbol. The programs do not depend on it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda MODULE ${sources} ../backend/fft_layout.cpp ${kernel_objects})
set_target_properties(cuda PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${module_folder}
  INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(cuda PRIVATE fscope_data fscope_cuda_libraries ${CMAKE_DL_LIBS})
target_link_options(cuda PRIVATE LINKER:--no-undefined)
install(TARGETS cuda LIBRARY DESTINATION ${FSCOPE_MODULE_DIR} OPTIONAL)
