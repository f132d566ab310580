# The fuzzer is a project of its own, so that only the parsers are instrumented.
# `./run fuzz` builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(gitmem-fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
cmake_path(SET ROOT NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
include(${ROOT}config/cmake/read_folders.cmake)

function(sources_matching variable)
  foreach(pattern ${ARGN})
    file(GLOB found CONFIGURE_DEPENDS ${ROOT}${pattern}.cpp)
    if(NOT found)
      message(FATAL_ERROR "No source matches ${pattern}.")
    endif()
    list(APPEND sources ${found})
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

sources_matching(parsers
  messages/*/* config/json config/yaml pipeline/redact/redactor pipeline/redact/values
  storage/codec/* storage/sessions/session_codec storage/state/removals storage/os/gzip
  pipeline/capture/readers/* pipeline/capture/reader pipeline/capture/lines pipeline/capture/document
  pipeline/capture/recorder pipeline/capture/event_redaction pipeline/capture/tool_calls
  pipeline/capture/credential_files
  pipeline/shell/* pipeline/sync/*merge pipeline/sync/fact_sheet pipeline/sync/file_kinds pipeline/sync/reconcile
  frontends/engine_client/protocol frontends/hooks/protocol frontends/mcp/framing frontends/mcp/reply_limit frontends/mcp/server)
sources_matching(targets tests/fuzz/*)
list(FILTER targets EXCLUDE REGEX "_test\\.cpp$")
foreach(folder ${FOLDERS})
  string(MAKE_C_IDENTIFIER ${folder} name)
  file(GLOB archive ${ROOT}build/lib/lib${name}.a) # a folder of headers has none
  list(PREPEND libraries ${archive} ${LINKS_${folder}})
endforeach()

include_directories(${ROOT})
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-w -gline-tables-only -ffunction-sections -fdata-sections)

# These are not under test, and stay plain.
add_library(targets OBJECT ${targets})
target_precompile_headers(targets PRIVATE ${ROOT}config/precompiled.hpp)

add_executable(gitmem-fuzz ${parsers})
target_precompile_headers(gitmem-fuzz PRIVATE ${ROOT}config/precompiled.hpp)
target_compile_options(gitmem-fuzz PRIVATE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
  -O1 -fno-sanitize-coverage=trace-cmp) # the dictionaries do its work in a fraction of the time
# Whatever else the parsers call comes from the ordinary build. Of a function that both have, the
# linker takes the first, which is the instrumented one.
target_link_options(gitmem-fuzz PRIVATE -fsanitize=fuzzer,address,undefined
  -Wl,--allow-multiple-definition,--gc-sections,-z,start-stop-gc)
target_link_libraries(gitmem-fuzz PRIVATE targets ${libraries})
