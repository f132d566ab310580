# Makes a library of each line in folders.cmake, and has the functions that programs are made with.
set(ROOT ${CMAKE_SOURCE_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/read_folders.cmake)

# Other build types compile each file alone, with only what it includes.
if(CMAKE_BUILD_TYPE MATCHES "Release|Debug")
  set(FAST_BUILD ON)
endif()

function(gitmem_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion
    -Wno-missing-field-initializers # designated initialisers leave fields to their defaults
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>" # g++ 12 reports both inside libstdc++ at -O2
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # it takes the files of a unity build for headers
    $<$<BOOL:${GITMEM_WERROR}>:-Werror>)
endfunction()

# Links a folder and all that it uses.
function(gitmem_link target folder)
  string(MAKE_C_IDENTIFIER ${folder} library)
  target_link_libraries(${target} PRIVATE ${library})
endfunction()

function(gitmem_compile_options target level)
  gitmem_warnings(${target})
  # With a section for each function, `gitmem` keeps only what it calls of a folder.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-${level}> -ffunction-sections -fdata-sections)
endfunction()

# The libraries share one precompiled header for each level of optimisation, which g++ stores in it.
if(FAST_BUILD)
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/generated/empty.cpp CONTENT "")
  foreach(level O1 O2)
    add_library(precompiled_${level} OBJECT ${CMAKE_BINARY_DIR}/generated/empty.cpp)
    gitmem_compile_options(precompiled_${level} ${level})
    target_precompile_headers(precompiled_${level} PRIVATE config/precompiled.hpp)
  endforeach()
endif()

# Each directory is compiled as one unit, which halves the time. Readers repeat names on purpose.
function(gitmem_compile_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/readers/")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER ${directory} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

function(gitmem_library folder)
  string(MAKE_C_IDENTIFIER ${folder} target)
  set(sources ${FILES_${folder}})
  list(FILTER sources EXCLUDE REGEX "(\\.hpp|_main\\.cpp)$")
  if(sources)
    add_library(${target} STATIC ${sources})
    set(level O2)
    if(folder MATCHES "^(frontends|actors)")
      set(level O1) # their time goes to waiting and printing
    endif()
    gitmem_compile_options(${target} ${level})
    if(CAF_SANITIZE_OPTIONS AND folder MATCHES "^actors")
      target_compile_options(${target} PRIVATE ${CAF_SANITIZE_OPTIONS})
    elseif(FAST_BUILD)
      target_precompile_headers(${target} REUSE_FROM precompiled_${level})
    endif()
    if(FAST_BUILD)
      gitmem_compile_by_directory(${target})
    endif()
  else()
    add_library(${target} INTERFACE)
  endif()

  set(used ${USES_${folder}})
  list(REMOVE_ITEM used ${folder})
  list(TRANSFORM used REPLACE "/" "_")
  target_link_libraries(${target} INTERFACE ${used})
  foreach(name ${LINKS_${folder}})
    if(name IN_LIST NOT_LINKED)
      continue()
    elseif(name IN_LIST ARCHIVES)
      set(name lib${name}.a)
    endif()
    find_library(LIBRARY_${name} ${name} REQUIRED)
    target_link_libraries(${target} INTERFACE ${LIBRARY_${name}})
  endforeach()
endfunction()

foreach(folder ${FOLDERS})
  gitmem_library(${folder})
endforeach()
