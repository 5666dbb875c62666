add_library(fscope_engine STATIC
  basis_change.cpp demand.cpp dispatcher.cpp engine.cpp extraction.cpp fidelity.cpp filter.cpp geometry.cpp
  gpu_starter.cpp layers.cpp mask_table.cpp memory_budget.cpp passes.cpp plan_cache.cpp pooling.cpp residents.cpp
  schedule.cpp sizes.cpp slab_stream.cpp spectrum.cpp tables.cpp time_estimate.cpp workbench.cpp worker.cpp)
target_link_libraries(fscope_engine PUBLIC fscope_recipe fscope_backend)
set_target_properties(fscope_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
