file(GLOB families CONFIGURE_DEPENDS *.h)
set(FSCOPE_KERNEL_FAMILIES ${families} PARENT_SCOPE)

# Writes one source for each family, which compiles its kernels into the loops of the header `loops`.
function(fscope_kernel_units result loops extension)
  foreach(family ${FSCOPE_KERNEL_FAMILIES})
    cmake_path(GET family STEM name)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/kernels/${name}${extension})
    file(CONFIGURE OUTPUT ${unit} CONTENT "#include \"${loops}\"\n#include \"core/kernels/${name}.h\"\n")
    list(APPEND units ${unit})
  endforeach()
  set(${result} ${units} PARENT_SCOPE)
endfunction()
