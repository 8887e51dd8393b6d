#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "models/dpu/memory.hpp"

namespace pimgc {

/// Objects start on multiples of this many bytes.
inline constexpr uint32_t kGranuleBytes = 8;
inline constexpr uint32_t kBlockBytes = dpu::Memory::kBlockBytes;

/// Bit n stands for granule n of one block.
using GranuleSet = uint32_t;
static_assert(kBlockBytes / kGranuleBytes == 8 * sizeof(GranuleSet));

constexpr GranuleSet granule_of(uint32_t address) {
  return 1U << address % kBlockBytes / kGranuleBytes;
}

/// Calls `visit(address)` for each granule of the set.
void for_each_granule(uint32_t block, GranuleSet granules, auto visit) {
  for (; granules != 0; granules &= granules - 1) {
    visit(block + kGranuleBytes * std::countr_zero(granules));
  }
}

/// Calls `visit(block, granules)` for each block that a range touches, with the granules that it
/// touches there.
[[gnu::always_inline]] inline void for_each_block(uint32_t start, uint32_t bytes, auto visit) {
  if (bytes == 0) return;
  const uint32_t last = start + bytes - 1;
  GranuleSet granules = -granule_of(start);
  uint32_t block = start - start % kBlockBytes;
  for (; last - block >= kBlockBytes; block += kBlockBytes, granules = ~0U) visit(block, granules);
  visit(block, granules & (2 * granule_of(last) - 1));
}

/// A value, at first zero, for every `kUnitBytes` of the DPU's addresses. It takes memory only
/// where it is set.
template <class T, uint32_t kUnitBytes>
class AddressMap {
 public:
  const T& get(uint32_t address) const {
    static constexpr T kZero{};
    const size_t page = address / kPageBytes;
    return page < pages_.size() && pages_[page] ? (*pages_[page])[place(address)] : kZero;
  }

  T& operator[](uint32_t address) {
    const size_t page = address / kPageBytes;
    if (page >= pages_.size() || !pages_[page]) add_page(page);
    return (*pages_[page])[place(address)];
  }

  /// Resets whole pages, so the range must end on a power of two from 64 KiB, or past all in use.
  void reset_below(uint32_t end) {
    for (size_t page = 0; page < pages_.size() && page < end / kPageBytes; ++page) {
      if (pages_[page]) pages_[page]->fill(T());
    }
  }

  /// Calls `visit(address, value)` in order, but may pass over values that were never set.
  void for_each(auto visit, uint32_t end = ~0U) const {
    for (uint32_t page = 0; page < pages_.size() && page < end / kPageBytes; ++page) {
      for (uint32_t i = 0; pages_[page] && i < kPageBytes / kUnitBytes; ++i) {
        visit(page * kPageBytes + i * kUnitBytes, (*pages_[page])[i]);
      }
    }
  }

 private:
  static constexpr uint32_t kPageBytes = 8192;
  using Page = std::array<T, kPageBytes / kUnitBytes>;

  static size_t place(uint32_t address) { return address % kPageBytes / kUnitBytes; }

  [[gnu::noinline]] void add_page(size_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page] = std::make_unique<Page>();
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

template <class T>
using GranuleMap = AddressMap<T, kGranuleBytes>;
template <class T>
using BlockMap = AddressMap<T, kBlockBytes>;

}  // namespace pimgc
