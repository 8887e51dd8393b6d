#include "sim/validate/bench.hpp"

#include <algorithm>
#include <cstring>

#include "sim/config/catalog.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/elf_writer.hpp"

namespace pimgc::validate {
namespace {

/// As harness.S lays them out, at the start of WRAM.
struct Readings {
  uint32_t started;
  alignas(8) uint32_t stopped[dpu::kMaxTasklets];
};

std::string source_of(const std::string& kernel) {
  constexpr int kRepeats = 128;
  const std::filesystem::path folder = home() / "benchmarks/validation";
  std::string source = read_file(folder / "harness.S") + read_file(folder / (kernel + ".S"));
  if (const size_t start = source.find("// repeat"); start != std::string::npos) {
    const std::string lines = source.substr(start, source.find("// end") - start);
    for (int i = 1; i < kRepeats; ++i) source.insert(start, lines);
  }
  return source;
}

}  // namespace

std::vector<double> Bench::finish_times(const std::string& kernel, uint32_t tasklets,
                                        Constants constants) const {
  constants["TASKLETS"] = tasklets;
  const dpu::Program program = toolchain::assemble(source_of(kernel), {kernel, constants, machine});
  dpu::Stop stop;
  Readings readings{};
  if (device != nullptr) {
    device->load(toolchain::write_elf(program));
    stop = device->launch();
    std::memcpy(&readings, device->read(dpu::Space::Wram, 0, sizeof readings).data(),
                sizeof readings);
  } else {
    dpu::Dpu model(machine);
    model.load(program);
    stop = model.launch();
    readings = model.wram().read_as<Readings>(0);
  }
  if (stop.reason != dpu::Stop::Reason::AllStopped) {
    throw InputError("the benchmark {} failed: {}", kernel, stop.message);
  }
  std::vector<double> times(tasklets);
  for (uint32_t id = 0; id < tasklets; ++id) {
    times[id] =
        static_cast<double>((readings.stopped[id] - readings.started) * machine.counter_step);
  }
  return times;
}

double Bench::cycles(const std::string& kernel, uint32_t tasklets,
                     const Constants& constants) const {
  return std::ranges::max(finish_times(kernel, tasklets, constants));
}

}  // namespace pimgc::validate
