pimgc_library(support fmt::fmt Boost::headers Threads::Threads PkgConfig::libxxhash)
