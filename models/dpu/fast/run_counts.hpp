#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/dpu/program.hpp"

namespace pimgc::dpu::fast {

/// Changes to Counters::executed that have yet to be made. A range of any length costs the same.
class RunCounts {
 public:
  explicit RunCounts(size_t sites) : differences_(sites + 1) {}

  /// `runs` wraps, and so may take runs away.
  void add(Site first, uint32_t sites, uint64_t runs) {
    differences_[first] += runs;
    differences_[first + sites] -= runs;
  }

  void hand_in(std::span<uint64_t> executed) {
    uint64_t runs = 0;
    for (size_t site = 0; site < executed.size(); ++site) {
      runs += std::exchange(differences_[site], 0);
      executed[site] += runs;
    }
    differences_.back() = 0;
  }

 private:
  /// By site, its runs less those of the site before.
  std::vector<uint64_t> differences_;
};

}  // namespace pimgc::dpu::fast
