#include "sim/probe/timeline.hpp"

#include <fmt/core.h>

#include <utility>

#include "sim/config/json.hpp"

namespace pimgc {

Timeline::Timeline(std::ostream& out, const dpu::Machine& machine, dpu::Window window)
    : Tracer(window), out_(out), clock_mhz_(machine.clock_mhz) {
  out_ << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n'
       << R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"DPU"}})";
}

void Timeline::on_issue(const dpu::Issue& issue) {
  Slice slice{issue.spins ? "spin" : "run", issue.start, issue.ready_at, issue.dma_bytes,
              issue.dma_bytes > 0 || issue.instruction.op == isa::Op::Stop};
  if (issue.dma_bytes > 0) {
    const char* verb = issue.instruction.op == isa::Op::Ldma ? "read" : "write";
    slice.name = fmt::format("{} {}", verb, issue.dma_cause);
  }
  extend(kFirstTaskletTrack + issue.tasklet, std::move(slice));
  if (was_cut_short()) stop_at(issue.end);
}

void Timeline::add(const Span& span) {
  extend(kPhaseTrack, {std::string(span.phase), span.start, span.end});
  extend(kStepTrack, {fmt::format("{}: {}", span.phase, span.step), span.start, span.end});
}

void Timeline::extend(uint32_t track, Slice slice) {
  std::optional<Slice>& open = open_[track];
  if (open && open->name == slice.name && !open->is_closed) {
    slice.start = open->start;
  } else if (open) {
    write(track, *open);
  }
  open = std::move(slice);
}

void Timeline::write(uint32_t track, const Slice& slice) {
  // Both ends are rounded alike, to whole nanoseconds, so that neighbours never overlap.
  const auto time = [&](dpu::Cycles cycle) {
    return std::floor(1000 * static_cast<double>(cycle) / clock_mhz_) / 1000;
  };
  out_ << fmt::format(
      ",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":{},\"name\":{},\"ts\":{:.3f},\"dur\":{:.3f},"
      "\"args\":{{\"cycle\":{}{}}}}}",
      track + 1, Json(slice.name).dump(-1, ' ', false, Json::error_handler_t::replace),
      time(slice.start), time(slice.end) - time(slice.start), slice.start,
      slice.bytes == 0 ? "" : fmt::format(",\"bytes\":{}", slice.bytes));
  if (track >= kFirstTaskletTrack) ++tasklet_events_;
}

void Timeline::finish() {
  for (uint32_t track = 0; track < open_.size(); ++track) {
    const std::optional<Slice>& last = open_[track];
    if (!last) continue;
    write(track, *last);
    const std::string name = track == kPhaseTrack ? "phase"
                             : track == kStepTrack
                                 ? "step"
                                 : fmt::format("tasklet {:02}", track - kFirstTaskletTrack);
    out_ << ",\n"
         << Json{{"ph", "M"},
                 {"pid", 1},
                 {"tid", track + 1},
                 {"name", "thread_name"},
                 {"args", {{"name", name}}}};
  }
  out_ << "\n]}\n";
}

}  // namespace pimgc
