#include "sim/report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace pimgc {
namespace {

constexpr std::array<std::string_view, 15> kSections = {
    "config.",      "status",           "checksum",         "seconds",  "instructions",
    "cycles.total", "cycles.by_phase.", "cycles.by_state.", "dma.",     "collections.",
    "objects.",     "pauses.",          "latency.",         "marking.", "footprint."};

/// By dotted key. DMAs are reads and writes together.
Json figures_of(const Json& result) {
  Json figures = Json::object();
  for_each_leaf(result, [&](std::string key, const Json& value) {
    if (!key.starts_with("dma.") || key == "dma.total.bytes") {
      figures[key] = value;
    } else if (value.is_number_unsigned() && !key.ends_with(".bytes") &&
               !key.starts_with("dma.by_size.") && !key.starts_with("dma.by_phase_and")) {
      key.erase(key.rfind('.'));
      figures[key] = figures.value(key, uint64_t{0}) + value.get<uint64_t>();
    }
  });
  return figures;
}

using Row = std::vector<std::string>;

/// Empty if the key tells nothing: a setting that all share, or a figure that is zero in all.
Row row_of(const std::string& key, const std::vector<Json>& figures) {
  const bool is_setting = key.starts_with("config.");
  const Json first = figures[0].value(key, Json());
  Row row = {key};
  bool tells = false;
  for (const Json& of_result : figures) {
    const Json value = of_result.value(key, Json());
    tells |= is_setting ? value != first : !value.is_null() && value != 0;
    const bool has_ratio = &of_result != figures.data() && !is_setting && key != "checksum" &&
                           first.is_number() && first != 0 && value.is_number();
    row.push_back(value_text(value));
    row.push_back(has_ratio ? fmt::format("{:.2f}x", value.get<double>() / first.get<double>())
                            : "");
  }
  return tells ? row : Row();
}

}  // namespace

std::string comparison(const std::vector<NamedResult>& results) {
  std::vector<Row> rows = {{""}};
  std::vector<Json> figures;
  Json keys = Json::object();
  for (const auto& [name, result] : results) {
    rows[0].insert(rows[0].end(), {name, ""});
    keys.update(figures.emplace_back(figures_of(result)));
  }
  for (const std::string_view section : kSections) {
    for (const auto& [key, ignored] : keys.items()) {
      if (key.starts_with(section)) rows.push_back(row_of(key, figures));
    }
  }
  std::erase(rows, Row());
  return aligned(rows);
}

}  // namespace pimgc
