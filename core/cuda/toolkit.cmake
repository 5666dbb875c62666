# Looks for a CUDA toolkit that works. Sets `nvcc` to its command, `cuda_include` and `cuda_libraries`; or else
# `why_no_cuda`. CMake's own CUDA language is not used: it loses the reason why a toolkit fails, and links with
# the libraries of nvcc's host compiler.
function(fscope_find_toolkit)
  # scripts/setup puts a toolkit in the build folder only where the system's does not suit.
  find_program(program nvcc NO_CACHE
    HINTS ${PROJECT_BINARY_DIR}/cuda-toolkit
    PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
  foreach(named $ENV{CUDACXX} ${CMAKE_CUDA_COMPILER})
    find_program(found_${named} ${named} NO_CACHE)
    set(program ${found_${named}})
  endforeach()
  if(NOT program)
    set(why_no_cuda "no CUDA toolkit was found")
    return(PROPAGATE why_no_cuda)
  endif()

  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version ERROR_QUIET)
  string(REGEX MATCH "release ([0-9.]+)" version "${version}")
  if(NOT CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12)
    set(why_no_cuda "${program} is not of CUDA 12 or later")
    return(PROPAGATE why_no_cuda)
  endif()

  file(REAL_PATH ${program} folder)
  cmake_path(GET folder PARENT_PATH folder)
  # A toolkit from conda brings a host compiler that suits it.
  file(GLOB host_compilers ${folder}/*-conda-linux-gnu-g++)
  list(APPEND host_compilers $ENV{CUDAHOSTCXX})
  list(POP_BACK host_compilers host_compiler)
  set(nvcc ${program} -std=c++20)
  if(host_compiler)
    list(APPEND nvcc -ccbin ${host_compiler})
  endif()

  set(probe ${CMAKE_CURRENT_BINARY_DIR}/probe.cu)
  file(WRITE ${probe} "#include <cmath>\n#include <complex>\n__global__ void probe(float* x) { *x = std::sin(*x); }")
  execute_process(COMMAND ${nvcc} -c ${probe} -o ${probe}.o
    RESULT_VARIABLE failed OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
  if(failed)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" complaint "${complaint}\nerror ${failed}")
    set(why_no_cuda "${program} cannot compile here: ${complaint}")
    return(PROPAGATE why_no_cuda)
  endif()

  file(GLOB roots ${folder}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux ${folder}/../targets/sbsa-linux)
  list(APPEND roots ${folder}/..)
  find_path(cuda_include cufft.h HINTS ${roots} PATH_SUFFIXES include NO_CACHE)
  find_library(cufft cufft HINTS ${roots} PATH_SUFFIXES lib64 lib NO_CACHE)
  find_library(cudart cudart HINTS ${roots} PATH_SUFFIXES lib64 lib NO_CACHE)
  if(NOT cuda_include OR NOT cufft OR NOT cudart)
    set(why_no_cuda "the toolkit of ${program} lacks the development files of cuFFT or the CUDA runtime")
    return(PROPAGATE why_no_cuda)
  endif()
  set(cuda_libraries ${cufft} ${cudart})
  return(PROPAGATE nvcc cuda_include cuda_libraries)
endfunction()

# Sets `generations` to nvcc's options for the cards of FSCOPE_CUDA_CARDS, or for all that it knows. Code for a
# generation's first card runs on its later ones, and is assembled from one PTX for all, which is far quicker than
# compiling for each. That PTX stays in, and the driver assembles it for any other card from Volta on.
function(fscope_list_generations)
  list(GET nvcc 0 program)
  execute_process(COMMAND ${program} --list-gpu-code OUTPUT_VARIABLE cards)
  string(REGEX MATCHALL "[0-9]+" cards "${cards}")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(REMOVE_ITEM cards 110)  # Only ever on a chip with ARM cores.
  endif()
  list(TRANSFORM FSCOPE_CUDA_CARDS REPLACE "\\.?[0-9]$" "" OUTPUT_VARIABLE wanted)
  list(SORT cards COMPARE NATURAL)
  foreach(card ${cards})
    math(EXPR generation "${card} / 10")
    if(generation EQUAL last_generation)
      continue()
    endif()
    set(last_generation ${generation})
    # Volta needs a PTX of its own; see FSCOPE_IN_PLACE.
    if(NOT ptx OR (ptx LESS 70 AND card GREATER_EQUAL 70))
      set(ptx ${card})
    endif()
    if(NOT wanted OR generation IN_LIST wanted)
      list(APPEND generations -gencode=arch=compute_${ptx},code=sm_${card})
    endif()
  endforeach()
  list(APPEND generations -gencode=arch=compute_${ptx},code=compute_${ptx} -Wno-deprecated-gpu-targets)
  return(PROPAGATE generations)
endfunction()
