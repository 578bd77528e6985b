# find_package(trochoid) gives the target trochoid::trochoid.
include("${CMAKE_CURRENT_LIST_DIR}/trochoid-targets.cmake")
