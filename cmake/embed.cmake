# gpuvet_embed(OUTPUT_VARIABLE FILES...) writes the source behind host/base/embedded.h. A file is named by its path
# under the build folder or, failing that, the source folder. The assembler includes the bytes, since a compiler
# takes seconds for each megabyte of an array.
function(gpuvet_embed output_variable)
  set(index 0)
  foreach(file IN LISTS ARGN)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${file}" generated)
    if(generated)
      file(RELATIVE_PATH name "${PROJECT_BINARY_DIR}" "${file}")
    else()
      file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${file}")
    endif()
    math(EXPR index "${index} + 1")
    string(APPEND contents ".Lname${index}: .asciz \"${name}\"\n.balign 16\n"
                           ".Lstart${index}: .incbin \"${file}\"\n.Lend${index}: .byte 0\n")
    string(APPEND rows ".quad .Lname${index}, .Lstart${index}, .Lend${index} - .Lstart${index}\n")
  endforeach()
  if(WIN32)
    set(constants ".rdata,\"dr\"")
  else()
    set(constants .rodata)
  endif()
  set(assembly ".section ${constants}\n${contents}.data\n.balign 8\n.globl embedded_files\nembedded_files:\n${rows}.quad 0, 0, 0\n.text")
  string(REPLACE "\"" "\\\"" assembly "${assembly}")
  string(REPLACE "\n" "\\n\"\n\"" assembly "${assembly}")
  set(source "${PROJECT_BINARY_DIR}/embedded.c")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "base/embedded.h"
_Static_assert(sizeof(EmbeddedFile) == 3 * 8, "a row below is an EmbeddedFile");
__asm__("@assembly@");
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${ARGN}")
  set(${output_variable} "${source}" PARENT_SCOPE)
endfunction()
