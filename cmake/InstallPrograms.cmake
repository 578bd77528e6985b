# The programs, their manual and their shell completions. `trochoid_installables` builds all that is installed.
add_custom_target(trochoid_installables ALL)
add_dependencies(trochoid_installables trochoid trochoid_shared)
install(TARGETS trochoid COMPONENT trochoid)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT trochoid)
install(DIRECTORY docs TYPE DOC COMPONENT trochoid)
if(TARGET trochoid-view)
  add_dependencies(trochoid_installables trochoid-view)
  install(TARGETS trochoid-view COMPONENT view) # beside trochoid, which looks for it there
endif()

# Installs what `trochoid ARGUMENT...` writes, so that it cannot differ from the program.
function(trochoid_install_printed name folder)
  set(file ${PROJECT_BINARY_DIR}/install/${name})
  add_custom_command(
    OUTPUT ${file}
    COMMAND trochoid ${ARGN} -o ${file}
    DEPENDS trochoid
    COMMENT "Generating ${name}"
    VERBATIM)
  target_sources(trochoid_installables PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder} COMPONENT trochoid)
endfunction()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Left out: the man page and completions (the program writes them; set CMAKE_CROSSCOMPILING_EMULATOR)")
  return()
endif()
trochoid_install_printed(trochoid.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
trochoid_install_printed(trochoid ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
trochoid_install_printed(_trochoid ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)
trochoid_install_printed(trochoid.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
