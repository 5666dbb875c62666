find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fscope ${sources})
target_link_libraries(fscope PRIVATE fscope_batch CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(fscope PRIVATE -O0)  # It only reads flags and prints.
set_target_properties(fscope PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(fscope fscope_modules)
install(TARGETS fscope)
