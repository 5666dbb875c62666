cmake_minimum_required(VERSION 3.25)
project(FourierScope VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Fourier and cosine analysis of images, frame stacks and volumes")

option(FSCOPE_CUDA "Build the CUDA module when a toolkit is found" ON)
set(FSCOPE_CUDA_CARDS "" CACHE STRING "Compute capabilities to assemble for, such as 8.6, or none; by default all")
option(FSCOPE_ONLY_AVX2 "Leave out the kernels for x86 processors without AVX2" OFF)
option(FSCOPE_WINDOW "Build the window, which needs Qt" ON)
option(FSCOPE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)
set(FSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${FSCOPE_WARNINGS_AS_ERRORS})

# Programs find their modules at ../lib/fourierscope, in the build folder and once installed.
set(FSCOPE_MODULE_DIR lib/fourierscope)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
# Both shorten the build by about a tenth: nothing here is interposed, and GCC collects its garbage far too often.
add_compile_options(-fno-semantic-interposition "$<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>")
add_link_options(LINKER:--as-needed)
if(FSCOPE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${FSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FSCOPE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The library fscope_NAME, of all sources under core/NAME and the folders after WITH, so that a new file needs no line
# here. They are small beside the headers that they share, and compile as one unit.
function(fscope_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "WITH;USES")
  set(patterns ${ARG_WITH} ${name})
  list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/core/\\1/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(fscope_${name} STATIC ${sources})
  target_link_libraries(fscope_${name} PUBLIC ${ARG_USES})
  set_target_properties(fscope_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# The helper programs that the two programs need beside them.
add_custom_target(fscope_modules)

add_subdirectory(core)
if(FSCOPE_WINDOW)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
if(NOT SKBUILD)
  add_subdirectory(resources/packaging)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
