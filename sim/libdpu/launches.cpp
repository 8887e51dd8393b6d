// Launching and waiting. A launch is the only job that runs beside the caller: any other waits
// for it, which keeps the SDK's order.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/libdpu/errors.hpp"
#include "sim/libdpu/handles.hpp"
#include "sim/libdpu/report.hpp"
#include "support/parallel.hpp"

namespace pimgc::libdpu {
namespace {

void run(const std::vector<dpu_t*>& dpus) {
  std::vector<dpu::Stop> stops(dpus.size());
  std::vector<dpu::SlotCycles> before(dpus.size());
  parallel_for(dpus.size(), available_cores(), [&](size_t i) {
    before[i] = dpus[i]->model.counters().slots;
    stops[i] = dpus[i]->model.launch();
  });

  dpu::Cycles longest = 0;
  uint64_t instructions = 0;
  std::string first_fault;
  for (size_t i = 0; i < dpus.size(); ++i) {
    const dpu::SlotCycles& after = dpus[i]->model.counters().slots;
    longest = std::max(longest, after.total() - before[i].total());
    instructions += after.instructions() - before[i].instructions();
    dpus[i]->has_faulted = stops[i].reason != dpu::Stop::Reason::AllStopped;
    if (dpus[i]->has_faulted && first_fault.empty()) {
      first_fault = fmt::format("DPU {}: {}", dpus[i]->id, stops[i].message);
    }
  }
  const dpu::Machine& machine = dpus[0]->model.machine();
  Report::of_process().add("kernel", machine.seconds(longest), instructions);
  Report::of_process().add("launch", machine.host.launch_microseconds / 1e6);
  if (!first_fault.empty()) throw Failure(DPU_ERR_DPU_FAULT, first_fault);
}

void launch(const dpu_set_t& set, dpu_launch_policy_t policy) {
  const std::vector<dpu_t*> dpus = synchronise(set);
  for (const dpu_t* dpu : dpus) {
    if (!dpu->program) throw Failure(DPU_ERR_NO_PROGRAM_LOADED);
    if (dpu->has_faulted) throw Failure(DPU_ERR_DPU_FAULT);
  }
  if (policy == DPU_SYNCHRONOUS) return run(dpus);
  const std::shared_future<void> running = std::async(std::launch::async, run, dpus);
  for (dpu_rank_t* rank : ranks_of(set)) rank->launch = running;
}

}  // namespace

std::vector<dpu_t*> synchronise(const dpu_set_t& set) {
  std::vector<dpu_t*> dpus = idle_dpus(set);
  std::vector<std::shared_future<void>> launches;
  for (dpu_rank_t* rank : ranks_of(set)) {
    if (rank->launch.valid()) launches.push_back(std::exchange(rank->launch, {}));
  }
  try {
    for (const std::shared_future<void>& launch : launches) launch.get();
  } catch (const Failure& failure) {
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the SDK adds the flag so.
    throw Failure(static_cast<dpu_error_t>(failure.code | DPU_ERR_ASYNC_JOBS), failure.what());
  }
  return dpus;
}

}  // namespace pimgc::libdpu

using namespace pimgc::libdpu;

dpu_error_t dpu_launch(dpu_set_t set, dpu_launch_policy_t policy) {
  return guarded([&] { launch(set, policy); });
}

dpu_error_t dpu_sync(dpu_set_t set) {
  return guarded([&] { synchronise(set); });
}

dpu_error_t dpu_status(dpu_set_t set, bool* is_done, bool* has_faulted) {
  *has_faulted = std::ranges::any_of(idle_dpus(set), &dpu_t::has_faulted);
  *is_done = true;
  return DPU_OK;
}

dpu_error_t dpu_callback(dpu_set_t set, dpu_error_t (*callback)(dpu_set_t, uint32_t, void*),
                         void* argument, dpu_callback_flags_t flags) {
  if ((flags & (DPU_CALLBACK_NONBLOCKING | DPU_CALLBACK_ASYNC)) == DPU_CALLBACK_NONBLOCKING) {
    return DPU_ERR_NONBLOCKING_SYNC_CALLBACK;
  }
  dpu_error_t error = dpu_sync(set);
  if ((flags & DPU_CALLBACK_SINGLE_CALL) != 0) {
    return error != DPU_OK ? error : callback(set, UINT32_MAX, argument);
  }
  dpu_set_t rank{};
  uint32_t index = 0;
  DPU_RANK_FOREACH(set, rank, index) {
    if (error == DPU_OK) error = callback(rank, index, argument);
  }
  return error;
}
