pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)

add_library(fscope_backend STATIC
  cpu_backend.cpp cpu_fft.cpp cpu_kernels_double.cpp cpu_kernels_single.cpp cuda_loader.cpp fft_layout.cpp
  fftw_line.cpp)
target_link_libraries(fscope_backend PUBLIC fscope_data PRIVATE PkgConfig::FFTW)
if(NOT FSCOPE_SANITIZE)
  # Without errno and traps, square roots and selections vectorise. Results stay IEEE.
  target_compile_options(fscope_backend PRIVATE -O3 -fno-math-errno -fno-trapping-math)
endif()
