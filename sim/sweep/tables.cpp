#include "sim/sweep/tables.hpp"

#include <unordered_map>
#include <vector>

#include "support/csv.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pimgc::sweep {
namespace {

std::string cell_of(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? csv_text(value.get_ref<const std::string&>()) : value.dump();
}

}  // namespace

std::map<std::string, size_t> write_tables(const std::filesystem::path& folder, size_t points,
                                           const std::function<std::optional<Json>(size_t)>& row) {
  std::map<std::string, size_t> statuses;
  std::unordered_map<std::string, size_t> columns;
  std::vector<std::string> header;
  std::vector<size_t> finished;
  OutputFile lines(folder / "results.jsonl");
  for (size_t index = 0; index < points; ++index) {
    const std::optional<Json> result = row(index);
    if (!result) continue;
    finished.push_back(index);
    ++statuses[result->at("status")];
    lines.stream() << json_line(*result);
    for_each_leaf(*result, [&](const std::string& key, const Json& /*value*/) {
      if (key.starts_with("dpus.")) return;
      if (columns.try_emplace(key, header.size()).second) header.push_back(csv_text(key));
    });
  }

  OutputFile table(folder / "results.csv");
  table.stream() << join(header, ",") << '\n';
  for (const size_t index : finished) {
    std::vector<std::string> cells(header.size());
    for_each_leaf(row(index).value_or(Json::object()),
                  [&](const std::string& key, const Json& value) {
                    if (columns.contains(key)) cells[columns.at(key)] = cell_of(value);
                  });
    table.stream() << join(cells, ",") << '\n';
  }
  lines.commit();
  table.commit();
  return statuses;
}

}  // namespace pimgc::sweep
