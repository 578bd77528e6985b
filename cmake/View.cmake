# trochoid-view, the live window. It is a program of its own, so that nothing else loads GTK.
set(TROCHOID_VIEW AUTO CACHE STRING "Build the live window: ON, OFF, or AUTO for where it can be")
if(TROCHOID_VIEW)
  pkg_check_modules(VIEW QUIET IMPORTED_TARGET gtk4>=4.8 sdl2>=2.0.16)
endif()

if(TROCHOID_VIEW AND VIEW_FOUND)
  trochoid_find_sources(view_sources ${PROJECT_SOURCE_DIR}/host/view)
  add_executable(trochoid-view ${view_sources})
  # Later versions would warn about the file and colour choosers, which 4.8 has no other form of.
  target_compile_definitions(trochoid-view PRIVATE GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8 G_LOG_DOMAIN="trochoid")
  target_link_libraries(trochoid-view PRIVATE trochoid_cli PkgConfig::VIEW)
elseif(TROCHOID_VIEW AND NOT TROCHOID_VIEW STREQUAL AUTO)
  message(FATAL_ERROR "TROCHOID_VIEW needs GTK 4.8 or later and SDL2")
else()
  message(STATUS "Left out: the live window, for `trochoid view` (TROCHOID_VIEW; needs GTK 4.8 and SDL2)")
endif()
