find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
add_executable(pimgc_tests ${sources})
pimgc_unite_folders(pimgc_tests)
configure_file(.clang-tidy .clang-tidy COPYONLY)
target_link_libraries(pimgc_tests PRIVATE pimgc::sim pimgc_libdpu)
add_dependencies(pimgc_tests sim)
target_compile_definitions(pimgc_tests PRIVATE
  PIMGC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PIMGC_SIM="$<TARGET_FILE:sim>"
  PIMGC_LIBDPU="$<TARGET_FILE:pimgc_libdpu>" PIMGC_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
# Tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(pimgc_tests PRIVATE -O0)

if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_link_libraries(pimgc_tests PRIVATE Catch2::Catch2WithMain)
else()
  file(CONFIGURE OUTPUT catch_main.cpp
       CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  target_sources(pimgc_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
  target_link_libraries(pimgc_tests PRIVATE Catch2::Catch2)
endif()

set(PIMGC_TEST_CACHE ${PROJECT_BINARY_DIR}/kernel-cache CACHE PATH "The tests' compiled kernels")

include(Catch)
catch_discover_tests(pimgc_tests PROPERTIES
  SKIP_REGULAR_EXPRESSION "SKIPPED:"
  ENVIRONMENT PIMGC_CACHE=${PIMGC_TEST_CACHE}
  TIMEOUT 1800)

add_test(NAME "scripts/plot draws a sweep" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/plot $<TARGET_FILE:sim>)
add_test(NAME "scripts/record finds a known live set" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/record $<TARGET_FILE:sim>)
if(NOT PIMGC_SANITIZE)
  add_test(NAME "an installed tree works after it is moved"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install ${PROJECT_BINARY_DIR})
  file(GLOB pages CONFIGURE_DEPENDS ../README.md ../docs/*.md)
  foreach(page IN LISTS pages)
    file(STRINGS ${page} blocks REGEX "^```sh$")
    cmake_path(GET page FILENAME name)
    if(blocks)
      add_test(NAME "the commands of ${name} work"
               COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/manual ${PROJECT_BINARY_DIR} ${page})
    endif()
  endforeach()
endif()

get_directory_property(script_tests TESTS)
set_tests_properties(${script_tests} PROPERTIES ENVIRONMENT PIMGC_CACHE=${PIMGC_TEST_CACHE})
