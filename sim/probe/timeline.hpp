#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "sim/run/probes.hpp"

namespace pimgc {

/// Writes the Trace Event JSON that Perfetto opens: phases and steps for the whole run, and within
/// a window what each tasklet does.
class Timeline : public dpu::Tracer {
 public:
  /// Viewers struggle with more, so the window ends here.
  static constexpr uint64_t kMaxTaskletEvents = 500'000;

  Timeline(std::ostream& out, const dpu::Machine& machine, dpu::Window window);

  void on_load(const dpu::Program& /*program*/) override {}
  void on_issue(const dpu::Issue& issue) override;
  void add(const Span& span);
  void finish();

  bool was_cut_short() const { return tasklet_events_ >= kMaxTaskletEvents; }

 private:
  static constexpr uint32_t kPhaseTrack = 0;
  static constexpr uint32_t kStepTrack = 1;
  static constexpr uint32_t kFirstTaskletTrack = 2;

  struct Slice {
    std::string name;
    dpu::Cycles start = 0;
    dpu::Cycles end = 0;
    uint32_t bytes = 0;
    bool is_closed = false;  ///< What follows is a slice of its own, even under the same name.
  };

  void extend(uint32_t track, Slice slice);
  void write(uint32_t track, const Slice& slice);

  std::ostream& out_;
  double clock_mhz_;
  std::array<std::optional<Slice>, kFirstTaskletTrack + dpu::kMaxTasklets> open_;
  uint64_t tasklet_events_ = 0;
};

}  // namespace pimgc
