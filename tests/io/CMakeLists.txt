set(CMAKE_UNITY_BUILD ON)

if(FSCOPE_SANITIZE MATCHES "fuzzer")
  add_executable(fscope-fuzzer fuzz/fuzzer.cpp fuzz/parsers.cpp)
  target_link_libraries(fscope-fuzzer PRIVATE fscope_io fscope_recipe)
  target_link_options(fscope-fuzzer PRIVATE -fsanitize=fuzzer)
endif()

add_executable(fscope-damage fuzz/damage.cpp fuzz/parsers.cpp)
target_link_libraries(fscope-damage PRIVATE fscope_io fscope_recipe)
add_dependencies(fscope-damage fscope_modules)

add_executable(fscope-describe describe.cpp)
target_link_libraries(fscope-describe PRIVATE fscope_io)
add_dependencies(fscope-describe fscope_modules)

# A locale with a decimal comma, which the machine need not have installed.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-15 ${locales}/de_DE OUTPUT_QUIET ERROR_QUIET)
endif()

fscope_add_tests(io_tests SOURCES axes_test.cpp io_test.cpp LIBRARIES fscope_io)
target_compile_definitions(io_tests PRIVATE
  FSCOPE_SPECTRA_DIR="${PROJECT_SOURCE_DIR}/tests/fixtures/spectra" FSCOPE_LOCALE_DIR="${locales}")

fscope_add_python_tests(io)
