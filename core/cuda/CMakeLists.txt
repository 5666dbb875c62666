if(NOT FSCOPE_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(FSCOPE_NVCC nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
  if(FSCOPE_NVCC)
    set(ENV{CUDACXX} ${FSCOPE_NVCC})
  endif()
endif()
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  # Or CMake 3.25 fails at marking nvToolsExt as deprecated, which newer toolkits no longer have.
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 12 QUIET GLOBAL)
endif()
if(NOT CMAKE_CUDA_COMPILER OR NOT TARGET CUDA::cufft)
  message(STATUS "No working CUDA toolkit, 12 or later, with cuFFT: building for the CPU only")
  unset(CMAKE_CUDA_COMPILER CACHE)  # Look again next time.
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  # One PTX, for the oldest cards that the toolkit knows, is assembled for each generation, which is far
  # quicker than compiling for each. The driver assembles it for newer cards.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  set(generations -gencode=arch=compute_75,code=[compute_75,sm_75,sm_80,sm_90])
  if(CUDAToolkit_VERSION_MAJOR LESS 13)
    set(generations -gencode=arch=compute_70,code=[compute_70,sm_70,sm_80,sm_90])
  endif()
endif()
enable_language(CUDA)
# CMake 3.25.1 does not know that nvcc has C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
endif()

fscope_add_module(cuda
  cuda_backend.cpp cuda_check.cpp cuda_provider.cpp cufft_plan.cpp driver_monitor.cpp kernels_double.cu
  kernels_single.cu staged_copy.cpp ../backend/fft_layout.cpp)
set_target_properties(cuda PROPERTIES
  CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Shared INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(cuda PRIVATE CUDA::cufft CUDA::cudart ${CMAKE_DL_LIBS})
# A host-only call in a kernel is a mere warning, and the kernel then comes out empty.
target_compile_options(cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;--expt-relaxed-constexpr;${generations}>")
