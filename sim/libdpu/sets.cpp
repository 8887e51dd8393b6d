// Allocating DPUs, and going through them.
#include <algorithm>
#include <cstdlib>
#include <list>
#include <mutex>

#include "models/link/link.hpp"
#include "sim/config/config.hpp"
#include "sim/libdpu/errors.hpp"
#include "sim/libdpu/handles.hpp"
#include "sim/libdpu/report.hpp"

namespace pimgc::libdpu {
namespace {

using link::kDpusPerRank;

constexpr uint32_t kRanks = 40;

/// Programs that were written for hardware may rely on what it does with a misaligned DMA.
dpu::Machine chosen_machine() {
  Settings settings;
  settings.add_assignment("machine.dma.misaligned=truncate");
  if (const char* file = std::getenv("PIMGC_CONFIG")) settings.add_file(file);
  return resolve_machine(settings).machine;
}

/// As in the SDK, a set takes whole ranks, whatever part of the last it uses.
class System {
 public:
  static System& of_process() {
    // A launch may still report while the system is destroyed, so the report must be older.
    Report::of_process();
    static System system;
    return system;
  }

  dpu_set_t allocate(uint64_t dpus) {
    const dpu::Machine machine = chosen_machine();
    const std::scoped_lock lock(mutex_);
    const uint64_t available = std::ranges::count_if(ranks_, std::logical_not()) * kDpusPerRank;
    if (dpus == DPU_ALLOCATE_ALL) dpus = available;
    if (dpus == 0 || dpus > available) throw Failure(DPU_ERR_ALLOCATION);
    std::vector<dpu_rank_t*>& list = lists_.emplace_back();
    for (uint32_t id = 0; dpus > 0; ++id) {
      if (ranks_[id]) continue;
      ranks_[id] = std::make_unique<dpu_rank_t>(dpu_rank_t{.id = id});
      dpu_rank_t& rank = *list.emplace_back(ranks_[id].get());
      for (; dpus > 0 && rank.dpus.size() < kDpusPerRank; --dpus) {
        rank.dpus.push_back(
            std::make_unique<dpu_t>(rank, id * kDpusPerRank + rank.dpus.size(), machine));
      }
    }
    return {.kind = DPU_SET_RANKS, .list = {static_cast<uint32_t>(list.size()), list.data()}};
  }

  void release(const dpu_set_t& set) {
    const std::scoped_lock lock(mutex_);
    const auto list = std::ranges::find_if(lists_, [&](const std::vector<dpu_rank_t*>& ranks) {
      return set.kind == DPU_SET_RANKS && ranks.data() == set.list.ranks &&
             ranks.size() == set.list.nr_ranks;
    });
    if (list == lists_.end()) throw Failure(DPU_ERR_INVALID_DPU_SET);
    guarded([&] { synchronise(set); });  // Shows a fault that nobody asked about.
    for (const dpu_rank_t* rank : *list) ranks_[rank->id].reset();
    lists_.erase(list);
  }

  ~System() {
    for (const auto& rank : ranks_) {
      if (rank && rank->launch.valid()) rank->launch.wait();
    }
  }

 private:
  std::mutex mutex_;
  std::array<std::unique_ptr<dpu_rank_t>, kRanks> ranks_;
  std::list<std::vector<dpu_rank_t*>> lists_;
};

dpu_error_t allocate(uint64_t dpus, dpu_set_t* set) {
  return guarded([&] { *set = System::of_process().allocate(dpus); }, DPU_ERR_INVALID_PROFILE);
}

}  // namespace

std::span<dpu_rank_t* const> ranks_of(const dpu_set_t& set) {
  if (set.kind == DPU_SET_DPU) return {&set.dpu->rank, 1};
  return {set.list.ranks, set.list.nr_ranks};
}

std::vector<dpu_t*> idle_dpus(const dpu_set_t& set) {
  std::vector<dpu_t*> dpus;
  for (const dpu_rank_t* rank : ranks_of(set)) {
    if (rank->launch.valid()) rank->launch.wait();
    for (const auto& dpu : rank->dpus) {
      if (set.kind == DPU_SET_RANKS || dpu.get() == set.dpu) dpus.push_back(dpu.get());
    }
  }
  return dpus;
}

}  // namespace pimgc::libdpu

using namespace pimgc::libdpu;

/// Tells this library from the SDK's.
extern "C" const bool pimgc_simulates_dpus = true;  // NOLINT(readability-identifier-naming)

dpu_error_t dpu_alloc(uint32_t dpus, const char* /*profile*/, dpu_set_t* set) {
  return allocate(dpus, set);
}

dpu_error_t dpu_alloc_ranks(uint32_t ranks, const char* /*profile*/, dpu_set_t* set) {
  return allocate(ranks == DPU_ALLOCATE_ALL ? ranks : uint64_t{ranks} * kDpusPerRank, set);
}

dpu_error_t dpu_free(dpu_set_t set) {
  return guarded(
      [&] {
        System::of_process().release(set);
        Report::of_process().save();
      },
      DPU_ERR_SYSTEM);
}

dpu_error_t dpu_get_nr_ranks(dpu_set_t set, uint32_t* ranks) {
  *ranks = ranks_of(set).size();
  return DPU_OK;
}

dpu_error_t dpu_get_nr_dpus(dpu_set_t set, uint32_t* dpus) {
  *dpus = 0;
  for (const dpu_rank_t* rank : ranks_of(set)) {
    *dpus += set.kind == DPU_SET_DPU ? 1 : rank->dpus.size();
  }
  return DPU_OK;
}

dpu_set_rank_iterator_t dpu_set_rank_iterator_from(dpu_set_t* set) {
  dpu_set_rank_iterator_t iterator{.set = set};
  dpu_set_rank_iterator_next(&iterator);
  return iterator;
}

void dpu_set_rank_iterator_next(dpu_set_rank_iterator_t* iterator) {
  iterator->count = iterator->next_idx++;
  iterator->has_next = iterator->count < ranks_of(*iterator->set).size();
  iterator->next = *iterator->set;
  if (iterator->next.kind == DPU_SET_RANKS) {
    iterator->next.list = {1, iterator->set->list.ranks + iterator->count};
  }
}

dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(dpu_set_t* set) {
  dpu_set_dpu_iterator_t iterator{
      .rank_iterator = dpu_set_rank_iterator_from(set), .has_next = true, .next = *set};
  if (set->kind == DPU_SET_RANKS) dpu_set_dpu_iterator_next(&iterator);
  iterator.count = 0;
  return iterator;
}

void dpu_set_dpu_iterator_next(dpu_set_dpu_iterator_t* iterator) {
  dpu_set_rank_iterator_t& ranks = iterator->rank_iterator;
  ++iterator->count;
  if (!ranks.has_next) return;
  if (ranks.next.kind == DPU_SET_DPU ||
      iterator->next_idx == ranks.next.list.ranks[0]->dpus.size()) {
    dpu_set_rank_iterator_next(&ranks);
    iterator->next_idx = 0;
  }
  iterator->has_next = ranks.has_next;
  if (ranks.has_next) {
    iterator->next = {.kind = DPU_SET_DPU,
                      .dpu = ranks.next.list.ranks[0]->dpus[iterator->next_idx++].get()};
  }
}
