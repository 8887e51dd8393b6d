#include "toolchain/lowering/lower.hpp"

#include <map>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/assembler/source.hpp"
#include "toolchain/lowering/module.hpp"
#include "toolchain/lowering/paired_saves.hpp"
#include "toolchain/lowering/peepholes.hpp"
#include "toolchain/lowering/runtime.hpp"

namespace pimgc::toolchain {
namespace {

/// Freestanding C++ mangles `main` like any other function.
std::string entry_point(const Module& module) {
  for (const Function& function : module.functions) {
    if (function.name == "main" || function.name.starts_with("_Z4main")) return function.name;
  }
  throw InputError("the program has no function 'main'");
}

/// Tasklet 0 runs the constructors; then each tasklet boots the next and runs `main`.
std::string start_up(const Module& module, const LoweringOptions& options) {
  std::string text = "move r22, __stack_top_0\n";
  if (options.tasklets > 1) text = "lw r22, id4, __stack_tops\n";
  if (!module.constructors.empty()) {
    text += fmt::format("jnz id, .+{}\n", module.constructors.size() + 1);
    for (const std::string& name : module.constructors) text += "call r23, (" + name + ")\n";
  }
  if (options.tasklets > 1) {
    text += fmt::format("jeq id, {}, .+2\nboot id, 1\n", options.tasklets - 1);
  }
  return text + "call r23, " + entry_point(module) + "\nstop true, .";
}

std::string stacks(const LoweringOptions& options) {
  std::string text =
      fmt::format(".stacks {}, {}\n", options.tasklets - options.helpers, options.stack_bytes);
  if (options.helpers > 0) {
    text += fmt::format(".stacks {}, {}\n", options.helpers, options.helper_stack_bytes);
  }
  if (options.tasklets == 1) return text;
  text += ".data\n.p2align 2\n__stack_tops:\n";
  for (uint32_t tasklet = 0; tasklet < options.tasklets; ++tasklet) {
    text += fmt::format(".word __stack_top_{}\n", tasklet);
  }
  return text;
}

void optimise_module(Module& module) {
  // The second pass knows which arguments each callee reads, and so which constants are unused.
  ArgumentUse argument_use;
  for (int pass = 0; pass < 2; ++pass) {
    for (Function& function : module.functions) {
      optimise(function, argument_use);
      argument_use[function.name] = Flow(function, argument_use).live_at_entry() & kArguments;
    }
  }
  for (Function& function : module.functions) pair_saves(function);
}

/// Keeps the routines that start-up or data can reach, the program's own before the runtime's.
std::string link(const Module& module, const std::string& bootstrap) {
  std::map<std::string, std::string> bodies = runtime_routines();
  for (const Function& function : module.functions) {
    std::string& body = bodies[function.name] = "";
    std::string_view line;
    for (const Statement& statement : function.body) {
      const bool is_new_line = !statement.line.empty() && statement.line != line;
      if (is_new_line && statement.kind != Statement::Kind::Label) {
        line = statement.line;
        body += fmt::format(".line \"{}\"\n", line);
      }
      body += statement.text() + '\n';
    }
  }
  bodies["__bootstrap"] = bootstrap;

  std::string text = ".text\n";
  std::vector<std::string> wanted = {"__bootstrap"};
  wanted.insert(wanted.end(), module.addresses_taken.begin(), module.addresses_taken.end());
  for (size_t i = 0; i < wanted.size(); ++i) {
    const auto routine = bodies.extract(wanted[i]);
    if (routine.empty()) continue;
    // In a pointer to a member function, an odd address would mean "virtual".
    if (routine.key().starts_with("_Z") && module.addresses_taken.contains(routine.key())) {
      text += ".p2align 4\n";
    }
    text += fmt::format("{0}:\n{1}\n.size {0}, . - {0}\n", routine.key(), routine.mapped());
    for (const std::string& line : split(routine.mapped(), '\n')) {
      for (std::string& name : names_in(line)) wanted.push_back(std::move(name));
    }
  }
  return text;
}

}  // namespace

std::string lower(std::string_view rv32_assembly, const LoweringOptions& options) {
  Module module = read_module(rv32_assembly);
  if (options.peepholes) optimise_module(module);
  for (Function& function : module.functions) anchor_marks(function);
  return link(module, start_up(module, options)) + ".data\n" + module.data + stacks(options);
}

}  // namespace pimgc::toolchain
