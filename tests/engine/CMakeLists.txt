fscope_add_tests(engine_tests
  SOURCES ../support/reference.cpp comparison_test.cpp filter_test.cpp measurement_test.cpp memory_test.cpp picture_test.cpp
    preparation_test.cpp recipe_test.cpp transform_test.cpp worker_test.cpp
  LIBRARIES fscope_analysis fscope_test_support)
target_compile_definitions(engine_tests PRIVATE FSCOPE_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
set_target_properties(engine_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The tests' own code compiles far sooner unoptimised; the naive transforms would run far later.
target_compile_options(engine_tests PRIVATE -O0)
set_source_files_properties(../support/reference.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
