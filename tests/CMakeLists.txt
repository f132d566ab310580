find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzzer_main\\.cpp$")
add_executable(gitmem-tests ${sources})
target_compile_options(gitmem-tests PRIVATE -O0)
if(FAST_BUILD)
  target_precompile_headers(gitmem-tests PRIVATE ${CMAKE_SOURCE_DIR}/config/precompiled.hpp)
endif()
target_compile_definitions(gitmem-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
gitmem_link(gitmem-tests frontends/cli)
target_link_libraries(gitmem-tests PRIVATE rapidcheck)
target_compile_options(gitmem-tests PRIVATE ${HTTPLIB_CFLAGS})
set_source_files_properties(support/sandbox.cpp PROPERTIES
  COMPILE_DEFINITIONS GITMEM_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
file(GLOB_RECURSE actor_tests actors/*.cpp)
set_source_files_properties(${actor_tests} PROPERTIES COMPILE_OPTIONS "${CAF_SANITIZE_OPTIONS}")
add_dependencies(gitmem-tests gitmem gitmem-engine gitmem-share)

# One CTest entry a file, so that they run side by side.
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source ${sources})
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  add_test(NAME ${name} COMMAND gitmem-tests --source-file=*tests/${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
endforeach()

# What earlier releases stored and printed.
foreach(name homes interface)
  set(test releases/${name}_test.py)
  add_test(NAME ${test} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test} ${CMAKE_BINARY_DIR}/bin/gitmem)
  set_tests_properties(${test} PROPERTIES TIMEOUT 1200)
endforeach()

set(test config/cmake/check_includes_test.py)
add_test(NAME ${test} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test})

# The viewer's page, in headless Chromium. `./run test` installs what these need.
foreach(name server actions page acting reading)
  set(test frontends/viewer/${name}_test.js)
  add_test(NAME ${test} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 LABELS linux ENVIRONMENT
    "GITMEM=${CMAKE_BINARY_DIR}/bin/gitmem;NODE_PATH=${CMAKE_SOURCE_DIR}/build/node/node_modules")
endforeach()
