#include "sim/heap/write_log.hpp"

#include <utility>

namespace pimgc {

std::vector<uint32_t> WriteLog::take(uint32_t heap) {
  if (map_.heaps == 1) return mram_.take_written_blocks();
  for (const uint32_t block : mram_.take_written_blocks()) {
    for (uint32_t owner = 0; owner < map_.heaps; ++owner) {
      const gc::Region room = map_.room_of(owner);
      if (block < room.end && room.start < block + dpu::Memory::kBlockBytes) {
        pending_[owner].insert(block);
      }
    }
  }
  const std::set<uint32_t> blocks = std::exchange(pending_[heap], {});
  return {blocks.begin(), blocks.end()};
}

}  // namespace pimgc
