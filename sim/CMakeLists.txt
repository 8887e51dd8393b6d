pimgc_library(sim pimgc::toolchain pimgc::workloads nlohmann_json::nlohmann_json spdlog::spdlog
              Boost::program_options)
set_source_files_properties(config/catalog.cpp PROPERTIES
  COMPILE_DEFINITIONS PIMGC_DEFAULT_HOME="${PROJECT_SOURCE_DIR}")
target_compile_definitions(pimgc_sim PRIVATE PIMGC_VERSION="${PROJECT_VERSION}")

add_executable(sim main.cpp)
target_link_libraries(sim PRIVATE pimgc::sim)
set_target_properties(sim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
