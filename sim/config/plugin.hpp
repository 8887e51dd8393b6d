// A collector or a workload: one file of device code that describes itself in a comment,
// `/* pimgc { ... } */`. It also has the facts and options of the files that it includes.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "sim/config/option.hpp"

namespace pimgc {

struct Plugin {
  std::string name;
  std::filesystem::path file;
  std::string summary;
  Options options;
  /// The comments that all this was read from. They reach the host, and need not change a kernel.
  std::string declarations;

  bool parallel = false;    ///< A collector that uses every tasklet.
  bool nursery = false;     ///< A collector that allocates in WRAM.
  uint32_t heap_parts = 1;  ///< Only one of this many parts of `heap.old` holds objects.
  double table_share = 0;   ///< A collector's side tables, as a share of `heap.old`.
  bool collects = true;
  bool concurrent = false;  ///< A collector with tasklets of its own that run beside the mutators.
  bool remote = false;      ///< A collector that the host's marking service works for.
  bool private_heaps = false;  ///< A collector that gives each actor a heap of its own.
  bool actors = false;         ///< A workload whose mutators share no object, and send copies.
  uint32_t kernels = 1;  ///< A workload that is compiled this often, and run in turn on one heap.
  /// The workload options that give how many handles each mutator has; empty for none.
  std::string handles;
  std::string weak_handles;
  /// What becomes of a workload's `file`: "dump", "rebuild" or "trace". Empty if it has none.
  std::string input;

  bool replays() const { return input == "rebuild" || input == "trace"; }
  /// The `heap.old` in which this collector can hold so many bytes of objects.
  uint64_t heap_to_hold(uint64_t bytes) const;
};

/// `part` is "collector" or "workload", and includes are also looked for below `home`.
Plugin read_plugin(const std::filesystem::path& file, const std::string& part,
                   const std::filesystem::path& home);

/// Reads each plugin once, for many configs and threads.
class PluginCache {
 public:
  const Plugin& get(const std::filesystem::path& file, const std::string& part,
                    const std::filesystem::path& home);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::filesystem::path, std::string>, Plugin> plugins_;
};

}  // namespace pimgc
