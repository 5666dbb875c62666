find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fscope ${sources})
target_link_libraries(fscope PRIVATE fscope_commands CLI11::CLI11)
target_compile_options(fscope PRIVATE -O0)  # It only reads flags and prints.
set_target_properties(fscope PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_dependencies(fscope fscope_modules)
install(TARGETS fscope)
