add_executable(engine_benchmark engine_benchmark.cpp)
target_link_libraries(engine_benchmark PRIVATE fscope_batch fscope_examples fscope_io nlohmann_json::nlohmann_json)
target_compile_options(engine_benchmark PRIVATE -O1)
add_dependencies(engine_benchmark fscope_modules)

if(TARGET fscope_cuda_libraries)
  add_executable(bare_cufft bare_cufft.cpp ${PROJECT_SOURCE_DIR}/core/cuda/cuda_check.cpp)
  target_link_libraries(bare_cufft PRIVATE fscope_data fscope_cuda_libraries)
endif()
