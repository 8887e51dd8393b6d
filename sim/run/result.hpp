// The parts of a result. docs/results.md says what each key means.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "models/dpu/dpu.hpp"
#include "sim/config/json.hpp"
#include "sim/run/phase_log.hpp"

namespace pimgc {

inline constexpr int kResultSchema = 1;

/// How a run ended: "ok", "out_of_memory", "fault", "deadlock" or "verify_failed".
struct Ending {
  std::string status = "ok";
  std::string error;

  static Ending of(const dpu::Stop& stop);
  bool is_ok() const { return status == "ok"; }
};

/// What ran, and how it ended. `elf` is the program's file.
Json result_header(const dpu::Program& program, const Ending& ending, const Json& config,
                   std::string_view elf);

/// That, and the model's other keys that need no heap.
Json program_result(const dpu::Dpu& dpu, const Ending& ending, const Json& config,
                    std::string_view elf);

void add_phases(Json& result, const std::map<std::string, PhaseTotals>& phases);

/// The simulator's own speed, from the time that the run began.
void add_host_time(Json& result, std::chrono::steady_clock::time_point start);

std::string_view version();

}  // namespace pimgc
