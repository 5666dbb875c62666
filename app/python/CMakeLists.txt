# Debian's Python, which also has the tests' independent readers; another may come first on PATH.
find_program(FSCOPE_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)
if(SKBUILD)
  set(FSCOPE_PYTHON ${Python_EXECUTABLE})
endif()
# A sanitizer's library must come first in a process, which under Python it does not.
if(FSCOPE_SANITIZE OR NOT FSCOPE_PYTHON)
  add_custom_target(python)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fscope_python MODULE ${sources})
set_target_properties(fscope_python PROPERTIES PREFIX "" OUTPUT_NAME python UNITY_BUILD ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${FSCOPE_MODULE_DIR})
target_compile_options(fscope_python PRIVATE -O0)  # It only passes calls on.
target_link_libraries(fscope_python PRIVATE fscope_commands)
target_link_options(fscope_python PRIVATE LINKER:--no-undefined
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(fscope_python fscope_modules)
install(TARGETS fscope_python LIBRARY DESTINATION ${FSCOPE_MODULE_DIR})

set(package ${PROJECT_BINARY_DIR}/python/fourierscope)
file(GLOB modules CONFIGURE_DEPENDS fourierscope/*.py fourierscope/py.typed)
add_custom_command(OUTPUT ${package}/commands.py ${package}/commands.pyi
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${package}
  COMMAND ${FSCOPE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_commands.py ${package}
  DEPENDS fscope_python write_commands.py ${modules} COMMENT "Writing the Python package" VERBATIM)
add_custom_target(python ALL DEPENDS ${package}/commands.py)

# A wheel has all else inside the package. Debian's Python looks in a folder with its version under any prefix but /usr.
execute_process(COMMAND ${FSCOPE_PYTHON} -c "import sys; print('%d.%d' % sys.version_info[:2], end='')"
  OUTPUT_VARIABLE python_version)
install(CODE "set(python_folder lib/python${python_version}/dist-packages/fourierscope)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\")
    set(python_folder lib/python3/dist-packages/fourierscope)
  endif()")
install(DIRECTORY ${package}/ DESTINATION $<IF:$<BOOL:${SKBUILD}>,.,\${python_folder}> PATTERN __pycache__ EXCLUDE)
