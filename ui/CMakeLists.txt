find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_path(FSCOPE_QCUSTOMPLOT_INCLUDE qcustomplot.h REQUIRED)
find_library(FSCOPE_QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 REQUIRED)

# A few folders compile as one unit: Qt's headers cost far more than our code does.
add_library(fscope_ui STATIC)
set_target_properties(fscope_ui PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group model-plots-masks-views widgets-dialogs-panels-window)
  string(REPLACE "-" ";" patterns ${group})
  list(TRANSFORM patterns APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(fscope_ui PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_include_directories(fscope_ui SYSTEM PRIVATE ${FSCOPE_QCUSTOMPLOT_INCLUDE})
target_compile_definitions(fscope_ui PRIVATE QCUSTOMPLOT_USE_LIBRARY)
# The loops over pixels are in fscope_shading. Only what runs for every frame is worth a little optimisation.
target_compile_options(fscope_ui PRIVATE -O0)
if(NOT FSCOPE_SANITIZE)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/fscope_ui.dir/Unity/unity_model-plots-masks-views_cxx.cxx
    PROPERTIES COMPILE_OPTIONS "-Og;-Wno-maybe-uninitialized")  # GCC 12 then misjudges std::stop_source.
endif()
target_link_libraries(fscope_ui
  PUBLIC fscope_batch fscope_shading fscope_examples Qt6::Widgets
  PRIVATE Qt6::PrintSupport Qt6::Svg ${FSCOPE_QCUSTOMPLOT_LIBRARY})
