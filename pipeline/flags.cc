#include "pipeline/flags.h"

#include "ir/texel_formats.h"
#include "pipeline/pass_table.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace weave::pipeline {
namespace {

using llvm::StringRef;

bool parseSlot(StringRef text, ir::BindingSlot& slot) {
  const auto [group, binding] = text.split(':');
  return !group.getAsInteger(10, slot.group) && !binding.getAsInteger(10, slot.binding);
}

/// `uniform` or `uniform:GROUP:BINDING`.
bool parseUniform(StringRef text, std::optional<ir::BindingSlot>& slot) {
  slot.reset();
  return text == "uniform" || (text.consume_front("uniform:") && parseSlot(text, slot.emplace()));
}

bool setTarget(Options& options, StringRef value) {
  options.wgsl.target = value == "wgpu" ? ir::WgslTarget::Wgpu : ir::WgslTarget::Web;
  return value == "web" || value == "wgpu";
}

bool addEntryPoint(Options& options, StringRef value) {
  options.wgsl.entryPoints.push_back(value.str());
  return true;
}

bool setPushConstants(Options& options, StringRef value) {
  options.wgsl.pushConstants = value == "immediate" ? ir::PushConstants::Immediate : ir::PushConstants::Uniform;
  return parseUniform(value, options.wgsl.pushConstantSlot) || value == "immediate";
}

bool setDrawParameters(Options& options, StringRef value) {
  options.wgsl.drawParameters = value == "zero" ? ir::DrawParameters::Zero : ir::DrawParameters::Uniform;
  return parseUniform(value, options.wgsl.drawParameterSlot) || value == "zero";
}

bool addSampler(Options& options, StringRef value) {
  const auto [from, to] = value.split('=');
  ir::SamplerPlacement& placement = options.wgsl.samplers.emplace_back();
  return parseSlot(from, placement.from) && parseSlot(to, placement.to);
}

bool addStorageFormat(Options& options, StringRef value) {
  ir::StorageFormat& entry = options.wgsl.storageFormats.emplace_back();
  if (const auto [slot, name] = value.split('='); !name.empty()) {
    value = name;
    if (!parseSlot(slot, entry.slot.emplace()))
      return false;
  }
  const ir::TexelFormat* format = ir::findTexelFormat(value);
  if (format)
    entry.format = format->format;
  return format != nullptr;
}

bool addRemapping(Options& options, StringRef value) {
  const auto [from, to] = value.rsplit('=');
  options.sources.remappings.emplace_back(from, to);
  return value.contains('=');
}

bool setSourceRoot(Options& options, StringRef value) {
  options.sources.root = value.str();
  return true;
}

template <bool Options::* Member>
bool enable(Options& options, StringRef) {
  return options.*Member = true;
}

template <bool ir::WgslOptions::* Member>
bool enable(Options& options, StringRef) {
  return options.wgsl.*Member = true;
}

/// A flag that is not a pass.
struct OptionInfo {
  std::string_view name;
  /// The form of its value. Empty if it takes none.
  std::string_view value;
  std::string_view help;
  /// False if the value is wrong. Null for a heading in `--help`.
  bool (*apply)(Options&, StringRef value) = nullptr;
};

constexpr OptionInfo kOptions[] = {
    {.help = "WGSL"},
    {"--wgsl-target", "web|wgpu", "standard WGSL (the default), or with wgpu's extensions", setTarget},
    {"--entry-point", "NAME", "keep only that entry point; may repeat", addEntryPoint},
    {"--push-constants", "uniform[:GROUP:BINDING]|immediate", "what push constants become (default: uniform)",
     setPushConstants},
    {"--sampler-binding", "GROUP:BINDING=GROUP:BINDING", "where the sampler at the first binding goes; may repeat",
     addSampler},
    {"--storage-format", "[GROUP:BINDING=]FORMAT", "the texel format of storage images that have none; may repeat",
     addStorageFormat},
    {"--draw-parameters", "uniform[:GROUP:BINDING]|zero", "the source of BaseVertex, BaseInstance and DrawIndex",
     setDrawParameters},
    {"--flip-y", "", "negate the y of Position", enable<&ir::WgslOptions::flipY>},
    {"--ignore-point-size", "", "accept that WebGPU draws each point as one pixel",
     enable<&ir::WgslOptions::ignorePointSize>},

    {.help = "Sources"},
    {"--remap-path-prefix", "FROM=TO", "write source paths that start with FROM with TO in its place", addRemapping},
    {"--no-source-text", "", "leave the sources' text out of every output",
     [](Options& options, StringRef) { return !(options.sources.text = false); }},
    {"--source-root", "DIR", "read sources that the module does not embed, from below DIR alone", setSourceRoot},

    {.help = "Checking and tracing"},
    {"--validate", "", "run spirv-val on the resulting SPIR-V", enable<&Options::validate>},
    {"--validate-after-all", "", "run spirv-val after each pass", enable<&Options::validateAfterAll>},
    {"--print-all", "", "print the module before each pass, and after the last", enable<&Options::printAll>},
    {"--time-report", "", "print the time that each pass takes", enable<&Options::timeReport>},
};

const OptionInfo* findOption(std::string_view name) {
  const auto* found = std::ranges::find(kOptions, name, &OptionInfo::name);
  return found == std::end(kOptions) || !found->apply ? nullptr : found;
}

/// The pass that `--NAME` runs.
const PassInfo* findPromised(StringRef flag) {
  const PassInfo* pass = flag.consume_front("--") ? findPass(flag) : nullptr;
  return pass && pass->promised ? pass : nullptr;
}

std::string flagOf(const PassInfo& pass) { return (pass.promised ? "--" : "--pass=") + std::string(pass.name); }

std::string usageOf(const PassInfo& pass) {
  const std::string values(pass.values);
  return flagOf(pass) + (values.empty() ? "" : pass.valueRequired ? "=" + values : "[=" + values + "]");
}

std::string usageOf(const OptionInfo& option) {
  return std::string(option.name) + (option.value.empty() ? "" : "=") + std::string(option.value);
}

/// The flag that `name`, which is not one, was most likely meant to be. Empty if none is close.
std::string suggest(StringRef name) {
  name = name.ltrim('-');
  std::string best;
  unsigned bestDistance = name.size() / 3 + 1;
  const auto consider = [&](StringRef candidate, std::string flag) {
    const bool abbreviates = name.size() >= 4 && candidate.substr(0, name.size()) == name;
    const unsigned distance = name.edit_distance(candidate, true, bestDistance + 1);
    if (distance < bestDistance || (abbreviates && best.empty())) {
      best = std::move(flag);
      bestDistance = std::min(distance, bestDistance);
    }
  };
  for (const OptionInfo& option : kOptions)
    if (option.apply)
      consider(option.name.substr(2), std::string(option.name));
  for (const PassInfo& pass : passTable())
    consider(pass.name, flagOf(pass));
  return best;
}

llvm::Error unknown(StringRef what, StringRef name) {
  const std::string suggestion = suggest(name);
  return ir::error("unknown " + what + " `" + name + "`").help(suggestion.empty() ? "" : "did you mean `" + suggestion + "`?");
}

/// A flag with its value, whichever way that was written.
struct Flag {
  StringRef name;
  std::optional<StringRef> value;

  explicit Flag(StringRef text) : name(text.split('=').first) {
    if (name.size() < text.size())
      value = text.substr(name.size() + 1);
  }
};

llvm::Error wrongValue(const Flag& flag, bool takesOne, const std::string& usage) {
  const std::string name = "`" + flag.name.str() + "`";
  return ir::error(!takesOne                            ? name + " takes no value"
                   : !flag.value || flag.value->empty() ? name + " needs a value"
                                                        : "`" + flag.value->str() + "` is not a value for " + name)
      .help("write `" + usage + "`");
}

llvm::Error addPass(const PassInfo& pass, const Flag& flag, Options& options) {
  if (flag.value ? flag.value->empty() || !llvm::is_contained(llvm::split(pass.values, '|'), *flag.value) : pass.valueRequired)
    return wrongValue(flag, !pass.values.empty(), usageOf(pass));
  options.steps.push_back({&pass, flag.value.value_or("").str()});
  return llvm::Error::success();
}

llvm::Error addFlag(const Flag& flag, Options& options) {
  if (const OptionInfo* option = findOption(flag.name)) {
    const bool takesOne = !option->value.empty();
    const StringRef value = flag.value.value_or("");
    if ((takesOne ? value.empty() : flag.value.has_value()) || !option->apply(options, value))
      return wrongValue(flag, takesOne, usageOf(*option));
    return llvm::Error::success();
  }
  if (flag.name == "--pass") {
    if (!flag.value)
      return wrongValue(flag, true, "--pass=NAME");
    const Flag inner(*flag.value);
    const PassInfo* pass = findPass(inner.name);
    return pass ? addPass(*pass, inner, options) : unknown("pass", inner.name);
  }
  if (const PassInfo* pass = findPromised(flag.name))
    return addPass(*pass, flag, options);
  return unknown("flag", flag.name);
}

void describe(std::string& out, const std::string& usage, std::string_view help) {
  constexpr size_t kColumn = 32;
  out += "  " + usage;
  out += usage.size() + 4 > kColumn ? "\n" + std::string(kColumn, ' ') : std::string(kColumn - 2 - usage.size(), ' ');
  out.append(help) += '\n';
}

} // namespace

llvm::Error parseFlags(llvm::ArrayRef<std::string> flags, Options& options) {
  for (size_t i = 0; i < flags.size(); ++i) {
    Flag flag(flags[i]);
    if (!flag.value && takesValue(flag.name) && i + 1 < flags.size())
      flag.value = flags[++i];
    if (llvm::Error failure = addFlag(flag, options))
      return failure;
  }
  return llvm::Error::success();
}

bool takesValue(std::string_view flag) {
  if (const OptionInfo* option = findOption(flag))
    return !option->value.empty();
  if (const PassInfo* pass = findPromised(flag))
    return pass->valueRequired;
  return flag == "--pass";
}

std::string describeFlags() {
  std::string out;
  for (const OptionInfo& option : kOptions) {
    if (option.apply)
      describe(out, usageOf(option), option.help);
    else
      out.append("\n").append(option.help).append(":\n");
  }
  for (const bool promised : {true, false}) {
    out += promised ? "\nPasses, which run in the order given:\n" : "\nOther passes, whose names may change:\n";
    for (const PassInfo& pass : passTable())
      if (pass.promised == promised)
        describe(out, usageOf(pass), pass.help);
  }
  return out;
}

} // namespace weave::pipeline
