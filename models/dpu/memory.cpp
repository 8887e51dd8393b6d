#include "models/dpu/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <utility>

#include "support/error.hpp"

namespace pimgc::dpu {

Memory::Memory(std::string_view name, size_t size)
    : name_(name),
      size_(size),
      data_(static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      is_written_(size / kBlockBytes + 1) {
  if (data_ == MAP_FAILED) throw std::bad_alloc();
}

Memory::~Memory() { munmap(data_, size_); }

std::string_view Memory::read(uint64_t address, uint64_t bytes) const {
  check(address, bytes);
  return {data_ + address, bytes};
}

void Memory::write(uint64_t address, std::string_view bytes) {
  if (bytes.empty()) return;
  check(address, bytes.size());
  std::memcpy(data_ + address, bytes.data(), bytes.size());
  note_write(address, bytes.size());
}

void Memory::zero(uint64_t address, uint64_t bytes) {
  check(address, bytes);
  // Writing zeros over zeros would make the host back pages that nobody uses.
  for (const uint64_t end = address + bytes; address < end; address += kBlockBytes) {
    const std::string_view block = read(address, std::min<uint64_t>(kBlockBytes, end - address));
    if (block.find_first_not_of('\0') == std::string_view::npos) continue;
    std::memset(data_ + address, 0, block.size());
    record(address, block.size());
  }
}

std::vector<uint32_t> Memory::take_written_blocks() {
  for (const uint32_t address : written_blocks_) is_written_[address / kBlockBytes] = false;
  return std::exchange(written_blocks_, {});
}

void Memory::check(uint64_t address, uint64_t bytes) const {
  if (contains(address, bytes)) return;
  throw InputError("{} bytes at {:#x} lie outside the {} bytes of {}", bytes, address, size_,
                   name_);
}

void Memory::record(uint64_t address, uint64_t bytes) {
  for (uint64_t block = address / kBlockBytes; block * kBlockBytes < address + bytes; ++block) {
    if (is_written_[block]) continue;
    is_written_[block] = true;
    written_blocks_.push_back(static_cast<uint32_t>(block * kBlockBytes));
  }
}

}  // namespace pimgc::dpu
