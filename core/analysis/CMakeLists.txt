add_library(fscope_analysis STATIC
  correlation.cpp pair.cpp peak_lattice.cpp peaks.cpp presets.cpp profile.cpp rings.cpp shell_correlation.cpp table.cpp)
target_link_libraries(fscope_analysis PUBLIC fscope_engine)
set_target_properties(fscope_analysis PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
