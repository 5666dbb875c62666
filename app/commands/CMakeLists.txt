file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fscope_commands STATIC ${sources})
target_link_libraries(fscope_commands PUBLIC fscope_batch nlohmann_json::nlohmann_json)
target_compile_options(fscope_commands PRIVATE -O0)  # It only reads flags.
set_target_properties(fscope_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
