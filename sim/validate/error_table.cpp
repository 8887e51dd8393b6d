#include "sim/validate/error_table.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pimgc::validate {
namespace {

constexpr std::array kModels = {"overlapped", "serial"};

Json compare(Bench bench, const Row& row) {
  // Whole programs are looser checks than the micro-benchmarks, so they are summed up apart.
  const bool is_whole = row.benchmark == "prim" || row.benchmark == "collector";
  Json json = {{"row", row.label()},
               {"role", is_whole ? fmt::format("{} ({})", row.role, row.benchmark) : row.role},
               {"unit", benchmark_named(row.benchmark).unit},
               {"hardware", row.value}};
  for (const std::string model : kModels) {
    bench.machine.dma.model = model == "serial" ? dpu::DmaModel::Serial : dpu::DmaModel::Overlapped;
    bench.settings.add_assignment("machine.dma.model=" + model);
    const double value = measure(bench, row);
    json[model] = {{"value", value}, {"error", (value / row.value) - 1}};
  }
  return json;
}

Json by_role(const std::vector<Json>& rows) {
  Json roles = Json::object();
  for (const Json& row : rows) {
    Json& role = roles.emplace(row.at("role"), Json::object()).first.value();
    const int earlier = role.value("rows", 0);
    role["rows"] = earlier + 1;
    for (const char* model : kModels) {
      const double error = std::abs(row.at(model).at("error").get<double>());
      const Json so_far = role.value(model, Json::object());
      role[model] = {{"mean", ((so_far.value("mean", 0.0) * earlier) + error) / (earlier + 1)},
                     {"worst", std::max(so_far.value("worst", 0.0), error)}};
    }
  }
  return roles;
}

}  // namespace

Json error_table(const Bench& bench, const Measurements& measurements) {
  std::vector<Row> rows = measurements.rows;
  std::erase_if(rows, [&](const Row& row) { return !can_measure(bench, row); });
  std::vector<Json> compared(rows.size());
  parallel_for(rows.size(), available_cores(),
               [&](size_t i) { compared[i] = compare(bench, rows[i]); });
  return {{"schema", 1},
          {"device", measurements.device},
          {"rows", compared},
          {"by_role", by_role(compared)},
          {"rows_left_out", measurements.rows.size() - rows.size()}};
}

std::string describe_errors(const Json& table) {
  std::vector<std::vector<std::string>> rows = {
      {"", "role", "unit", "hardware", "overlapped", "error", "serial", "error"}};
  for (const Json& row : table.at("rows")) {
    rows.push_back({row.at("row"), row.at("role"), row.at("unit"),
                    fmt::format("{:.6g}", row.at("hardware").get<double>())});
    for (const char* model : kModels) {
      rows.back().push_back(fmt::format("{:.4g}", row.at(model).at("value").get<double>()));
      rows.back().push_back(fmt::format("{:+.1f}%", 100 * row.at(model).at("error").get<double>()));
    }
  }
  std::vector<std::vector<std::string>> roles = {
      {"Error by role", "rows", "overlapped: mean", "worst", "serial: mean", "worst"}};
  for (const auto& [name, role] : table.at("by_role").items()) {
    roles.push_back({"  " + name, role.at("rows").dump()});
    for (const char* model : kModels) {
      for (const Json& error : role.at(model)) {
        roles.back().push_back(fmt::format("{:.1f}%", 100 * error.get<double>()));
      }
    }
  }
  std::string text = aligned(rows, 3) + '\n' + aligned(roles);
  if (table.at("rows_left_out") != 0) {
    text += fmt::format("\n{} rows are left out: they need --prim, or more tasklets.\n",
                        table.at("rows_left_out").dump());
  }
  if (table.at("device").value("is_simulated", Json()) == true) {
    text +=
        "\nThe \"hardware\" here is pimgc's own libdpu. This tests the plumbing, not the model.\n";
  }
  return text;
}

}  // namespace pimgc::validate
