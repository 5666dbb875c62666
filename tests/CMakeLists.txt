find_package(GTest REQUIRED)


function(fscope_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0)
  add_dependencies(${name} fscope_modules)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()
include(GoogleTest)

# One test for each file test_TOPIC.py in a folder, which runs `fscope`.
function(fscope_add_python_tests group)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${group}/test_*.py)
  foreach(file ${files})
    string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" topic ${file})
    add_test(NAME ${group}.${topic}
      COMMAND ${FSCOPE_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${group}.${topic} PROPERTIES TIMEOUT 900
      ENVIRONMENT "FSCOPE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fscope;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(io)
fscope_add_python_tests(cli)
fscope_add_python_tests(scripts)
if(NOT FSCOPE_SANITIZE)
  fscope_add_python_tests(python)
endif()
add_subdirectory(benchmarks)
add_subdirectory(ui)
add_subdirectory(desktop)

# The core's tests lie in folders named as its layers are.
set(layers backend report schedule recipe pipeline methods engine batch shading)
list(TRANSFORM layers REPLACE "(.+)" "\\1/*.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${layers})
fscope_add_tests(engine_tests SOURCES support/reference.cpp ${sources} LIBRARIES fscope_test_support fscope_shading)
add_dependencies(engine_tests fscope)
target_compile_definitions(engine_tests PRIVATE FSCOPE_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
set_target_properties(engine_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The tests' own code compiles far sooner unoptimised; the naive transforms would run far later.
set_source_files_properties(support/reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
