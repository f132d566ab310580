# Compiles every file under config/data and the viewer's page into the config layer. Runs again when
# one of them changes.
set(data ${CMAKE_SOURCE_DIR}/config/data)
file(GLOB_RECURSE data_files CONFIGURE_DEPENDS RELATIVE ${data} ${data}/*)
set(rows "")
foreach(name ${data_files})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data}/${name})
  file(READ ${data}/${name} text)
  string(APPEND rows "{\"${name}\", R\"gitmem_data(${text})gitmem_data\"},\n")
endforeach()
set(page ${CMAKE_SOURCE_DIR}/frontends/viewer/web)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS RELATIVE ${page} ${page}/*)
foreach(name ${page_files})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/${name})
  file(READ ${page}/${name} text)
  string(APPEND rows "{\"viewer/${name}\", R\"gitmem_data(${text})gitmem_data\"},\n")
endforeach()
# The viewer draws its graph with D3.
file(READ ${D3_SCRIPT} text)
string(APPEND rows "{\"viewer/d3.js\", R\"gitmem_data(${text})gitmem_data\"},\n")
file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/generated/embedded_files.inc CONTENT "@rows@" @ONLY)
set_source_files_properties(config/embedded.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_BINARY_DIR}/generated)
