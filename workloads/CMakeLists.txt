# The mutators are device code, which `sim` compiles on demand.
pimgc_library(workloads pimgc::support ZLIB::ZLIB nlohmann_json::nlohmann_json)
