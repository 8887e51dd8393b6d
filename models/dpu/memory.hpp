#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace pimgc::dpu {

static_assert(std::endian::native == std::endian::little, "DPU memory is copied as it lies");

/// A zeroed range of bytes that costs the host memory only where it is written.
class Memory {
 public:
  /// Writes are remembered in blocks of this size.
  static constexpr uint32_t kBlockBytes = 256;

  Memory(std::string_view name, size_t size);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  std::string_view name() const { return name_; }
  size_t size() const { return size_; }
  bool contains(uint64_t address, uint64_t bytes) const { return address + bytes <= size_; }

  /// Unchecked and unrecorded access, for the engine.
  char* data() { return data_; }
  const char* data() const { return data_; }

  /// Records a write through `data`, of at least one byte.
  void note_write(uint64_t address, uint64_t bytes) {
    high_water_ = std::max(high_water_, address + bytes);
    const uint64_t block = address / kBlockBytes;
    if (!is_written_[block] || (address + bytes - 1) / kBlockBytes != block) record(address, bytes);
  }

  /// These throw InputError outside the memory.
  std::string_view read(uint64_t address, uint64_t bytes) const;
  void write(uint64_t address, std::string_view bytes);
  void zero(uint64_t address, uint64_t bytes);

  template <class T>
  T read_as(uint64_t address) const {
    T value;
    read(address, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  template <class T>
  void write_as(uint64_t address, const T& value) {
    write(address, {reinterpret_cast<const char*>(&value), sizeof value});
  }

  /// The addresses of the blocks that `write` and `zero` have touched since the last call.
  std::vector<uint32_t> take_written_blocks();
  /// The first address above everything that `write` has touched.
  uint64_t high_water() const { return high_water_; }

 private:
  void check(uint64_t address, uint64_t bytes) const;
  void record(uint64_t address, uint64_t bytes);

  std::string_view name_;
  size_t size_;
  char* data_;
  uint64_t high_water_ = 0;
  std::vector<bool> is_written_;
  std::vector<uint32_t> written_blocks_;
};

}  // namespace pimgc::dpu
