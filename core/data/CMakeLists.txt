fscope_add_layer(data)
target_include_directories(fscope_data PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(fscope_data
  PUBLIC FSCOPE_VERSION="${PROJECT_VERSION}" PRIVATE FSCOPE_MODULE_DIR="${FSCOPE_MODULE_DIR}")
target_link_libraries(fscope_data PUBLIC fmt::fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(array.cpp gather.cpp statistics.cpp PROPERTIES COMPILE_OPTIONS -O3)
