// libFuzzer's entry to the readers of dumps and traces; scripts/fuzz builds it.
#include <cstdint>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workloads/import/formats.hpp"
#include "workloads/replay/replay.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace pimgc;
  static const TemporaryFolder folder;
  const std::filesystem::path file = folder / "input";
  write_file(file, {reinterpret_cast<const char*>(bytes), size});
  try {
    heaps::read_heap(file).reachable();
    if (heaps::format_of(file) != heaps::Format::Trace) return 0;
    heaps::plan_replay(file, [&](const heaps::TraceSink& sink) { heaps::read_trace(file, sink); });
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
