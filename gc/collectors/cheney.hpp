// Cheney's semispace collector. The forwarding address goes in the object's head, and to-space
// is the work list.
/* pimgc { "summary": "Semispace copying, wholly in MRAM", "heap_parts": 2 } */
#pragma once

#include "gc/heap/cheney_scan.hpp"
#include "gc/heap/collector.hpp"
#include "gc/heap/roots.hpp"

namespace gc {

class Collector : public MramCollector {
 public:
  static void start() { heap.old = {launch.old.start, launch.old.top, launch.old.start + half()}; }

  static void collect(Request /*request*/) {
    const auto visit = [](auto slot) {
      if (slot.load() != 0) slot.store(trace_object(slot.load()).ref);
    };

    const Collection<"major"> major;
    const uint32_t to_space = launch.old.start + (heap.old.start == launch.old.start ? half() : 0);
    heap.old = {to_space, to_space, to_space + half()};
    step<"roots">();
    scan_roots(visit);
    scan_copies(to_space, visit);
    update_weak_roots([](Ref ref) { return read_head<"forwarding">(ref).forwarding; });
  }

 private:
  static uint32_t half() { return (launch.old.end - launch.old.start) / 16 * 8; }

  static Traced trace_object(Ref ref) {
    const Head head = read_head<"forwarding">(ref);
    if (head.forwarding != 0) return {head.forwarding, false, true};
    const uint32_t bytes = size_of(head.header);
    const Ref copy = bump(heap.old, bytes);
    copy_object(ref, copy, bytes);
    write_head<"forwarding">(ref, {head.header, copy});
    return {copy, true, true};
  }
};

}  // namespace gc
