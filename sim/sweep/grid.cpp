#include "sim/sweep/grid.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "sim/config/option.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pimgc::sweep {
namespace {

constexpr size_t kMaxFileBytes = 16 << 20;

double range_member(const Json& range, const std::string& key) {
  if (!range.contains(key)) throw InputError("its range has no '{}'", key);
  const std::optional<double> number = parse_number(range[key], true);
  if (!number || !std::isfinite(*number)) throw InputError("its '{}' is not a number", key);
  return *number;
}

Json expand_range(const Json& range) {
  check_keys(range, {"from", "to", "step", "factor"});
  if (range.contains("step") && range.contains("factor")) {
    throw InputError("give a step or a factor, not both");
  }
  const double from = range_member(range, "from");
  const double to = range_member(range, "to");
  const double step = range.contains("step") ? range_member(range, "step") : 1;
  const double factor = range.contains("factor") ? range_member(range, "factor") : 0;
  if (to < from || step <= 0 || (range.contains("factor") && (factor <= 1 || from <= 0))) {
    throw InputError("its range does not rise");
  }
  Json values = Json::array();
  while (values.size() <= Grid::kMaxPoints) {
    const auto count = static_cast<double>(values.size());
    const double exact = factor == 0 ? from + count * step : from * std::pow(factor, count);
    // So that 0.1 + 2 * 0.1 is 0.3.
    const Json value = Json::parse(fmt::format("{:.14g}", std::min(exact, to + std::abs(to) + 1)));
    if (value.get<double>() > to) break;
    values.push_back(value);
  }
  return values;
}

/// "2.5x" as 2.5.
std::optional<double> multiple_in(const Setting* setting) {
  if (setting == nullptr || !setting->value.is_string()) return std::nullopt;
  const std::string text = lower_case(trim(setting->value.get<std::string>()));
  if (!text.ends_with('x')) return std::nullopt;
  const double multiple = parse_number(text.substr(0, text.size() - 1), false).value_or(0);
  if (multiple > 0 && multiple <= 1e6) return multiple;
  throw InputError("{}: heap.old: '{}' is not a multiple such as 1.5x", setting->origin, text);
}

}  // namespace

std::string Point::label() const {
  std::vector<std::string> pairs;
  for (const auto& [axis, value] : coordinates.items()) {
    pairs.push_back(axis + '=' + (value.is_string() ? value.get<std::string>() : value.dump()));
  }
  return pairs.empty() ? "the base config" : join(pairs, " ");
}

Grid::Grid(const Json& description, const std::filesystem::path& file,
           std::vector<std::string> more_keys)
    : name_(file), folder_(std::filesystem::absolute(file).parent_path()) {
  const Json base = description.value("base", Json::object());
  const Json axes = description.value("axes", Json::object());
  minimum_ = description.value("minimum", Json{{"collector.name", "mark-compact"}});
  try {
    more_keys.insert(more_keys.end(), {"base", "axes", "minimum"});
    check_keys(description, more_keys);
    if (!base.is_string() && !base.is_object()) {
      throw InputError("base: expected a path or a config");
    }
    if (!axes.is_object() || !minimum_.is_object()) {
      throw InputError("axes and minimum are objects");
    }
    for (const auto& [name, values] : axes.items()) add_axis(lower_case(trim(name)), values);
  } catch (const InputError& error) {
    throw InputError("{}: {}", name_, error.what());
  }
  if (base.is_string()) {
    base_.add_file(file.parent_path() / base.get<std::string>());
  } else {
    base_.add_json(base, name_, folder_);
  }
}

void Grid::add_axis(const std::string& name, const Json& values) try {
  if (std::ranges::count(axes_, name, &Axis::name) > 0) throw InputError("it is given twice");
  Axis& axis = axes_.emplace_back(Axis{name, {}});
  const bool has_variants = values.is_object() && std::ranges::all_of(values, &Json::is_object);
  if (has_variants) {
    for (const auto& [variant, settings] : values.items()) {
      axis.steps.push_back({variant, settings});
    }
  } else {
    for (const Json& value : values.is_object() ? expand_range(values) : values) {
      if (value.is_structured()) throw InputError("expected values, a range or named variants");
      axis.steps.push_back({value, {{name, value}}});
    }
  }
  if (axis.steps.empty()) throw InputError("it has no values");
  size_ *= axis.steps.size();
  if (size_ > kMaxPoints) {
    throw InputError("a sweep has at most {} points", with_commas(kMaxPoints));
  }
  std::set<std::string> seen;
  for (const Step& step : axis.steps) {
    if (!seen.insert(step.coordinate.dump()).second) {
      throw InputError("it has {} twice", step.coordinate.dump());
    }
  }
} catch (const InputError& error) {
  throw InputError("the axis '{}': {}", name, error.what());
}

Point Grid::operator[](size_t index) const {
  Point point{.settings = base_};
  size_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.steps.size();
    const Step& step = axis.steps[index / stride % axis.steps.size()];
    point.coordinates[axis.name] = step.coordinate;
    point.settings.add_json(step.settings, name_, folder_);
  }
  point.heap_multiple = multiple_in(point.settings.find("heap.old"));
  if (point.heap_multiple) {
    point.settings.erase("heap.old");
    point.minimum_settings = point.settings;
    point.minimum_settings.add_json(minimum_, name_, folder_);
  }
  return point;
}

Json read_description(const std::filesystem::path& file) {
  const Json written = parse_json_object(read_file(file, kMaxFileBytes), file);
  Json description = Json::object();
  for (const auto& [key, value] : written.items()) description[lower_case(trim(key))] = value;
  if (description.size() != written.size()) {
    throw InputError("{}: a key is given twice", file.string());
  }
  return description;
}

}  // namespace pimgc::sweep
