# trochoid_embed_folder(TARGET SYMBOL FOLDER) compiles every file under FOLDER into TARGET, as the table
# `const EmbeddedFile SYMBOL[]` of host/common/embedded.h.
function(trochoid_embed_folder target symbol folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER names EXCLUDE REGEX "(^|/)[.#]|~$") # what editors and file managers leave behind
  trochoid_embed_files(${target} ${symbol} ${folder} ${names})
endfunction()

# trochoid_embed_files(TARGET SYMBOL FOLDER NAME...) does so for the files named, which the build may generate.
function(trochoid_embed_files target symbol folder)
  set(names ${ARGN})
  list(SORT names)
  list(TRANSFORM names PREPEND ${folder}/ OUTPUT_VARIABLE paths)
  set(stem ${PROJECT_BINARY_DIR}/embedded/${symbol})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  # Rewritten only when it changes, so that removing a file also rebuilds the table.
  file(CONFIGURE OUTPUT ${stem}.list CONTENT "${names}")
  add_custom_command(
    OUTPUT ${stem}.c
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DFOLDER=${folder} -DSTEM=${stem} -P ${script}
    DEPENDS ${paths} ${stem}.list ${script}
    COMMENT "Generating ${symbol}"
    VERBATIM)
  target_sources(${target} PRIVATE ${stem}.c)
endfunction()
