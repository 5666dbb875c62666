find_package(CLI11 REQUIRED)

add_executable(fscope
  arguments.cpp array_commands.cpp commands.cpp console.cpp main.cpp measure_commands.cpp options.cpp parser.cpp
  run_command.cpp size_commands.cpp)
target_link_libraries(fscope PRIVATE fscope_analysis fscope_files CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(fscope PRIVATE FSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(fscope PRIVATE -O1)
set_target_properties(fscope PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
add_dependencies(fscope fscope_modules)
install(TARGETS fscope)
