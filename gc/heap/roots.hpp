// The collector's view of the roots: shadow stacks in WRAM, and handle tables in MRAM.
#pragma once

#include "gc/heap/slots.hpp"
#include "gc/heap/state.hpp"

namespace gc {

/// In an overlay, the stack lies in the kernel's saved WRAM.
[[gnu::always_inline]] inline void scan_shadow_stack(uint32_t mutator, auto&& visit) {
  if constexpr (build::overlay) {
    Block<2> buffer;
    const auto saved = [&](uint32_t address) {
      return MramSlot<"roots">(launch.saved.image + address, buffer);
    };
    for (uint32_t link = saved(launch.saved.shadow_stacks + 4 * mutator).load(); link != 0;
         link = saved(link + sizeof(Ref)).load()) {
      visit(saved(link));
    }
  } else {
    for (uint32_t link = shadow_stacks[mutator]; link != 0; link = wram<RootLink>(link).previous) {
      visit(WramSlot(link));
    }
  }
}

/// A table may be larger than WRAM, so it is read block by block.
[[gnu::always_inline]] inline void scan_table(Table table, auto&& visit) {
  constexpr uint32_t kBlock = SlotMap::kFields;
  for (uint32_t done = 0; done < table.count; done += kBlock) {
    const uint32_t bits = ~0U >> (kBlock - min(table.count - done, kBlock));
    scan_block<"roots">(table.address + 4 * done, bits, visit);
  }
}

/// Every strong root, for a collection of the whole heap.
void scan_roots(auto&& visit) {
  if constexpr (kPrivateHeaps) {
    scan_shadow_stack(mutator_id(), visit);
  } else {
    for (uint32_t id = 0; id < build::mutators; ++id) scan_shadow_stack(id, visit);
    scan_table(launch.handles, visit);
  }
}

/// Call this when tracing is over. `survivor` gives an object's new address, or null if it died.
void update_weak_roots(auto&& survivor, Table table = launch.weak_handles) {
  if constexpr (!build::weak_handles) return;
  scan_table(table, [&](auto slot) {
    const Ref ref = slot.load();
    const Ref now = ref == 0 ? 0 : survivor(ref);
    if (now != ref) slot.store(now);
  });
}

}  // namespace gc
