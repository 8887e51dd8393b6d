#include "sim/config/config.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "sim/config/catalog.hpp"
#include "sim/config/keys.hpp"
#include "sim/config/old_machine.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pimgc {
namespace {

class Resolver {
 public:
  Resolver(Settings settings, MachineConfig& config)
      : settings_(std::move(settings)), config_(config) {}

  void read_machine() {
    const Options options = machine_options();
    Settings preset = read_preset(options[0]);
    const bool is_old_preset = complete_old_machine(preset);
    if (complete_old_machine(settings_) || is_old_preset) {
      config_.notes.emplace_back(
          "this machine was written for version 1 of the model, so the DMA and host costs that "
          "it lacks are off; leave its keys out, or calibrate again, to have them");
    }
    const std::vector<dpu::Parameter> parameters = dpu::parameters_of(config_.machine);
    std::set<std::string> changed;
    for (size_t i = 0; i < parameters.size(); ++i) {
      Option option = options[i + 1];
      if (const Setting* setting = preset.find(option.key)) option.fallback = option.read(*setting);
      const Json value = read(option);
      if (value != option.fallback) changed.insert(option.key);
      assign(parameters[i], value);
    }
    for (const auto& [key, setting] : preset.all()) {
      if (!used_.contains(key) && key != "machine.summary") refuse(key, setting, options);
    }
    dpu::check_consistent(config_.machine);
    note_machine(changed);
  }

  void read_all(const Options& options) {
    for (const Option& option : options) read(option);
  }

  /// Takes the keys `overrides.N.KEY` out, and gives them as KEY for each N.
  std::map<uint32_t, Settings> take_overrides(uint32_t dpus) {
    std::map<uint32_t, Settings> overrides;
    for (const auto& [key, setting] : settings_.all()) {
      if (!key.starts_with("overrides.")) continue;
      const std::vector<std::string> parts = split(key, '.');
      const int64_t dpu = parse_integer(parts[1]).value_or(-1);
      if (dpu < 0 || dpu >= dpus || parts.size() != 4 || parts[2] != "workload") {
        fail(key, fmt::format("expected overrides.N.workload.KEY, with N from 0 to {}", dpus - 1));
      }
      used_.insert(key);
      overrides[dpu].add_json({{"workload." + parts[3], setting.value}}, setting.origin,
                              setting.folder);
    }
    return overrides;
  }

  Plugin read_plugin_of(const std::string& part, PluginCache& plugins) {
    Json& section = config_.resolved[part];
    const bool has_source = section.contains("source");
    if (has_source && settings_.find(part + ".name") != nullptr) {
      fail(part + ".source", fmt::format("give either this or {}.name", part));
    }
    if (has_source) section.erase("name");
    Plugin plugin = plugins.get(has_source ? plugin_file(part, section["source"].get<std::string>())
                                           : file_of(part, section["name"]),
                                part, home());
    for (const Option& option : plugin.options) {
      if (read(option).is_null()) fail(option.key, fmt::format("{} needs it", plugin.name));
    }
    known_.insert(known_.end(), plugin.options.begin(), plugin.options.end());
    return plugin;
  }

  /// Notes each unused setting that some other run would use, and refuses the rest.
  void account_for_the_rest(const std::string& this_run) {
    const auto is_unused = [&](const auto& entry) { return !used_.contains(entry.first); };
    if (std::ranges::none_of(settings_.all(), is_unused)) return;
    Options options = simulator_options();
    const auto is_of_plugin = [&](const auto& entry) {
      return is_unused(entry) && std::ranges::count(options, entry.first, &Option::key) == 0;
    };
    if (std::ranges::any_of(settings_.all(), is_of_plugin)) {
      // This reads every shipped plug-in, and a sweep comes here for each point.
      static const Options shipped = all_options();
      options = shipped;
    }
    options.insert(options.end(), known_.begin(), known_.end());
    for (const auto& [key, setting] : settings_.all()) {
      if (used_.contains(key) || key == "$schema") continue;
      const auto is_inside = [section = key + '.'](const Option& option) {
        return option.key.starts_with(section);
      };
      if (setting.value.is_object() && std::ranges::any_of(options, is_inside)) continue;
      if (std::ranges::count(options, key, &Option::key) == 0) refuse(key, setting, options);
      config_.notes.push_back(
          fmt::format("{} is ignored: it is not an option of {}", key, this_run));
    }
  }

  [[noreturn]] void fail(const std::string& key, std::string_view cause) const {
    const Setting* setting = settings_.find(key);
    throw InputError("{}{}: {}", setting == nullptr ? "" : setting->origin + ": ", key, cause);
  }

 private:
  /// `changed` has the keys whose values differ from the preset's.
  void note_machine(const std::set<std::string>& changed) {
    for (const dpu::Parameter& parameter : dpu::parameters_of(config_.machine)) {
      const std::string key = fmt::format("machine.{}", parameter.key);
      if (!changed.contains(key) || parameter.ignored_because.empty()) continue;
      config_.notes.push_back(fmt::format("{} is ignored: {}", key, parameter.ignored_because));
    }
    if (changed.contains("machine.clock_mhz")) {
      config_.notes.emplace_back(
          "machine.clock_mhz speeds up or slows down DRAM too, since a DMA's costs are in cycles; "
          "scale the machine.dma keys to change the pipeline alone");
    }
    if (config_.machine.iram_instructions > dpu::Machine().iram_instructions) {
      config_.notes.emplace_back("this machine is hypothetical: no DPU has so large an IRAM");
    }
  }

  /// A source in another language is run by the shipped workload that translates it.
  static std::filesystem::path plugin_file(const std::string& part,
                                           const std::filesystem::path& source) {
    const std::string extension = lower_case(source.extension().string());
    if (part != "workload" || extension.size() < 2) return source;
    const std::filesystem::path shipped = file_of(part, extension.substr(1));
    return std::filesystem::exists(shipped) ? shipped : source;
  }

  Json read(const Option& option) {
    used_.insert(option.key);
    const Setting* setting = settings_.find(option.key);
    Json value = setting == nullptr ? option.fallback : option.read(*setting);
    if (!value.is_null()) at_key(config_.resolved, option.key) = value;
    return value;
  }

  Settings read_preset(Option option) {
    const bool is_file = lower_case(read(option).get<std::string>()).ends_with(".json");
    option.type = is_file ? Option::Type::Path : Option::Type::Choice;
    option.choices = names_of("machine");
    const std::string chosen = read(option);
    Settings preset;
    preset.add_file(is_file ? chosen : file_of("machine", chosen).string(), "machine.");
    return preset;
  }

  [[noreturn]] static void refuse(const std::string& key, const Setting& setting,
                                  const Options& options) {
    // A key in the wrong section, or a section with no key, is nearer than any misspelling.
    std::vector<std::string> keys;
    std::vector<std::string> related;
    const std::string last_part = key.substr(key.rfind('.') + 1);
    for (const Option& option : options) {
      keys.push_back(option.key);
      if (option.key.starts_with(key + '.') || ('.' + option.key).ends_with('.' + last_part)) {
        related.push_back(option.key);
      }
    }
    throw InputError("{}: unknown key '{:.80}'; did you mean '{}'?", setting.origin, key,
                     nearest(key.substr(0, 80), related.empty() ? keys : related));
  }

  Settings settings_;
  MachineConfig& config_;
  std::set<std::string> used_;
  Options known_;
};

void check_combination(const Config& config, const Resolver& resolver) {
  for (const auto& [key, count] :
       {std::pair{"workload.mutators", config.mutators}, {"tasklets", config.tasklets()}}) {
    if (count <= config.machine.tasklets) continue;
    resolver.fail(
        key,
        fmt::format("{} is more than the machine's {} tasklets{}", count, config.machine.tasklets,
                    config.collector.concurrent ? ", which mutators and markers share" : ""));
  }
  if (config.instrumented && (config.collector.concurrent || config.heaps > 1)) {
    resolver.fail("instrumented", "only a kernel whose collections stop every tasklet can be");
  }
  const bool has_replicas = config.dpus > 1 && config.workload.batches.empty();
  if (config.is_on_hardware() && (config.collector.remote || has_replicas)) {
    resolver.fail("backend",
                  "upmem runs one DPU unless the workload takes batches, and no marking service");
  }
  if (config.is_on_hardware() && config.instrumented && config.workload.replays()) {
    resolver.fail("instrumented", "hardware cannot tell a replayer's work from the mutator's");
  }
  if (!config.collector.remote) return;
  const Json& marker = config.value("marker");
  if (marker.value("cache", marker["region"]) < marker["region"]) {
    resolver.fail("marker.cache", "it is smaller than marker.region, so it could hold nothing");
  }
}

void choose_stacks(Config& config) {
  const uint32_t usual = config.collector.nursery ? 1024 : 2048;
  const uint32_t share = config.workload.stacks / config.mutators / 16 * 16;
  config.stack_bytes = config.resolved.value("stack", std::max(usual, share));
  config.resolved["stack"] = config.stack_bytes;
  config.helper_stack_bytes = config.workload.stacks == 0 ? config.stack_bytes : usual;
  if (!config.collector.helper_stack.empty()) {
    config.helper_stack_bytes = config.value("collector." + config.collector.helper_stack);
  }
}

void note_biases(Config& config) {
  if (config.collector.concurrent && config.workload.replays()) {
    config.notes.emplace_back("markers go on during the replayer's own work, which flatters them");
  }
  if (config.instrumented && !config.is_on_hardware()) {
    config.notes.emplace_back(
        "the model counts an instrumented kernel's stops; to leave them out, run it on pimgc's "
        "libdpu");
  }
}

void add_overrides(Config& config, const Settings& settings,
                   const std::map<uint32_t, Settings>& overrides, PluginCache& plugins) {
  for (const auto& [dpu, own] : overrides) {
    Settings merged = settings;
    for (const auto& [key, setting] : settings.all()) {
      if (key.starts_with("overrides.")) merged.erase(key);
    }
    for (const auto& [key, setting] : own.all()) {
      merged.add_json({{key, setting.value}}, setting.origin, setting.folder);
    }
    const auto resolved = std::make_shared<const Config>(resolve(merged, plugins));
    config.resolved["overrides"][std::to_string(dpu)]["workload"] = resolved->value("workload");
    config.overrides[dpu] = resolved;
  }
}

}  // namespace

const Json& Config::value(const std::string& key) const {
  const Json* member = &resolved;
  for (const std::string& part : split(key, '.')) {
    if (!member->contains(part)) throw InputError("the config has no key '{}'", key);
    member = &member->at(part);
  }
  return *member;
}

std::optional<std::string> Config::input_file() const {
  if (!value("workload").contains("file")) return std::nullopt;
  return value("workload.file").get<std::string>();
}

MachineConfig resolve_machine(const Settings& settings) {
  MachineConfig config;
  Resolver resolver(settings, config);
  resolver.read_machine();
  resolver.account_for_the_rest("a program with no heap");
  return config;
}

Config resolve(const Settings& settings) {
  PluginCache plugins;
  return resolve(settings, plugins);
}

Config resolve(const Settings& settings, PluginCache& plugins) {
  Config config;
  Resolver resolver(settings, config);
  resolver.read_machine();
  resolver.read_all(run_options());
  config.collector = resolver.read_plugin_of("collector", plugins);
  config.workload = resolver.read_plugin_of("workload", plugins);
  if (config.is_on_hardware()) resolver.read_all(upmem_options());
  if (!config.workload.batches.empty()) resolver.read_all(batch_options());
  if (config.collector.remote) resolver.read_all(service_options());
  config.dpus = config.value("dpus");
  const std::map<uint32_t, Settings> overrides = resolver.take_overrides(config.dpus);
  resolver.account_for_the_rest(config.collector.name + " or " + config.workload.name);

  if (config.collector.parallel) config.workers = config.value("tasklets");
  config.mutators = config.value("workload.mutators");
  if (config.workload.actors && config.collector.private_heaps) config.heaps = config.mutators;
  if (config.collector.nursery) config.young_bytes = config.value("heap.young");
  if (config.value("heap").contains("old")) {
    config.old_bytes = config.value("heap.old").get<uint32_t>();
  }
  choose_stacks(config);
  // A program's output needs more scratch than a message does, and with few mutators MRAM can spare
  // it.
  if (config.workload.scratch && !config.workload.actors &&
      settings.find("heap.scratch") == nullptr) {
    Json& scratch = config.resolved["heap"]["scratch"];
    scratch = std::max(scratch.get<uint32_t>(), (1U << 20) / config.mutators / 8 * 8);
  }
  config.optimisation =
      toolchain::optimisation_named(config.value("compiler.optimise").get<std::string>());
  config.seed = config.value("seed");
  config.verify = config.value("verify");
  config.instrumented = config.value("instrumented");
  if (config.collector.concurrent && config.mutators < config.machine.tasklets) {
    config.workers = std::min<uint32_t>(config.workers, config.machine.tasklets - config.mutators);
  }
  check_combination(config, resolver);
  note_biases(config);
  add_overrides(config, settings, overrides, plugins);
  return config;
}

}  // namespace pimgc
