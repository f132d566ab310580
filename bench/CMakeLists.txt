file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gitmem-bench EXCLUDE_FROM_ALL ${sources})
gitmem_link(gitmem-bench frontends/cli)
target_compile_definitions(gitmem-bench PRIVATE GITMEM_SOURCE_DIR="${CMAKE_SOURCE_DIR}")
add_dependencies(gitmem-bench gitmem gitmem-engine)
gitmem_warnings(gitmem-bench)
set_source_files_properties(encoder.cpp PROPERTIES
  COMPILE_DEFINITIONS GITMEM_SOURCE_DIR="${CMAKE_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS scorer/*.cpp)
add_executable(gitmem-train EXCLUDE_FROM_ALL ${sources})
gitmem_link(gitmem-train frontends/cli)
gitmem_warnings(gitmem-train)
