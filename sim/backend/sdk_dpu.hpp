#pragma once

#include <memory>
#include <string>

#include "models/dpu/dpu.hpp"
#include "sim/config/json.hpp"

namespace pimgc {

/// One DPU of the SDK's libdpu, which is loaded at run time. This has never run on hardware.
/// Every member throws InputError with what went wrong and what to do.
class SdkDpu {
 public:
  /// `settings` is a config's `upmem`.
  SdkDpu(const Json& settings, const dpu::Machine& machine);
  SdkDpu(const SdkDpu&) = delete;
  SdkDpu& operator=(const SdkDpu&) = delete;
  ~SdkDpu();

  /// The host, the library, and whether that is pimgc's own.
  Json identity() const;
  bool is_simulated() const;

  void load(std::string elf);
  dpu::Stop launch();
  void write(dpu::Space space, uint32_t address, std::string_view bytes);
  std::string read(dpu::Space space, uint32_t address, uint32_t bytes);

  /// From two readings of the counter in the last launch.
  dpu::Cycles cycles_between(uint32_t start, uint32_t stop) const;

 private:
  struct Library;

  std::unique_ptr<Library> library_;
  dpu::Machine machine_;
  double launch_seconds_ = 0;
};

/// The counter wraps, so it takes an `estimate`, to within half a wrap, to say how often it did.
dpu::Cycles unwrap_counter(uint32_t start, uint32_t stop, uint64_t step, double estimate);

}  // namespace pimgc
