pimgc_library(support fmt::fmt Boost::headers Threads::Threads)

# Every sweep hashes the whole program, which would take many seconds under the sanitizers.
set_source_files_properties(content_hash.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
