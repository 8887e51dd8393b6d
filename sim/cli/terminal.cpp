#include "sim/cli/terminal.hpp"

#include <unistd.h>

#include <iostream>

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

ProgressLine::~ProgressLine() {
  if (shown_) std::cerr << kClearLine;
}

void ProgressLine::show(double simulated_seconds, uint64_t collections) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_update_ < kUpdatePeriod || isatty(STDERR_FILENO) == 0) return;
  last_update_ = now;
  shown_ = true;
  std::cerr << fmt::format(
      "{}{:.2f} s simulated{}", kClearLine, simulated_seconds,
      collections == 0 ? "" : ", " + with_commas(collections) + " collections");
}

}  // namespace pimgc::cli
