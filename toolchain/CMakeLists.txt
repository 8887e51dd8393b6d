pimgc_library(toolchain pimgc::models)

# A cached kernel is only as good as the code that made it, so that code is part of its key.
file(GLOB_RECURSE makers CONFIGURE_DEPENDS *.?pp ../models/isa/*.?pp ../models/dpu/elf.hpp
     ../models/dpu/program.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${makers})
set(toolchain_hash "")
foreach(maker IN LISTS makers)
  file(SHA1 ${maker} hash)
  string(SHA1 toolchain_hash "${toolchain_hash}${hash}")
endforeach()
set_source_files_properties(kernel_cache.cpp PROPERTIES
  COMPILE_DEFINITIONS PIMGC_TOOLCHAIN_HASH="${toolchain_hash}")
