#pragma once

#include "sim/validate/benchmarks.hpp"

namespace pimgc::validate {

struct Calibration {
  dpu::Machine machine;
  double rms_error_before = 0;
  double rms_error = 0;
};

/// Fits the `overlapped` model and the pipeline's assumptions, by least squares on the relative
/// errors. It starts from `start`, and uses no independent row.
Calibration calibrate(const dpu::Machine& start, const Measurements& measurements);

}  // namespace pimgc::validate
