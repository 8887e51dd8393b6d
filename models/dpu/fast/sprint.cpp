#include "models/dpu/fast/sprint.hpp"

#include "models/dpu/fast/attempt.hpp"
#include "models/dpu/fast/claims.hpp"

namespace pimgc::dpu::fast {
namespace {

[[gnu::noinline]] bool claim(Sprint& sprint, uint32_t cell, Access access) {
  if (sprint.mode == Sprint::Mode::Poll) {
    if (access == Access::Write) return false;
    *sprint.next_polled++ = cell;
  }
  return sprint.claims->try_to_use(cell, sprint.clock, access);
}

struct SprintBus : DecliningBus {
  bool is_repeat() const { return sprint.mode == Sprint::Mode::Repeat; }

  bool may_use(uint32_t address, uint32_t bytes, Access access) const {
    const uint32_t cell = address / kCellBytes;
    return sprint.in_wram(address, bytes) && claim(sprint, cell, access) &&
           (bytes <= kCellBytes || claim(sprint, cell + 1, access));
  }

  void enter(Entry entry) const { *sprint.journal_end++ = entry; }

  template <class T>
  T load(uint32_t address) {
    if (is_repeat()) {
      const uint64_t low = sprint.journal_end++->value;
      return sizeof(T) > kCellBytes ? uint64_t{sprint.journal_end++->value} << 32 | low : low;
    }
    if (!may_use(address, sizeof(T), Access::Read)) return decline<T>();
    const auto value = sprint.read<T>(address);
    enter({static_cast<uint32_t>(value), Entry::kRead});
    if (sizeof(T) > kCellBytes) enter({static_cast<uint32_t>(uint64_t{value} >> 32), Entry::kRead});
    return value;
  }

  template <class T>
  void store(uint32_t address, T value) {
    if (is_repeat()) {
      sprint.journal_end += (sizeof(T) + kCellBytes - 1) / kCellBytes;
      return;
    }
    if (!may_use(address, sizeof(T), Access::Write)) return decline();
    for (uint32_t offset = 0; offset < sizeof(T); offset += kCellBytes) {
      const uint32_t cell = address / kCellBytes * kCellBytes + offset;
      enter({sprint.read<uint32_t>(cell), Entry::kWritten + cell});
    }
    sprint.write(address, value);
  }

  /// A release needs no turn, since whoever tries the lock next asks whether it has issued.
  bool set_lock(uint32_t bit, bool value) {
    if (is_repeat()) {
      ++sprint.journal_end;
      return true;
    }
    if (value || sprint.mode == Sprint::Mode::Poll || bit >= sprint.lock_bits ||
        !sprint.locks[bit]) {
      return decline<bool>();
    }
    enter({bit, Entry::kRelease});
    sprint.locks[bit] = false;
    sprint.lock_users[bit].release = sprint.clock;
    sprint.passed_waiters |= sprint.lock_users[bit].waiters;
    return true;
  }

  Sprint& sprint;
};

template <class ShapeType>
uint32_t run_in_sprint(const Operation& operation, Sprint& sprint) {
  SprintBus bus{{}, sprint};
  return attempt(ShapeType(operation.shape), operation, sprint, bus);
}

}  // namespace

SprintHandler sprint_handler(const Shape& shape) {
  return handler_for(shape, []<class ShapeType> { return &run_in_sprint<ShapeType>; });
}

}  // namespace pimgc::dpu::fast
