cmake_minimum_required(VERSION 3.25)
project(gitmem VERSION 1.1.0 LANGUAGES CXX)

option(GITMEM_WERROR "Treat warnings in gitmem's own sources as errors" OFF)
option(GITMEM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GITMEM_TESTS "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
include_directories(${CMAKE_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  # With a base folder, every checkout on the machine shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR}
    CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND NOT APPLE)
  add_link_options(-fuse-ld=mold)
endif()
if(GITMEM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # CAF 0.17 binds a reference to a null, empty tuple when it spawns an actor without arguments.
  set(CAF_SANITIZE_OPTIONS -fno-sanitize=null)
endif()

# What is needed of these is their headers. config/cmake/folders.cmake names the libraries to link.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CURL REQUIRED libcurl) # storage/os/http.cpp loads it on first use
find_package(Boost 1.75 REQUIRED) # for PFR
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tl-expected REQUIRED)

include(config/cmake/${CMAKE_SYSTEM_NAME}.cmake)
include(config/cmake/targets.cmake)
include(config/cmake/embed.cmake)

set_source_files_properties(config/version.cpp PROPERTIES
  COMPILE_DEFINITIONS GITMEM_VERSION="${PROJECT_VERSION}")
set_source_files_properties(messages/base/text.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON) # vectorises its scans
# httplib's classes must be laid out as in its library, and curses' macros must reach no other file.
set_source_files_properties(frontends/viewer/server.cpp PROPERTIES COMPILE_OPTIONS "${HTTPLIB_CFLAGS}")
set_source_files_properties(frontends/viewer/server.cpp frontends/tui/terminal.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# Being static on Linux, it does not link if one of its folders comes to use CAF, libgit2 or any other
# library that is not among the archives.
add_executable(gitmem frontends/cli/thin/thin_main.cpp)
gitmem_link(gitmem frontends/cli/thin)
target_link_options(gitmem PRIVATE ${THIN_LINK_OPTIONS})
gitmem_warnings(gitmem)

add_executable(gitmem-engine frontends/cli/engine_main.cpp)
gitmem_link(gitmem-engine frontends/cli)
gitmem_warnings(gitmem-engine)

include(config/cmake/install.cmake)

if(GITMEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
