#include "models/dpu/fast/burst.hpp"

namespace pimgc::dpu::fast {
namespace {

struct AheadBus : DecliningBus {
  static constexpr auto kHandler = &Operation::ahead;
  static constexpr bool kKeepsSteps = true;

  template <class T>
  T load(uint32_t address) {
    if (!burst.bounds.in_wram(address, sizeof(T))) return decline<T>();
    Claim& claim = burst.claims[address / kCellBytes];
    if (claim.bars_reading(burst.self)) return decline<T>();
    claim.add_reader(burst.self);
    return burst.bounds.read<T>(address);
  }

  template <class T>
  void store(uint32_t address, T value) {
    if (!burst.bounds.in_wram(address, sizeof(T))) return decline();
    Claim& claim = burst.claims[address / kCellBytes];
    if (claim.bars_writing(burst.self)) return decline();
    claim.set_writer(burst.self);
    const uint32_t cell = address - address % kCellBytes;
    burst.overwrites[burst.overwrite_count++] = {cell, burst.bounds.read<uint64_t>(cell)};
    burst.bounds.write(address, value);
  }

  Burst& burst;
};

}  // namespace

BurstHandler handler_ahead(const Shape& shape) {
  return handler_for(shape, []<class ShapeType> { return &continue_burst<AheadBus, ShapeType>; });
}

}  // namespace pimgc::dpu::fast
