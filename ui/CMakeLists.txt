find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport)
find_path(FSCOPE_QCUSTOMPLOT_INCLUDE qcustomplot.h REQUIRED)
find_library(FSCOPE_QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 REQUIRED)

# Each folder compiles as one unit: Qt's headers cost far more than our code does.
add_library(fscope_ui STATIC)
set_target_properties(fscope_ui PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
function(fscope_ui_folder folder)
  list(TRANSFORM ARGN REPLACE "(.+)" "${folder}/\\1.cpp")
  target_sources(fscope_ui PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${folder})
endfunction()

fscope_ui_folder(model
  archive document file_loader mailbox mask_units paths recovery session settings stored_json tasks wording
  workspace)
fscope_ui_folder(widgets controls histogram icons memory_gauge screen_fit table_view theme value_field)
fscope_ui_folder(plots canvas curve_plot figure picture_plot plane scene_painting)
fscope_ui_folder(views
  automatic_range gestures marks order pane pane_input picture_feed planes readout slice_bar spectrum_map
  view_grid)
fscope_ui_folder(dialogs export_dialog file_prompts prompt reading_dialogs)
fscope_ui_folder(panels
  analysis_panel compare_panel display_panel files_panel memory_panel peaks_panel profile_panel sizes_panel
  step_editor step_fields steps_panel)
fscope_ui_folder(window
  analyse_menu application commands edit_menu file_menu help_menu intake main_window notice_board panels
  reopen_menus status_line tool_bar view_menu welcome_page)

target_include_directories(fscope_ui SYSTEM PRIVATE ${FSCOPE_QCUSTOMPLOT_INCLUDE})
target_compile_definitions(fscope_ui PRIVATE QCUSTOMPLOT_USE_LIBRARY)
# The loops over pixels are in fscope_view, so little optimisation is worth its time here.
if(FSCOPE_SANITIZE)
  target_compile_options(fscope_ui PRIVATE -O0)
else()
  target_compile_options(fscope_ui PRIVATE -O1)
endif()
target_link_libraries(fscope_ui
  PUBLIC fscope_view fscope_analysis fscope_files fscope_engine fscope_recipe fscope_io Qt6::Widgets
  PRIVATE Qt6::PrintSupport ${FSCOPE_QCUSTOMPLOT_LIBRARY})
