#pragma once

#include "gc/heap/object.hpp"

namespace gc {

/// Cheney's work list: the copies between `scan` and the old space's top, which `visit` raises.
[[gnu::always_inline]] inline void scan_copies(Ref scan, auto&& visit) {
  step<"scan">();
  while (scan != heap.old.top) {
    const Layout layout = layout_of(read_head<"object_scan">(scan).header);
    scan_object(InMram{scan}, layout, visit);
    scan += layout.bytes;
  }
}

}  // namespace gc
