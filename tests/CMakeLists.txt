find_package(GTest REQUIRED)
# Debian's Python, which has the independent readers; another may come first on PATH.
find_program(FSCOPE_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)

function(fscope_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O1)
  add_dependencies(${name} fscope_modules)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(io)
add_subdirectory(engine)
add_subdirectory(ui)
