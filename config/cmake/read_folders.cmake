# Reads the table in folders.cmake, for the build, the lint and the fuzzer. ROOT is the source tree.
#
#   FOLDERS          all of them, in the table's order
#   USES_<folder>    the folders that it may include, itself among them
#   LINKS_<folder>   the system's libraries that it adds
#   FILES_<folder>   its sources and headers, relative to ROOT

function(folder path)
  cmake_parse_arguments(PARSE_ARGV 1 line "" "" "USES;LINKS")
  if(line_UNPARSED_ARGUMENTS OR path IN_LIST FOLDERS OR NOT IS_DIRECTORY ${ROOT}/${path})
    message(FATAL_ERROR "${path} must be a folder, and have one line: folder(PATH USES ... LINKS ...)")
  endif()
  set(uses ${path})
  foreach(used ${line_USES})
    if(NOT used IN_LIST FOLDERS)
      message(FATAL_ERROR "${path} uses ${used}, which does not stand above it.")
    endif()
    list(APPEND uses ${USES_${used}})
  endforeach()
  list(REMOVE_DUPLICATES uses)
  set(FOLDERS ${FOLDERS} ${path} PARENT_SCOPE)
  set(USES_${path} ${uses} PARENT_SCOPE)
  set(LINKS_${path} ${line_LINKS} PARENT_SCOPE)
endfunction()

# The nearest folder around a file that has a line, or nothing.
function(folder_of file variable)
  set(path ${file})
  while(path AND NOT path IN_LIST FOLDERS)
    cmake_path(GET path PARENT_PATH path)
  endwhile()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

set(FOLDERS "")
include(${ROOT}/config/cmake/folders.cmake)

set(LAYERS ${FOLDERS})
list(TRANSFORM LAYERS REPLACE "/.*" "")
list(REMOVE_DUPLICATES LAYERS)
if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(watch CONFIGURE_DEPENDS)
endif()
foreach(layer ${LAYERS})
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${watch} ${ROOT}/${layer}/*.[ch]pp)
  foreach(file ${files})
    folder_of(${file} owner)
    if(NOT owner)
      message(FATAL_ERROR "The folder of ${file} needs a line in config/cmake/folders.cmake.")
    endif()
    list(APPEND FILES_${owner} ${file})
  endforeach()
endforeach()
