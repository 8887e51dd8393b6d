#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace pimgc::cli {

/// Writes to standard output, and throws InputError if that fails.
void print(std::string_view text);

/// One line on standard error that rewrites itself and is gone at the end. It shows only on a
/// terminal, and only once a run has taken a while.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view text);
  void show(double simulated_seconds, uint64_t collections = 0);
  void clear();

 private:
  std::chrono::steady_clock::time_point last_update_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

/// The points of a sweep so far, and the time left.
class PointsProgress {
 public:
  void show(size_t done, size_t total, bool is_fresh);
  void clear() { line_.clear(); }
  size_t fresh() const { return fresh_; }

 private:
  ProgressLine line_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  size_t fresh_ = 0;
};

}  // namespace pimgc::cli
