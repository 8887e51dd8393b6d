#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/backend/sdk_dpu.hpp"
#include "sim/config/settings.hpp"

namespace pimgc::validate {

/// Where benchmarks run: on the model of a machine, or on a device.
struct Bench {
  using Constants = std::map<std::string, int64_t>;

  /// Runs a kernel of benchmarks/validation, and gives the cycles until each tasklet finished.
  std::vector<double> finish_times(const std::string& kernel, uint32_t tasklets,
                                   Constants constants) const;
  /// Those of the last.
  double cycles(const std::string& kernel, uint32_t tasklets, const Constants& constants) const;
  double seconds(double cycles) const { return cycles / machine.clock_mhz / 1e6; }

  dpu::Machine machine;
  Settings settings;  ///< Of the runs of collectors, which choose their own backend by them.
  SdkDpu* device = nullptr;
  std::optional<std::filesystem::path> prim_folder;
};

}  // namespace pimgc::validate
