find_package(CLI11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core)

set(resources ${PROJECT_SOURCE_DIR}/resources)
add_executable(fourierscope main.cpp platform.cpp)
set_target_properties(fourierscope PROPERTIES UNITY_BUILD ON)
target_link_libraries(fourierscope PRIVATE fscope_ui CLI11::CLI11)
target_compile_options(fourierscope PRIVATE -O0)  # Flags only, and CLI11 is slow to optimise.
add_dependencies(fourierscope fscope_modules)
qt_add_resources(fourierscope icon PREFIX / BASE ${resources} FILES ${resources}/fourierscope.png)

install(TARGETS fourierscope RUNTIME DESTINATION bin)
install(FILES ${resources}/fourierscope.desktop DESTINATION share/applications)
install(FILES ${resources}/fourierscope.png DESTINATION share/icons/hicolor/256x256/apps)
install(DIRECTORY ${resources}/recipes DESTINATION share/fourierscope)
