#include "sim/validate/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/error.hpp"
#include "support/parallel.hpp"

namespace pimgc::validate {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The refresh period stays, since the rows fix only its ratio to the refresh's length.
std::vector<uint64_t*> fields_of(dpu::Machine& machine) {
  dpu::DmaTiming& dma = machine.dma;
  return {&dma.read_setup_cycles,
          &dma.write_setup_cycles,
          &dma.read_tail_cycles,
          &dma.write_tail_cycles,
          &dma.refresh_cycles,
          &machine.pipeline.wake_cycles,
          &machine.pipeline.replay_threshold};
}

/// The last field is not smooth, so only whole steps try it.
constexpr size_t kSmoothFields = 6;

class Fit {
 public:
  Fit(const dpu::Machine& start, std::vector<Row> rows)
      : rows_(std::move(rows)), best_(start), errors_(errors_of(start)) {}

  const dpu::Machine& best() const { return best_; }
  double rms_error() const {
    return std::sqrt(dot(errors_, errors_) / static_cast<double>(rows_.size()));
  }

  /// Gauss and Newton's, with the linear problem solved one coordinate at a time.
  bool take_long_step() {
    constexpr double kDelta = 4;
    constexpr int kSweeps = 5000;
    std::vector<Vector> slopes;
    for (size_t field = 0; field < kSmoothFields; ++field) {
      Vector& slope = slopes.emplace_back(errors_of(moved(only(field, kDelta))));
      for (size_t row = 0; row < slope.size(); ++row) {
        slope[row] = (slope[row] - errors_[row]) / kDelta;
      }
    }
    Vector step(kSmoothFields);
    Vector rest = errors_;
    for (size_t turn = 0; turn < kSweeps * kSmoothFields; ++turn) {
      const Vector& slope = slopes[turn % kSmoothFields];
      if (dot(slope, slope) == 0) continue;
      const double change = -dot(slope, rest) / dot(slope, slope);
      step[turn % kSmoothFields] += change;
      for (size_t row = 0; row < rest.size(); ++row) rest[row] += change * slope[row];
    }
    return try_step(step);
  }

  bool take_short_steps() {
    bool has_gained = false;
    for (size_t field = kSmoothFields + 1; field-- > 0;) {
      has_gained |= try_step(only(field, 1)) || try_step(only(field, -1));
    }
    return has_gained;
  }

 private:
  static Vector only(size_t field, double change) {
    Vector step(field + 1);
    step[field] = change;
    return step;
  }

  dpu::Machine moved(const Vector& step) const {
    dpu::Machine machine = best_;
    const std::vector<uint64_t*> fields = fields_of(machine);
    const double most = static_cast<double>(machine.dma.refresh_period_cycles) - 1;
    for (size_t i = 0; i < step.size(); ++i) {
      if (step[i] != 0) {
        *fields[i] =
            std::llround(std::min(std::max(static_cast<double>(*fields[i]) + step[i], 1.0), most));
      }
    }
    return machine;
  }

  bool try_step(const Vector& step) {
    const dpu::Machine machine = moved(step);
    const Vector errors = errors_of(machine);
    if (dot(errors, errors) >= dot(errors_, errors_)) return false;
    best_ = machine;
    errors_ = errors;
    return true;
  }

  Vector errors_of(const dpu::Machine& machine) const {
    Vector errors(rows_.size());
    parallel_for(rows_.size(), available_cores(), [&](size_t i) {
      errors[i] = (measure({machine}, rows_[i]) / rows_[i].value) - 1;
    });
    return errors;
  }

  std::vector<Row> rows_;
  dpu::Machine best_;
  Vector errors_;
};

}  // namespace

Calibration calibrate(const dpu::Machine& start, const Measurements& measurements) {
  dpu::Machine machine = start;
  machine.dma.model = dpu::DmaModel::Overlapped;
  machine.clock_mhz = measurements.device.at("clock_mhz");
  std::vector<Row> rows;
  for (const Row& row : measurements.rows) {
    if (row.role == "independent" || row.benchmark == "collector" || !can_measure({machine}, row)) {
      continue;
    }
    if (row.benchmark == "load") {
      if (row.value > 1e6) {
        throw InputError("a load of {} us is more than a machine may take", row.value);
      }
      machine.host.load_microseconds = std::round(row.value);
    }
    rows.push_back(row);
  }
  if (rows.empty()) throw InputError("no micro-benchmark has a role that allows fitting");

  Fit fit(machine, rows);
  const double before = fit.rms_error();
  while (fit.rms_error() > 0 && (fit.take_long_step() || fit.take_short_steps())) {
  }
  return {fit.best(), before, fit.rms_error()};
}

}  // namespace pimgc::validate
