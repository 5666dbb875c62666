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

# One test for each topic, from the file test_TOPIC.py, which runs `fscope`.
function(fscope_add_python_tests group)
  foreach(topic ${ARGN})
    add_test(NAME ${group}.${topic}
      COMMAND ${FSCOPE_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(${group}.${topic} PROPERTIES TIMEOUT 900
      ENVIRONMENT "FSCOPE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fscope;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(io)
add_subdirectory(engine)
add_subdirectory(cli)
add_subdirectory(benchmarks)
add_subdirectory(ui)
add_subdirectory(desktop)
