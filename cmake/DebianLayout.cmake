# Run by CPack on the staged files: Debian compresses man pages, and its zsh reads another folder.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}/trochoid${CPACK_PACKAGING_INSTALL_PREFIX}/share)
if(EXISTS ${share}/man/man1/trochoid.1) # a cross build may lack both
  execute_process(COMMAND gzip -9n ${share}/man/man1/trochoid.1 COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
