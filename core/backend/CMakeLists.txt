pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)

fscope_kernel_units(kernel_units core/backend/cpu_loop.h .cpp 1)
add_library(fscope_cpu_kernels OBJECT ${kernel_units})
target_include_directories(fscope_cpu_kernels PRIVATE ${PROJECT_SOURCE_DIR})

fscope_add_layer(backend)
target_link_libraries(fscope_backend PUBLIC fscope_data PRIVATE fscope_cpu_kernels PkgConfig::FFTW)

if(FSCOPE_ONLY_AVX2)
  target_compile_definitions(fscope_cpu_kernels PRIVATE FSCOPE_ONLY_AVX2)
endif()
if(NOT FSCOPE_SANITIZE)
  foreach(target fscope_backend fscope_cpu_kernels)
    # Without errno and traps, square roots and selections vectorise. Results stay IEEE.
    target_compile_options(${target} PRIVATE -O3 -fno-math-errno -fno-trapping-math)
  endforeach()
  # On the kernels' large functions these passes take a third of the time to compile, and gain nothing measurable.
  target_compile_options(fscope_cpu_kernels PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:--param=vect-epilogues-nomask=0;-fno-schedule-insns2;-fno-gcse;-fno-gcse-after-reload>")
endif()
# Its wide vectors pass only between functions that are inlined. It takes long, so it is a unit of its own.
set_source_files_properties(lane_pass.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi SKIP_UNITY_BUILD_INCLUSION ON)
