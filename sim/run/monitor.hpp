#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "sim/heap/verifier.hpp"
#include "sim/run/phase_log.hpp"

namespace pimgc {

struct CollectionCounts {
  uint64_t minor = 0;
  uint64_t major = 0;
  uint64_t verified = 0;
  uint64_t promoted = 0;
  std::optional<uint64_t> live;  ///< After the last major collection.
};

/// Called now and then during a run, with the simulated time and the collections so far.
using ProgressReport = std::function<void(double seconds, uint64_t collections)>;

/// Follows a kernel's marks: logs its phases, counts its objects and verifies its collections.
/// A bad heap ends the run with a HeapError that names the collection.
class Monitor : public dpu::Observer {
 public:
  Monitor(dpu::Dpu& dpu, const HeapMap& map, bool verify, ProgressReport progress);

  void on_mark(uint32_t tasklet, const dpu::Mark& mark) override;
  void on_progress() override;

  PhaseLog& phases() { return phases_; }
  const CollectionCounts& counts() const { return counts_; }

 private:
  void begin_collection(uint32_t tasklet, const std::string& kind);
  void end_collection(uint32_t tasklet);

  const dpu::Dpu& dpu_;
  HeapView heap_;
  PhaseLog phases_;
  std::optional<Verifier> verifier_;
  ProgressReport progress_;
  CollectionCounts counts_;
  bool is_collecting_ = false;
  bool is_major_ = false;
  uint32_t old_top_before_ = 0;
};

}  // namespace pimgc
