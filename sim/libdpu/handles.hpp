// What lies behind the API's opaque pointers.
#pragma once

#include <future>
#include <memory>
#include <span>
#include <vector>

#include "models/dpu/dpu.hpp"
#include "sim/libdpu/include/dpu.h"

// NOLINTBEGIN(readability-identifier-naming): the SDK chose these names.
struct dpu_program_t {
  pimgc::dpu::Program program;
};

struct dpu_t {
  dpu_t(dpu_rank_t& owner, uint32_t number, const pimgc::dpu::Machine& machine)
      : rank(&owner), id(number), model(machine) {}

  dpu_rank_t* rank;
  uint32_t id;
  pimgc::dpu::Dpu model;
  std::shared_ptr<dpu_program_t> program;
  void* prepared = nullptr;
  bool has_faulted = false;  ///< Until the next load.
};

struct dpu_rank_t {
  uint32_t id = 0;
  std::vector<std::unique_ptr<dpu_t>> dpus;
  /// An asynchronous launch. It comes last, so that it ends before its DPUs do.
  std::shared_future<void> launch;
};
// NOLINTEND(readability-identifier-naming)

namespace pimgc::libdpu {

std::span<dpu_rank_t* const> ranks_of(const dpu_set_t& set);

/// The set's DPUs, once no launch is running on their ranks.
std::vector<dpu_t*> idle_dpus(const dpu_set_t& set);
/// The same, but throws Failure if such a launch faulted.
std::vector<dpu_t*> synchronise(const dpu_set_t& set);

}  // namespace pimgc::libdpu
