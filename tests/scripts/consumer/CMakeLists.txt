cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(PIMGC_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(pimgc GIT_REPOSITORY ${PIMGC_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(pimgc)
else()
  find_package(pimgc 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE pimgc::sim)
