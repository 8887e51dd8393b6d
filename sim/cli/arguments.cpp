#include "sim/cli/arguments.hpp"

#include <boost/program_options.hpp>
#include <sstream>

#include "support/error.hpp"

namespace pimgc::cli {
namespace po = boost::program_options;
namespace {

po::options_description describe(const Usage& usage) {
  po::options_description flags("Flags", 100);
  for (const Flag& flag : usage.flags) {
    if (flag.value == nullptr) {
      flags.add_options()(flag.name, flag.doc);
    } else if (flag.repeats) {
      flags.add_options()(flag.name, po::value<std::vector<std::string>>()->value_name(flag.value),
                          flag.doc);
    } else {
      flags.add_options()(flag.name, po::value<std::string>()->value_name(flag.value), flag.doc);
    }
  }
  flags.add_options()("help,h", "Show this text");
  return flags;
}

}  // namespace

Arguments::Arguments(const Usage& usage, const std::vector<std::string>& words) {
  const po::options_description flags = describe(usage);
  try {
    // An abbreviation that works today could become ambiguous in a later release.
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(words).options(flags).style(style).run();
    po::variables_map refuses_repeats;
    po::store(parsed, refuses_repeats);
    for (const po::option& option : parsed.options) {
      std::vector<std::string>& values =
          option.string_key.empty() ? operands_ : values_[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::error& error) {
    throw InputError("{}; see --help", error.what());
  }

  const size_t expected = usage.operand == nullptr ? 0 : 1;
  const bool repeats = expected == 1 && std::string_view(usage.operand).ends_with("...");
  if (has("help")) {
    std::ostringstream text;
    text << usage.text << '\n' << flags;
    help_ = text.str();
  } else if (operands_.size() > expected && !repeats) {
    throw InputError("unexpected '{}'; see --help", operands_[expected]);
  } else if (operands_.size() < expected) {
    throw InputError("{} is missing; see --help", usage.operand);
  }
}

std::vector<std::string> Arguments::all(const std::string& flag) const {
  return has(flag) ? values_.at(flag) : std::vector<std::string>();
}

std::optional<std::string> Arguments::one(const std::string& flag) const {
  return has(flag) ? std::optional(values_.at(flag).at(0)) : std::nullopt;
}

}  // namespace pimgc::cli
