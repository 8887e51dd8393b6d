// Gray-in-Young, rebuilt around large DMAs and work that needs no lock. docs/burst.md explains it.
/* pimgc {
  "summary": "Generational: promotes in bulk, and compacts in parallel by streaming whole blocks",
  "parallel": true,
  "options": {
    "gather": {"default": true, "doc": "Gather survivors in spare WRAM, and promote them in bulk"},
    "overlap": {"default": true, "doc": "Write gathered blocks while the tracing goes on"},
    "hand_over": {"default": true, "doc": "A minor collection hands work to idle tasklets directly"}
  }
} */
#pragma once

#include "gc/heap/generational.hpp"
#include "gc/heap/stage.hpp"
#include "gc/heap/stream_compact.hpp"

namespace gc {

[[gnu::always_inline]] inline void evacuate(uint32_t worker, auto&& gray) {
  const auto visit = [&](auto slot) __attribute__((always_inline)) {
    const Ref young = slot.load();
    const Traced traced = nursery::trace_object(young);
    if (traced.first) gray.push(young);
    if (traced.moved) slot.store(traced.ref);
  };

  const auto blacken = [&](Ref young, Header header) __attribute__((always_inline)) {
    const Layout layout = layout_of(header);
    scan_object(InWram{young}, layout, visit);
    option::gather ? Stage::promote(young, header, layout.bytes)
                   : nursery::promote(young, layout.bytes);
  };

  nursery::scan_roots(worker, visit);
  step<"trace">();
  while (const Ref young = gray.pop()) {
    // The same code twice: the first is compiled for a cached class alone, and so is shorter.
    const Header header = nursery::head(young).header;
    if (is_in_wram(header)) [[likely]] {
      blacken(young, header);
      keep_branch();
    } else {
      blacken(young, header);
    }
  }
  step<"promote">();
  if (option::gather) Stage::flush(worker);
}

inline void gather_survivors(uint32_t worker) {
  option::hand_over ? evacuate(worker, SharingStack(worker)) : evacuate(worker, WorkStack());
}

struct Collector
    : Generational<gather_survivors, Stage::promote_postponed, stream_compact::collect> {
  static void start() {
    BlockTable::make_room();
    Generational::start();
  }

  static void collect(Request request) {
    Stage::open();
    Generational::collect(request);
  }
};

}  // namespace gc
