add_library(fscope_data STATIC
  array.cpp calibration.cpp conventions.cpp gather.cpp host_memory.cpp module.cpp orientation.cpp
  placement.cpp shape.cpp statistics.cpp text.cpp thread_pool.cpp units.cpp)
target_include_directories(fscope_data PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(fscope_data
  PUBLIC FSCOPE_VERSION="${PROJECT_VERSION}" PRIVATE FSCOPE_MODULE_DIR="${FSCOPE_MODULE_DIR}")
target_link_libraries(fscope_data PUBLIC fmt::fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(array.cpp gather.cpp statistics.cpp PROPERTIES COMPILE_OPTIONS -O3)
