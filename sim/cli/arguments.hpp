// One command's flags, over Boost.Program_options.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pimgc::cli {

struct Flag {
  const char* name;   ///< "output,o" also gives -o.
  const char* value;  ///< Its placeholder in the help; null for a switch.
  const char* doc;
  bool repeats = false;
};

struct Usage {
  std::string text;
  std::vector<Flag> flags;
  /// The positional argument, if the command needs one. If it ends in "...", it may repeat.
  const char* operand = nullptr;
};

class Arguments {
 public:
  /// Throws InputError on a flag that `usage` lacks.
  Arguments(const Usage& usage, const std::vector<std::string>& words);

  /// Empty unless --help was given.
  const std::string& help() const { return help_; }

  bool has(const std::string& flag) const { return values_.contains(flag); }
  std::vector<std::string> all(const std::string& flag) const;
  std::optional<std::string> one(const std::string& flag) const;
  std::string operand() const { return operands_.empty() ? "" : operands_[0]; }
  const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string, std::vector<std::string>> values_;
  std::vector<std::string> operands_;
  std::string help_;
};

}  // namespace pimgc::cli
