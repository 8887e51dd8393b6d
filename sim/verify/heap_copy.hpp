#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "sim/heap/granule_map.hpp"
#include "sim/heap/heap_view.hpp"

namespace pimgc {

/// The DPU's memories as they were at some earlier time. Keeping MRAM's copy up to date costs only
/// the blocks that were written.
class HeapCopy {
 public:
  HeapCopy(const HeapMap& map, uint32_t heap, const dpu::Memory& wram, const dpu::Memory& mram)
      : wram_(wram),
        mram_(mram),
        wram_copy_(wram.name(), wram.size()),
        mram_copy_(mram.name(), mram.size()),
        view_(map, wram_copy_, mram_copy_, heap) {}

  const HeapView& view() const { return view_; }

  /// Calls `visit(block)` for each of these blocks of MRAM, which the host fetches ahead of time.
  void for_each_of(const std::vector<uint32_t>& blocks, auto visit) const {
    constexpr size_t kDistance = 2;
    for (size_t i = 0; i < blocks.size(); ++i) {
      const uint32_t later = blocks[std::min(i + kDistance, blocks.size() - 1)];
      mram_.prefetch(later, kBlockBytes);
      mram_copy_.prefetch(later, kBlockBytes);
      visit(blocks[i]);
    }
  }

  /// Calls `visit(address, was, now)` for each word of these granules of an MRAM block that differs
  /// from its copy.
  void for_each_change(uint32_t block, GranuleSet granules, auto visit) const {
    if (granules == 0) return;
    const std::string_view was = read(mram_copy_, block);
    const std::string_view now = read(mram_, block);
    const auto at = []<class T>(std::string_view bytes, uint32_t offset, T value) {
      std::memcpy(&value, &bytes[offset], sizeof value);
      return value;
    };
    GranuleSet changed = 0;
    for (uint32_t offset = now.size(); offset > 0;) {
      offset -= kGranuleBytes;
      changed = 2 * changed + (at(was, offset, uint64_t{}) != at(now, offset, uint64_t{}) ? 1 : 0);
    }
    for_each_granule(0, changed & granules, [&](uint32_t granule) {
      for (const uint32_t offset : {granule, granule + 4}) {
        const uint32_t old_word = at(was, offset, uint32_t{});
        const uint32_t new_word = at(now, offset, uint32_t{});
        if (old_word != new_word) visit(block + offset, old_word, new_word);
      }
    });
  }

  void update_block(uint32_t block) { mram_copy_.write(block, read(mram_, block)); }
  /// Call when MRAM's copy is up to date, which then takes memory only for what changes. WRAM's is
  /// lost until `update_wram`.
  void shrink() {
    mram_copy_.share_pages_of(mram_);
    wram_copy_.release();
  }
  void update_wram() { copy_wram(wram_, wram_copy_); }

  static void copy_wram(const dpu::Memory& from, dpu::Memory& to) {
    std::memcpy(to.data(), from.data(), from.size());
  }

 private:
  /// The last block of a memory may be short.
  static std::string_view read(const dpu::Memory& memory, uint32_t block) {
    return memory.read(block, std::min<uint64_t>(kBlockBytes, memory.size() - block));
  }

  const dpu::Memory& wram_;
  const dpu::Memory& mram_;
  dpu::Memory wram_copy_;
  dpu::Memory mram_copy_;
  HeapView view_;
};

}  // namespace pimgc
