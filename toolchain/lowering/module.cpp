#include "toolchain/lowering/module.hpp"

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <map>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/assembler/source.hpp"
#include "toolchain/lowering/select.hpp"

namespace pimgc::toolchain {
namespace {

class ModuleReader {
 public:
  Module read(std::string_view text) {
    for (const SourceStatement& statement : parse_source(text)) read_statement(statement);
    for (Function& function : module_.functions) {
      find_table_targets(function);
      drop_debug_labels(function);
    }
    std::ranges::stable_sort(constructors_, {}, &Constructor::priority);
    for (const Constructor& constructor : constructors_) {
      module_.constructors.push_back(constructor.name);
    }
    return std::move(module_);
  }

 private:
  struct Constructor {
    int64_t priority;
    std::string name;
  };

  void read_statement(const SourceStatement& statement) {
    const std::string& name = statement.name;
    const bool is_directive = statement.kind == SourceStatement::Kind::Directive;
    if (is_directive && (name == ".attribute" || name == ".option" || name == ".weak")) return;
    if (is_directive &&
        (name == ".section" || name == ".text" || name == ".data" || name == ".bss")) {
      section_ = name == ".section" ? statement.operands.at(0) : name;
      if (section_.starts_with(".tdata") || section_.starts_with(".tbss")) {
        throw InputError("thread_local is not supported; use an array indexed by the tasklet");
      }
      if (!section_.starts_with(".text") && !in_debug_section()) {
        module_.data += statement.text() + '\n';
      }
    } else if (is_directive && (name == ".file" || name == ".loc")) {
      read_location(statement);
    } else if (in_debug_section()) {
      if (is_directive && is_file_scoped(name)) read_data(statement);
    } else if (section_.starts_with(".init_array")) {
      read_constructor(statement);
    } else if (!section_.starts_with(".text") || (is_directive && is_file_scoped(name))) {
      read_data(statement);
    } else {
      read_code(statement);
    }
  }

  static bool is_file_scoped(const std::string& directive) {
    return directive == ".comm" || directive == ".set" || directive == ".ident";
  }

  bool in_debug_section() const { return section_.starts_with(".debug"); }

  /// `.file 1 "folder" "name"` and `.loc 1 line column`.
  void read_location(const SourceStatement& statement) {
    const std::string text = join(statement.operands, ",");
    const std::vector<std::string> words = split(text, ' ');
    if (statement.name == ".file") {
      const std::string path = text.substr(0, text.rfind('"'));
      std::string& file = files_[words.at(0)] = path.substr(path.find_last_of("/\"") + 1);
      std::ranges::replace_if(
          file, [](char letter) { return letter <= ' ' || letter == '\\'; }, '_');
    } else if (words.at(1) != "0") {
      line_ = files_[words[0]] + ':' + words[1];
    }
  }

  void read_constructor(const SourceStatement& statement) {
    if (statement.name != ".word") {
      if (is_file_scoped(statement.name)) read_data(statement);
      return;
    }
    const auto priority = parse_integer(section_.substr(section_.rfind('.') + 1));
    constructors_.push_back({priority.value_or(65535), statement.operands.at(0)});
  }

  void read_data(const SourceStatement& statement) {
    module_.data += statement.text() + '\n';
    if (statement.name != ".word" && statement.name != ".set") return;
    for (const std::string& operand : statement.operands) {
      for (std::string& name : names_in(operand)) module_.addresses_taken.insert(std::move(name));
    }
  }

  void read_code(const SourceStatement& statement) {
    if (statement.name == ".type" && statement.operands.at(1) == "@function") {
      next_function_ = statement.operands[0];
    } else if (statement.kind == SourceStatement::Kind::Label && statement.name == next_function_) {
      module_.functions.push_back({statement.name});
      in_function_ = true;
    } else if (statement.name == ".size") {
      in_function_ = false;
    } else if (in_function_) {
      Function& function = module_.functions.back();
      try {
        const size_t first = function.body.size();
        select(statement, function.body);
        for (size_t i = first; i < function.body.size(); ++i) function.body[i].line = line_;
      } catch (const InputError& error) {
        throw InputError("in {}: {}", boost::core::demangle(function.name.c_str()), error.what());
      }
    } else if (statement.kind == SourceStatement::Kind::Instruction) {
      throw InputError("assembly outside a function is not supported: {}", statement.text());
    }
  }

  void find_table_targets(Function& function) {
    for (const Statement& statement : function.body) {
      if (statement.kind == Statement::Kind::Call || statement.kind == Statement::Kind::Leave) {
        continue;
      }
      for (const Value& source : statement.sources) module_.addresses_taken.insert(source.symbol);
    }
    for (const Statement& statement : function.body) {
      if (statement.kind == Statement::Kind::Label &&
          module_.addresses_taken.contains(statement.name)) {
        function.table_targets.insert(statement.name);
      }
    }
  }

  /// They would keep the peepholes apart, and a program with lines must be the same program.
  static void drop_debug_labels(Function& function) {
    std::set<std::string> targets = function.table_targets;
    for (const Statement& statement : function.body) targets.insert(statement.target);
    std::erase_if(function.body, [&](const Statement& statement) {
      return statement.kind == Statement::Kind::Label && !targets.contains(statement.name) &&
             (statement.name.starts_with(".Ltmp") || statement.name.starts_with(".Lfunc_begin"));
    });
  }

  Module module_;
  std::map<std::string, std::string> files_;
  std::string line_;
  std::vector<Constructor> constructors_;
  std::string section_ = ".text";
  std::string next_function_;
  bool in_function_ = false;
};

}  // namespace

Module read_module(std::string_view rv32_assembly) { return ModuleReader().read(rv32_assembly); }

}  // namespace pimgc::toolchain
