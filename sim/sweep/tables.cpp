#include "sim/sweep/tables.hpp"

#include <fstream>
#include <unordered_map>
#include <vector>

#include "support/csv.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pimgc::sweep {
namespace {

std::string cell_of(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? csv_text(value.get_ref<const std::string&>()) : value.dump();
}

/// Any row may add columns, so the rows wait in a file until the header is known.
class GrowingTable {
 public:
  void add(const Json& row) {
    std::vector<std::string> cells(header_.size());
    for_each_leaf(row, [&](const std::string& key, const Json& value) {
      if (key.starts_with("dpus.")) return;
      const auto [column, is_new] = columns_.try_emplace(key, header_.size());
      if (is_new) header_.push_back(csv_text(key));
      cells.resize(header_.size());
      cells[column->second] = cell_of(value);
    });
    const std::string text = join(cells, ",");
    waiting_ << text;
    rows_.push_back({text.size(), cells.size()});
  }

  void write(std::ostream& out) {
    out << join(header_, ",") << '\n';
    waiting_.seekg(0);
    for (const auto [bytes, cells] : rows_) {
      std::string text(bytes, ',');
      waiting_.read(text.data(), static_cast<std::streamsize>(bytes));
      out << text.append(header_.size() - cells, ',') << '\n';
    }
    if (!waiting_) throw InputError("{}: cannot write", (scratch_ / "rows").string());
  }

 private:
  struct Row {
    size_t bytes;
    size_t cells;
  };

  TemporaryFolder scratch_;
  std::fstream waiting_{scratch_ / "rows", std::ios::in | std::ios::out | std::ios::trunc};
  std::unordered_map<std::string, size_t> columns_;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace

std::map<std::string, size_t> write_tables(const std::filesystem::path& folder, size_t points,
                                           const std::function<std::optional<Json>(size_t)>& row) {
  std::map<std::string, size_t> statuses;
  OutputFile lines(folder / "results.jsonl");
  GrowingTable table;
  for (size_t index = 0; index < points; ++index) {
    const std::optional<Json> result = row(index);
    if (!result) continue;
    ++statuses[result->at("status")];
    lines.stream() << json_line(*result);
    table.add(*result);
  }

  OutputFile csv(folder / "results.csv");
  table.write(csv.stream());
  lines.commit();
  csv.commit();
  return statuses;
}

}  // namespace pimgc::sweep
