#include "sim/cli/terminal.hpp"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pimgc::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kUpdatePeriod(250);

}  // namespace

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw InputError("cannot write to standard output");
}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) std::cerr << kClearLine;
}

void ProgressLine::show(std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_update_ < kUpdatePeriod || isatty(STDERR_FILENO) == 0) return;
  last_update_ = now;
  shown_ = true;
  std::cerr << kClearLine << text;
}

void ProgressLine::show(double simulated_seconds, uint64_t collections) {
  show(fmt::format("{:.2f} s simulated{}", simulated_seconds,
                   collections == 0 ? "" : ", " + with_commas(collections) + " collections"));
}

void PointsProgress::show(size_t done, size_t total, bool is_fresh) {
  if (!is_fresh) return;
  const auto each = (std::chrono::steady_clock::now() - start_) / ++fresh_;
  const auto left = std::chrono::ceil<std::chrono::seconds>(each * (total - done)).count();
  line_.show(fmt::format("{} of {} points, about {}:{:02} left", with_commas(done),
                         with_commas(total), left / 60, left % 60));
}

}  // namespace pimgc::cli
