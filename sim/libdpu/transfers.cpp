// Moving bytes between the host and DPUs, by the SDK's rules.
#include <fmt/core.h>

#include <algorithm>

#include "models/dpu/elf.hpp"
#include "models/link/link.hpp"
#include "sim/libdpu/errors.hpp"
#include "sim/libdpu/handles.hpp"
#include "sim/libdpu/report.hpp"

namespace pimgc::libdpu {
namespace {

using dpu::Direction;
using dpu::Space;

struct Transfer {
  Direction direction;
  dpu_symbol_t symbol;
  uint32_t offset;
  size_t bytes;
};

void copy(dpu_t& dpu, const Transfer& transfer, void* buffer) {
  if (transfer.symbol.address >= dpu::elf::base_of(Space::Iram)) {
    throw Failure(DPU_ERR_INVALID_IRAM_ACCESS);
  }
  const Space space =
      transfer.symbol.address >= dpu::elf::base_of(Space::Mram) ? Space::Mram : Space::Wram;
  const uint64_t address =
      uint64_t{transfer.symbol.address} - dpu::elf::base_of(space) + transfer.offset;
  dpu::Memory& memory = space == Space::Mram ? dpu.model.mram() : dpu.model.wram();
  const uint32_t unit = space == Space::Mram ? dpu::kDmaAlignment : 4;
  if ((address | transfer.bytes) % unit != 0 || !memory.contains(address, transfer.bytes)) {
    throw Failure(space == Space::Mram ? DPU_ERR_INVALID_MRAM_ACCESS : DPU_ERR_INVALID_WRAM_ACCESS,
                  fmt::format("{} bytes at {:#x}: both must be multiples of {}, inside {}",
                              transfer.bytes, address, unit, memory.name()));
  }
  if (transfer.direction == Direction::Write) {
    return memory.write(address, {static_cast<const char*>(buffer), transfer.bytes});
  }
  memory.read(address, transfer.bytes).copy(static_cast<char*>(buffer), transfer.bytes);
}

/// With each DPU's prepared buffer, unless there is one for all.
void perform(const dpu_set_t& set, const Transfer& transfer, const void* for_all = nullptr) {
  if (transfer.bytes > transfer.symbol.size ||
      transfer.offset > transfer.symbol.size - transfer.bytes) {
    throw Failure(DPU_ERR_INVALID_SYMBOL_ACCESS,
                  fmt::format("{} bytes at offset {} overrun a symbol of {}", transfer.bytes,
                              transfer.offset, transfer.symbol.size));
  }
  const std::vector<dpu_t*> dpus = synchronise(set);
  uint32_t users = 0;
  for (dpu_t* dpu : dpus) {
    void* buffer = for_all != nullptr ? const_cast<void*>(for_all) : dpu->prepared;
    if (buffer == nullptr) continue;
    copy(*dpu, transfer, buffer);
    ++users;
  }
  const link::Link bus = link::Link::host_bus(dpus[0]->model.machine().host, dpus.size());
  Report::of_process().add(transfer.direction == Direction::Write ? "to_dpu" : "from_dpu",
                           bus.microseconds(transfer.direction, transfer.bytes, users) / 1e6,
                           transfer.bytes * users);
}

dpu_symbol_t find_symbol(const dpu_set_t& set, const char* name) {
  const std::vector<dpu_t*> dpus = idle_dpus(set);
  for (const dpu_t* dpu : dpus) {
    if (!dpu->program) throw Failure(DPU_ERR_NO_PROGRAM_LOADED);
    if (dpu->program != dpus[0]->program) throw Failure(DPU_ERR_DIFFERENT_DPU_PROGRAMS);
  }
  dpu_symbol_t symbol{};
  if (dpu_get_symbol(dpus[0]->program.get(), name, &symbol) == DPU_OK) return symbol;
  throw Failure(DPU_ERR_UNKNOWN_SYMBOL,
                fmt::format("no symbol '{}' is in MRAM or marked __host", name));
}

template <class Call>
dpu_error_t with_symbol(const dpu_set_t& set, const char* name, Call call) {
  dpu_symbol_t symbol{};
  const dpu_error_t error = guarded([&] { symbol = find_symbol(set, name); });
  return error != DPU_OK ? error : call(symbol);
}

}  // namespace
}  // namespace pimgc::libdpu

using namespace pimgc::libdpu;

dpu_error_t dpu_copy_to_symbol(dpu_set_t set, dpu_symbol_t symbol, uint32_t offset,
                               const void* from, size_t bytes) {
  return guarded([&] { perform(set, {Direction::Write, symbol, offset, bytes}, from); });
}

dpu_error_t dpu_copy_from_symbol(dpu_set_t set, dpu_symbol_t symbol, uint32_t offset, void* to,
                                 size_t bytes) {
  if (set.kind != DPU_SET_DPU) return DPU_ERR_INVALID_DPU_SET;
  return guarded([&] { perform(set, {Direction::Read, symbol, offset, bytes}, to); });
}

dpu_error_t dpu_broadcast_to_symbol(dpu_set_t set, dpu_symbol_t symbol, uint32_t offset,
                                    const void* from, size_t bytes, dpu_xfer_flags_t /*flags*/) {
  return dpu_copy_to_symbol(set, symbol, offset, from, bytes);
}

dpu_error_t dpu_prepare_xfer(dpu_set_t set, void* buffer) {
  dpu_set_t member{};
  DPU_FOREACH(set, member) { member.dpu->prepared = buffer; }
  return DPU_OK;
}

dpu_error_t dpu_push_xfer_symbol(dpu_set_t set, dpu_xfer_t direction, dpu_symbol_t symbol,
                                 uint32_t offset, size_t bytes, dpu_xfer_flags_t flags) {
  const Direction way = direction == DPU_XFER_TO_DPU ? Direction::Write : Direction::Read;
  const dpu_error_t error = guarded([&] { perform(set, {way, symbol, offset, bytes}); });
  if ((flags & DPU_XFER_NO_RESET) == 0) dpu_prepare_xfer(set, nullptr);
  return error;
}

dpu_error_t dpu_copy_to(dpu_set_t set, const char* symbol, uint32_t offset, const void* from,
                        size_t bytes) {
  return with_symbol(set, symbol, [&](dpu_symbol_t found) {
    return dpu_copy_to_symbol(set, found, offset, from, bytes);
  });
}

dpu_error_t dpu_copy_from(dpu_set_t set, const char* symbol, uint32_t offset, void* to,
                          size_t bytes) {
  return with_symbol(set, symbol, [&](dpu_symbol_t found) {
    return dpu_copy_from_symbol(set, found, offset, to, bytes);
  });
}

dpu_error_t dpu_broadcast_to(dpu_set_t set, const char* symbol, uint32_t offset, const void* from,
                             size_t bytes, dpu_xfer_flags_t /*flags*/) {
  return dpu_copy_to(set, symbol, offset, from, bytes);
}

dpu_error_t dpu_push_xfer(dpu_set_t set, dpu_xfer_t direction, const char* symbol, uint32_t offset,
                          size_t bytes, dpu_xfer_flags_t flags) {
  return with_symbol(set, symbol, [&](dpu_symbol_t found) {
    return dpu_push_xfer_symbol(set, direction, found, offset, bytes, flags);
  });
}
