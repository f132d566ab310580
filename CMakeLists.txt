cmake_minimum_required(VERSION 3.25)
project(gitmem VERSION 1.0.0 LANGUAGES CXX)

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
include_directories(${CMAKE_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  # With a base folder, every checkout on the machine shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR}
    CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
if(GITMEM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBGIT2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(CURSES REQUIRED ncursesw)
pkg_check_modules(CURL REQUIRED libcurl) # for its header: storage/http.cpp loads it on first use
find_package(Boost 1.75 REQUIRED) # for the header-only PFR
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(tl-expected REQUIRED)
find_library(CAF_CORE caf_core REQUIRED)

# Both programs take these as archives, which spares every hook the dynamic loader.
foreach(name sqlite3 yaml-cpp re2 stemmer utf8proc z zstd nettle cmark)
  find_library(ARCHIVE_${name} lib${name}.a REQUIRED)
  list(APPEND THIN_LIBRARIES ${ARCHIVE_${name}})
endforeach()
list(APPEND THIN_LIBRARIES Threads::Threads m)
set(ENGINE_LIBRARIES ${THIN_LIBRARIES} ${CAF_CORE} PkgConfig::LIBGIT2 simdjson::simdjson spdlog::spdlog
  ${HTTPLIB_LIBRARIES} ${CURSES_LIBRARIES})

function(gitmem_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion
    -Wno-missing-field-initializers # designated initialisers leave fields to their defaults
    -Wno-restrict -Wno-maybe-uninitialized # g++ 12 reports both inside libstdc++ at -O2
    $<$<BOOL:${GITMEM_WERROR}>:-Werror>)
endfunction()

# One archive a layer. A program links only the objects that it reaches, which keeps `gitmem` thin.
set(LAYERS frontends actors pipeline storage config messages)
foreach(layer ${LAYERS})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
  add_library(${layer} STATIC ${sources})
  gitmem_warnings(${layer})
endforeach()
if(CMAKE_BUILD_TYPE STREQUAL Release)
  # Their time goes to waiting and printing, so more optimising would only slow the build.
  target_compile_options(frontends PRIVATE -O1)
  target_compile_options(actors PRIVATE -O1)
  set_source_files_properties(messages/base/text.cpp PROPERTIES COMPILE_OPTIONS -O3) # vectorises its scans
endif()
if(CMAKE_BUILD_TYPE MATCHES "Release|Debug")
  foreach(layer frontends pipeline storage config)
    target_precompile_headers(${layer} PRIVATE config/precompiled.hpp)
  endforeach()
endif()
# A folder is compiled as one unit, which halves the time, except where `gitmem` takes only some of
# its files, or where files repeat names on purpose.
string(JOIN "|" COMPILED_BY_FILE
  "^(storage/(os|codec|state|git|index|repo)|frontends/(cli|engine_client|common|daemon|hooks))/[^/]+$"
  "^pipeline/(recall|redact|facts|capture/readers)/[^/]+$"
  "/commands/(search|inject)\\.cpp$")
if(CMAKE_BUILD_TYPE MATCHES "Release|Debug")
  foreach(layer frontends pipeline storage)
    set_target_properties(${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${layer} SOURCES)
    foreach(source ${sources})
      file(RELATIVE_PATH path ${CMAKE_SOURCE_DIR} ${source})
      if(NOT path MATCHES "${COMPILED_BY_FILE}")
        cmake_path(GET path PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER ${folder} unit)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
      endif()
    endforeach()
  endforeach()
endif()
# Every actor needs the same slow CAF templates.
set_target_properties(actors PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(actors PRIVATE -Wno-subobject-linkage) # one unit has one anonymous namespace
endif()
if(GITMEM_SANITIZE)
  # CAF 0.17 binds a reference to a null, empty tuple when it spawns an actor without arguments.
  set(CAF_SANITIZE_OPTIONS -fno-sanitize=null)
  target_compile_options(actors PRIVATE ${CAF_SANITIZE_OPTIONS})
endif()
# httplib's classes must be laid out as in its library, and curses' macros must reach no other file.
set_source_files_properties(frontends/viewer/server.cpp PROPERTIES COMPILE_OPTIONS "${HTTPLIB_CFLAGS}")
set_source_files_properties(frontends/viewer/server.cpp frontends/tui/terminal.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
include(config/embed.cmake)
set_source_files_properties(config/version.cpp PROPERTIES
  COMPILE_DEFINITIONS GITMEM_VERSION="${PROJECT_VERSION}")

add_executable(gitmem frontends/cli/thin_main.cpp)
target_link_libraries(gitmem PRIVATE ${LAYERS} ${THIN_LIBRARIES})
# mold would take the engine's objects too, for the templates that the libraries after them need.
target_link_options(gitmem PRIVATE $<$<NOT:$<BOOL:${GITMEM_SANITIZE}>>:-static> -fuse-ld=bfd)
gitmem_warnings(gitmem)

add_executable(gitmem-engine frontends/cli/engine_main.cpp)
target_link_libraries(gitmem-engine PRIVATE ${LAYERS} ${ENGINE_LIBRARIES})
gitmem_warnings(gitmem-engine)

include(config/install.cmake)

if(GITMEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
