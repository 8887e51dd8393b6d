#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/dpu/machine.hpp"
#include "models/dpu/zeroed_array.hpp"

namespace pimgc::dpu {

static_assert(std::endian::native == std::endian::little, "DPU memory is copied as it lies");

/// The same arbitrary bits for the same number, on every run: what dirty memory holds.
constexpr uint64_t arbitrary_bits(uint64_t number) {
  // The output function of SplitMix64.
  uint64_t bits = (number + 1) * 0x9e37'79b9'7f4a'7c15;
  bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
  return bits ^ bits >> 31;
}

/// A range of bytes that costs the host memory and address space only for the pages that are
/// written. Asking for more than a page as one piece, by `data` or `read`, makes it contiguous for
/// good: that reserves all of its address space, and earlier views stop following its changes.
class Memory {
 public:
  /// Writes are remembered in blocks of this size.
  static constexpr uint32_t kBlockBytes = 256;
  static constexpr uint32_t kPageBytes = 16384;

  Memory(std::string_view name, size_t size, InitialMemory initial = InitialMemory::Zero);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  std::string_view name() const { return name_; }
  size_t size() const { return size_; }
  bool contains(uint64_t address, uint64_t bytes) const { return address + bytes <= size_; }

  /// Unchecked and unrecorded access.
  char* data() { return contiguous_ != nullptr ? contiguous_ : make_contiguous(); }
  const char* data() const { return contiguous_ != nullptr ? contiguous_ : make_contiguous(); }

  /// Records a write through `data`, of at least one byte.
  void note_write(uint64_t address, uint64_t bytes) {
    high_water_ = std::max(high_water_, address + bytes);
    const uint64_t block = address / kBlockBytes;
    if (!is_written(block) || address % kBlockBytes + bytes > kBlockBytes) [[unlikely]] {
      record(address, bytes);
    }
  }

  /// Unchecked copies of at least one byte, for DMAs. The write is recorded.
  void copy_out(uint64_t address, char* to, uint64_t bytes) const {
    const char* from = in_one_page(address, bytes);
    if (from == nullptr && is_blank(address, bytes)) from = kZeros.data();
    if (from == nullptr) [[unlikely]] {
      return gather(address, to, bytes);
    }
    copy_bytes(to, from, bytes);
  }
  void copy_in(uint64_t address, const char* from, uint64_t bytes) {
    note_write(address, bytes);
    char* to = in_one_page(address, bytes);
    if (to == nullptr) [[unlikely]] {
      return scatter(address, from, bytes);
    }
    copy_bytes(to, from, bytes);
  }

  /// Unchecked. The bytes where they lie if that is in one piece, and otherwise a copy in `buffer`.
  const char* view(uint64_t address, uint64_t bytes, std::string& buffer) const {
    if (const char* in_place = in_one_page(address, bytes)) return in_place;
    buffer.resize(bytes);
    gather(address, buffer.data(), bytes);
    return buffer.data();
  }

  /// Asks the host to cache bytes that will soon be used, or the first few hundred of them. Any
  /// address is allowed.
  [[gnu::always_inline]] void prefetch(uint64_t address, uint32_t bytes = 1) const {
    const char* first = address < size_ ? in_one_page(address, 1) : nullptr;
    if (first == nullptr) return;
    __builtin_prefetch(first);
    if (bytes <= kDmaAlignment) return;
    // Four lines of the host's cache need no loop, whose length it could not predict.
    const uint32_t last =
        std::min<uint32_t>({bytes, 256, kPageBytes - static_cast<uint32_t>(address % kPageBytes)}) -
        1;
    for (const uint32_t offset : {last / 3, 2 * last / 3, last}) __builtin_prefetch(first + offset);
  }

  /// These throw InputError outside the memory.
  std::string_view read(uint64_t address, uint64_t bytes) const;
  /// Like `read`, but never makes the memory contiguous.
  std::string copy(uint64_t address, uint64_t bytes) const;
  void write(uint64_t address, std::string_view bytes);
  void zero(uint64_t address, uint64_t bytes);

  template <class T>
  T read_as(uint64_t address) const {
    check(address, sizeof(T));
    T value;
    const char* from = in_one_page(address, sizeof value);
    if (from == nullptr) return gather_as<T>(address);
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  template <class T>
  void write_as(uint64_t address, const T& value) {
    write(address, {reinterpret_cast<const char*>(&value), sizeof value});
  }
  uint32_t word(uint64_t address) const { return read_as<uint32_t>(address); }

  /// The addresses of the blocks that have been written since the last call.
  std::vector<uint32_t> take_written_blocks();
  /// Takes the pages that `original` has made in place of its own, and both use each until one of
  /// them writes to it. Earlier views end. It does nothing if either memory is contiguous, or if
  /// `original` has written blocks that were not taken.
  void share_pages_of(const Memory& original);
  /// Gives a contiguous memory's pages back to the host. It then reads as zeros.
  void release();
  /// The first address above everything that `write` has touched.
  uint64_t high_water() const { return high_water_; }

 private:
  static constexpr std::array<char, kMaxDmaBytes> kZeros{};

  /// Most DMAs are of the least size, which then needs no call.
  static void copy_bytes(char* to, const char* from, uint64_t bytes) {
    if (bytes == kDmaAlignment) {
      std::memcpy(to, from, kDmaAlignment);
    } else {
      std::memmove(to, from, bytes);
    }
  }

  /// Null unless the bytes lie in one page, and that page exists.
  char* in_one_page(uint64_t address, uint64_t bytes) const {
    char* page = pages_[address / kPageBytes];
    const uint64_t offset = address % kPageBytes;
    return page != nullptr && offset + bytes <= kPageBytes ? page + offset : nullptr;
  }

  /// For bytes that `in_one_page` refuses: whether `kZeros` can stand for them.
  bool is_blank(uint64_t address, uint64_t bytes) const {
    return bytes <= kZeros.size() && address % kPageBytes + bytes <= kPageBytes &&
           is_dirty_[address / kPageBytes] == 0;
  }

  bool is_written(uint64_t block) const {
    return (written_bits_[block / 64] >> block % 64 & 1) != 0;
  }

  void check(uint64_t address, uint64_t bytes) const {
    if (!contains(address, bytes)) refuse(address, bytes);
  }
  [[noreturn]] void refuse(uint64_t address, uint64_t bytes) const;
  void record(uint64_t address, uint64_t bytes);
  void unshare(size_t page);

  void gather(uint64_t address, char* to, uint64_t bytes) const;
  template <class T>
  [[gnu::noinline]] T gather_as(uint64_t address) const {
    T value;
    gather(address, reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  void scatter(uint64_t address, const char* from, uint64_t bytes);
  char* make_page(size_t index) const;
  char* make_contiguous() const;

  std::string_view name_;
  size_t size_;
  uint64_t high_water_ = 0;
  ZeroedArray<uint64_t> written_bits_;  ///< A bit for each block.
  std::vector<uint32_t> written_blocks_;

  /// By page: until it is made, it reads as arbitrary bits and not as zeros.
  std::vector<uint8_t> is_dirty_;
  // Where the bytes lie is no part of the memory's value, so reading may change it.
  ZeroedArray<char*> pages_;
  /// By page, as far as any has been made. `record` copies a shared page before it is written.
  mutable std::vector<std::shared_ptr<char[]>> separate_pages_;
  mutable char* contiguous_ = nullptr;
};

}  // namespace pimgc::dpu
