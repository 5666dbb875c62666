find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_library(fscope_ui_driver STATIC driver.cpp)
target_link_libraries(fscope_ui_driver PUBLIC fscope_ui PRIVATE Qt6::Test)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
fscope_add_tests(ui_tests SOURCES ${sources} LIBRARIES fscope_ui_driver fscope_test_support)
set_target_properties(ui_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(ui_tests fscope)
target_compile_definitions(ui_tests PRIVATE FSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(window_benchmark window_benchmark.cpp)
target_link_libraries(window_benchmark PRIVATE fscope_ui_driver)
add_dependencies(window_benchmark fscope_modules)

# Their time is spent in the libraries, and optimising them would double the time to compile.
foreach(target fscope_ui_driver window_benchmark)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

add_test(NAME Program.TakesAScreenshotWithoutADisplay
  COMMAND ${CMAKE_COMMAND} -E env --unset=DISPLAY --unset=QT_QPA_PLATFORM
          ${CMAKE_CURRENT_SOURCE_DIR}/check_program.sh $<TARGET_FILE:fourierscope>)
