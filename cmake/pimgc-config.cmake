# find_package(pimgc) gives pimgc::sim, and the libraries below it.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/pimgc-targets.cmake)
