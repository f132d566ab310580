# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)
set(share ${CMAKE_BINARY_DIR}/share)

# A file that the program prints from its command table.
function(gitmem_install_printed name folder)
  add_custom_command(OUTPUT ${share}/${name} DEPENDS gitmem-engine
    COMMAND ${CMAKE_COMMAND} -E env UMX_HOME=${share}/no-home $<TARGET_FILE:gitmem-engine> ${ARGN} > ${share}/${name})
  target_sources(gitmem-share PRIVATE ${share}/${name})
  install(FILES ${share}/${name} DESTINATION ${folder})
endfunction()

file(MAKE_DIRECTORY ${share})
add_custom_target(gitmem-share ALL)
add_dependencies(gitmem-share gitmem)
gitmem_install_printed(gitmem.1 ${CMAKE_INSTALL_MANDIR}/man1 manual --man)
gitmem_install_printed(gitmem ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
gitmem_install_printed(_gitmem ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completions zsh)
gitmem_install_printed(gitmem.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)

install(TARGETS gitmem gitmem-engine)
foreach(alias umx aip-mem)
  file(CREATE_LINK gitmem ${share}/${alias} SYMBOLIC)
  install(FILES ${share}/${alias} TYPE BIN)
  install(FILES ${share}/${alias} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
install(FILES README.md LICENSE TYPE DOC)
install(FILES /usr/share/doc/node-d3/copyright TYPE DOC RENAME LICENSE.d3 OPTIONAL) # in the viewer
install(DIRECTORY docs TYPE DOC PATTERN demo EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gitmem maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "One memory, kept in git, for all your coding agents")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libcurl4") # The engine loads libcurl on first use.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gh)
include(CPack)
