// Compiled into each program that links the library, since an installed tree may have moved since
// the library was built.
#include "sim/config/catalog.hpp"

const char* pimgc::default_home() { return PIMGC_DEFAULT_HOME; }
