# CPack: a tarball that runs from any folder, and on Debian's family the packages trochoid and trochoid-view.
set(CPACK_PACKAGE_VENDOR "The Trochoid maintainers")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR} CACHE STRING "The Maintainer field of the .deb files")
set(CPACK_PACKAGE_FILE_NAME trochoid-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)

# dpkg-shlibdeps finds what is linked. What is opened or started at run time is recommended.
set(CPACK_DEBIAN_TROCHOID_PACKAGE_NAME trochoid)
set(CPACK_DEBIAN_TROCHOID_DESCRIPTION
  "Draws, sounds and measures a Gerstner sea on CUDA or OpenCL.\nThis package holds the program, the library and its headers.")
set(CPACK_DEBIAN_TROCHOID_PACKAGE_RECOMMENDS
  "pocl-opencl-icd, ffmpeg, gnuplot-nox | gnuplot, glslang-tools, libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_TROCHOID_PACKAGE_SUGGESTS trochoid-view)

set(CPACK_DEBIAN_VIEW_PACKAGE_NAME trochoid-view)
set(CPACK_DEBIAN_VIEW_DESCRIPTION "The live window that \"trochoid view\" opens, with sliders and sound.")
set(CPACK_DEBIAN_VIEW_PACKAGE_DEPENDS "trochoid (= ${PROJECT_VERSION})")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "/\\.conda" "^${PROJECT_SOURCE_DIR}/build")
include(CPack)
