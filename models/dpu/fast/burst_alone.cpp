#include "models/dpu/fast/burst.hpp"

namespace pimgc::dpu::fast {
namespace {

struct AloneBus : DecliningBus {
  static constexpr auto kHandler = &Operation::alone;
  static constexpr bool kKeepsSteps = false;

  template <class T>
  T load(uint32_t address) {
    if (!burst.bounds.in_wram(address, sizeof(T))) return decline<T>();
    return burst.bounds.read<T>(address);
  }

  template <class T>
  void store(uint32_t address, T value) {
    if (!burst.bounds.in_wram(address, sizeof(T))) return decline();
    burst.bounds.write(address, value);
  }

  /// A burst does not count waiting, so it declines an acquire that would fail.
  bool set_lock(uint32_t bit, bool value) {
    const std::span<Lock> locks = burst.bounds.locks;
    if (bit >= locks.size() || (value && locks[bit] != 0)) return decline<bool>();
    return exchange_lock(locks[bit], value);
  }

  Burst& burst;
};

}  // namespace

BurstHandler handler_alone(const Shape& shape) {
  return handler_for(shape, []<class ShapeType> { return &continue_burst<AloneBus, ShapeType>; });
}

}  // namespace pimgc::dpu::fast
