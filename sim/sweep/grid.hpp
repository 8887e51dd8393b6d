// A sweep's file: a base config, and axes that multiply. docs/sweeps.md has the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/settings.hpp"

namespace pimgc::sweep {

struct Point {
  Json coordinates = Json::object();  ///< Its value on each axis, as written.
  Settings settings;
  /// If set, `heap.old` is this many times the least heap of `minimum_settings`.
  std::optional<double> heap_multiple;
  Settings minimum_settings;

  /// Such as "collector.name=giy tasklets=4".
  std::string label() const;
};

class Grid {
 public:
  static constexpr size_t kMaxPoints = 1'000'000;

  /// `file` is where `description` came from. `more_keys` are those that the caller reads itself.
  Grid(const Json& description, const std::filesystem::path& file,
       std::vector<std::string> more_keys = {});

  size_t size() const { return size_; }
  /// The last axis varies fastest.
  Point operator[](size_t index) const;
  const std::string& name() const { return name_; }

 private:
  struct Step {
    Json coordinate;
    Json settings;
  };
  struct Axis {
    std::string name;
    std::vector<Step> steps;
  };

  void add_axis(const std::string& name, const Json& values);

  std::string name_;
  std::filesystem::path folder_;
  Settings base_;
  Json minimum_;
  std::vector<Axis> axes_;
  size_t size_ = 1;
};

Json read_description(const std::filesystem::path& file);

}  // namespace pimgc::sweep
