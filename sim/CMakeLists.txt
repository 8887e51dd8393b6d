pimgc_library(sim pimgc::toolchain pimgc::workloads nlohmann_json::nlohmann_json spdlog::spdlog
              Boost::program_options Gecode::all ${CMAKE_DL_LIBS})
target_sources(pimgc_sim INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/default_home.cpp>
  $<INSTALL_INTERFACE:include/pimgc/sim/default_home.cpp>)
target_compile_definitions(pimgc_sim INTERFACE
  $<BUILD_INTERFACE:PIMGC_DEFAULT_HOME="${PROJECT_SOURCE_DIR}">
  $<INSTALL_INTERFACE:PIMGC_DEFAULT_HOME="$<INSTALL_PREFIX>/share/pimgc">)
target_compile_definitions(pimgc_sim PRIVATE PIMGC_VERSION="${PROJECT_VERSION}")
# Alone, it is linted with its own folder's settings.
set_source_files_properties(service/schedule.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(sim main.cpp)
target_link_libraries(sim PRIVATE pimgc::sim)
set_target_properties(sim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS sim DESTINATION bin)

add_subdirectory(libdpu)
