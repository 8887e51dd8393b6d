pimgc_library(models pimgc::support PkgConfig::libelf)
# Packing neighbouring counters into vectors only lengthens the fast engine's paths.
target_compile_options(pimgc_models PRIVATE -fno-tree-slp-vectorize)
