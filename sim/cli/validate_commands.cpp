#include <fmt/core.h>

#include "sim/cli/commands.hpp"
#include "sim/cli/run_flags.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/config/keys.hpp"
#include "sim/validate/calibration.hpp"
#include "sim/validate/error_table.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace pimgc::cli {
namespace {

constexpr const char* kValidateUsage =
    R"(Sets the model beside measurements of hardware: published ones, or your own device's.

Examples:
  sim validate
  sim validate --prim path/to/prim-benchmarks
  sim validate --set backend=upmem --save my-dpu.json
  sim validate --measurements my-dpu.json --set machine.preset=my-preset.json
)";

constexpr const char* kCalibrateUsage =
    R"(Fits the machine's parameters to measurements, and writes a file for machine.preset.

Example:
  sim calibrate my-dpu.json -o my-preset.json
)";

int run_validate(const Arguments& arguments) {
  Settings settings = settings_of(arguments);
  const Config config = resolve(settings);
  prepare_run(arguments, config);
  const std::string stored =
      arguments.one("measurements").value_or(validate::published_measurements());
  const std::optional<std::string> json = arguments.one("json");
  if (json) check_distinct(*json, stored);
  if (config.is_on_hardware() ? arguments.has("measurements") : arguments.has("save")) {
    throw InputError("--save goes with --set backend=upmem, and --measurements without it");
  }

  validate::Measurements measurements;
  if (config.is_on_hardware()) {
    const std::string file = arguments.one("save").value_or("measurements.json");
    check_output(file, arguments, config);
    if (!arguments.has("save") && std::filesystem::exists(file)) {
      throw InputError("{} exists; name a file with --save", file);
    }
    measurements = validate::measure_device(settings);
    write_file(file, json_text(to_json(measurements)));
  } else {
    measurements = validate::read_measurements(stored);
  }
  settings.add_json(
      {{"backend", "model"}, {"machine.clock_mhz", measurements.device.at("clock_mhz")}}, stored,
      {});
  const Json table = validate::error_table(
      {resolve(settings).machine, settings, nullptr, arguments.one("prim")}, measurements);
  if (json && json != "-") write_file(*json, json_text(table));
  print(json == "-" ? json_text(table) : validate::describe_errors(table));
  return kDone;
}

int run_calibrate(const Arguments& arguments) {
  const MachineConfig config = resolve_machine(settings_of(arguments));
  const std::string file = arguments.one("output").value_or("-");
  check_output(file, arguments, config);
  const validate::Calibration fitted =
      validate::calibrate(config.machine, validate::read_measurements(arguments.operand()));

  const std::string summary =
      fmt::format("Fitted by sim calibrate: the rms error fell from {:.2f}% to {:.2f}%",
                  100 * fitted.rms_error_before, 100 * fitted.rms_error);
  Json preset = {{"summary", summary}};
  preset.update(preset_of(fitted.machine));
  if (file != "-") write_file(file, json_text(preset));
  print(file == "-" ? json_text(preset) : summary + '\n');
  return kDone;
}

}  // namespace

Command validate_command() {
  return {{kValidateUsage,
           {{"prim", "DIR", "Add the whole kernels, from a folder of PrIM with its binaries"},
            {"measurements", "FILE", "Compare with these, not the published ones"},
            {"save", "FILE", "Where a device's measurements go (measurements.json)"},
            kConfigFlag,
            kSetFlag,
            kJsonFlag}},
          run_validate};
}

Command calibrate_command() {
  return {{kCalibrateUsage,
           {{"output,o", "FILE", "The preset; without it, it is printed"}, kConfigFlag, kSetFlag},
           "MEASUREMENTS"},
          run_calibrate};
}

}  // namespace pimgc::cli
