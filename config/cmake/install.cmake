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
  file(CREATE_LINK gitmem.1 ${share}/${alias}.1 SYMBOLIC)
  install(FILES ${share}/${alias}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  file(CREATE_LINK gitmem.fish ${share}/${alias}.fish SYMBOLIC)
  install(FILES ${share}/${alias}.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endforeach()
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The programs hold copies of these, so their notices go with them.
foreach(package libboost1.81-dev libc6-dev libcli11-dev libcmark-dev libexpected-dev libfmt-dev libre2-dev libspdlog-dev
    libsqlite3-dev libstemmer-dev libtomlplusplus-dev libutf8proc-dev libyaml-cpp-dev libzstd-dev
    libhwy-dev nettle-dev nlohmann-json3-dev node-d3 zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party
    RENAME ${package} OPTIONAL)
endforeach()
install(FILES config/packaging/third-party.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME README.md)
foreach(licence Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3) # which those notices refer to
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party OPTIONAL)
endforeach()
install(DIRECTORY docs TYPE DOC PATTERN demo EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gitmem maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "One memory, kept in git, for all your coding agents")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "gitmem reads what coding agents did, keeps the few things worth knowing as
Markdown in git, and hands each back when it matters. It needs no model, key
or network. Each user starts with 'gitmem setup'.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, libcurl4") # The engine loads libcurl on first use.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, openssh-client") # for remotes and providers
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gh)
include(CPack)
