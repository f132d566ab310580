# How the libraries are found and linked with Homebrew, whose folders are in CMAKE_PREFIX_PATH.
include(FetchContent)

# macOS has no static programs, so `gitmem` at least loads no library that it does not call.
set(THIN_LINK_OPTIONS -Wl,-dead_strip -Wl,-dead_strip_dylibs)
# Here the first is only a header, and the second is part of ncurses.
set(NOT_LINKED cpp-httplib tinfo)

list(TRANSFORM CMAKE_PREFIX_PATH APPEND /include OUTPUT_VARIABLE headers)
include_directories(SYSTEM ${headers})
add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE) # From fmt 12 on, `fmt/core.h` needs it.
find_library(LIBRARY_caf_core caf_core_static REQUIRED) # which `./run` has built
pkg_check_modules(RE2 REQUIRED re2) # with Abseil
link_libraries(${RE2_LINK_LIBRARIES})

FetchContent_Declare(d3 URL https://registry.npmjs.org/d3/-/d3-5.16.0.tgz
  URL_HASH SHA256=2e46da2089b9483a01f4cea7d27d62d463a31348ddd3c309a9a5dc2cb4568cfa)
FetchContent_MakeAvailable(d3)
set(D3_SCRIPT ${d3_SOURCE_DIR}/dist/d3.min.js)
