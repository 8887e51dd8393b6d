pimgc_library(models pimgc::support PkgConfig::libelf)
