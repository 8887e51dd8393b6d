pimgc_library(toolchain pimgc::models)
