# Read by the build, and by a program that finds the installed package.
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(libxxhash REQUIRED IMPORTED_TARGET libxxhash)

# Debian's Gecode comes with no CMake package.
if(NOT TARGET Gecode::all)
  add_library(Gecode::all INTERFACE IMPORTED)
  foreach(part minimodel int search kernel support)
    find_library(GECODE_${part} gecode${part} REQUIRED)
    target_link_libraries(Gecode::all INTERFACE ${GECODE_${part}})
  endforeach()
endif()
