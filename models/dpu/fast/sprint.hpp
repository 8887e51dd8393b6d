// A sprint runs one tasklet through many instructions with no regard to time, and counts the turns
// that they will take. It ends at its budget, or before an instruction that needs its own turn.
#pragma once

#include <cstdint>
#include <cstring>

#include "models/dpu/fast/journal.hpp"
#include "models/dpu/fast/operation.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

class Claims;

/// All that an instruction may reach in a sprint.
struct Sprint {
  enum class Mode : uint8_t {
    Ahead,
    Poll,    ///< One pass of what may be a wait loop, which must change nothing that is shared.
    Repeat,  ///< For a rewind. It reads its journal, and changes only the tasklet.
  };

  /// The turns since the scheduler took the tasklet up in which it did no useful work.
  struct Wasted {
    uint32_t replays = 0;
    uint32_t spins = 0;
  };

  /// WRAM's size is a multiple of 8, so an aligned access cannot straddle its end.
  bool in_wram(uint32_t address, uint32_t bytes) const {
    return address % bytes == 0 && address < wram_bytes;
  }

  template <class T>
  T read(uint32_t address) const {
    T value;
    std::memcpy(&value, wram + address, sizeof value);
    return value;
  }
  template <class T>
  void write(uint32_t address, T value) const {
    std::memcpy(wram + address, &value, sizeof value);
  }

  /// The core's copy is out of date while the scheduler runs.
  Tasklet tasklet;

  Stamp clock;    ///< The first turn of the next instruction.
  Stamp limit;    ///< No stretch starts from this turn on.
  Stamp settled;  ///< Every turn of any tasklet up to this one has issued.
  /// The tasklets that were spinning on the locks that it has released.
  TaskletSet passed_waiters = 0;
  TaskletSet self = 0;

  Entry* journal_end = nullptr;
  char* wram = nullptr;
  Stamp* last_uses = nullptr;         ///< By cell.
  StampWord* shared_reads = nullptr;  ///< By cell.
  Record* next_record = nullptr;
  const Record* records_end = nullptr;
  bool* locks = nullptr;
  LockUsers* lock_users = nullptr;
  int32_t lowest_stack_pointer = 0;
  uint32_t code_size = 0;

  Wasted wasted;

  uint64_t* executed = nullptr;  ///< By site.
  Claims* claims = nullptr;
  uint32_t lock_bits = 0;
  uint32_t wram_bytes = 0;
  Mode mode = Mode::Ahead;
  /// In a poll, where the next cell that it reads is noted.
  uint32_t* next_polled = nullptr;
};

SprintHandler sprint_handler(const Shape& shape);

}  // namespace pimgc::dpu::fast
