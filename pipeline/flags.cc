#include "pipeline/flags.h"

#include "pipeline/flag_file.h"
#include "pipeline/registry.h"
#include "pipeline/spirv_opt.h"
#include "pipeline/spirv_opt_flags.h"
#include "target/differences.h"
#include "target/texel_formats.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

namespace weave::pipeline {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kFlagFile = "-Oconfig";

bool parseSlot(StringRef text, target::BindingSlot& slot) {
  const auto [group, binding] = text.split(':');
  return !group.getAsInteger(10, slot.group) && !binding.getAsInteger(10, slot.binding);
}

/// `uniform` or `uniform:GROUP:BINDING`.
bool parseUniform(StringRef text, std::optional<target::BindingSlot>& slot) {
  slot.reset();
  return text == "uniform" || (text.consume_front("uniform:") && parseSlot(text, slot.emplace()));
}

bool setTarget(Options& options, StringRef value) {
  const std::optional<target::Target> named = target::Target::named(value);
  if (named)
    options.wgsl.target = *named;
  return named.has_value();
}

bool setWgpuVersion(Options& options, StringRef value) {
  uint32_t& version = options.wgsl.wgpuVersion;
  return !value.getAsInteger(10, version) && version >= target::kOldestWgpu && version <= target::kNewestWgpu;
}

bool addEntryPoint(Options& options, StringRef value) {
  options.wgsl.entryPoints.push_back(value.str());
  return true;
}

bool setPushConstants(Options& options, StringRef value) {
  options.wgsl.pushConstants = value == "immediate" ? target::PushConstants::Immediate : target::PushConstants::Uniform;
  return parseUniform(value, options.wgsl.pushConstantSlot) || value == "immediate";
}

bool setDrawParameters(Options& options, StringRef value) {
  options.wgsl.drawParameters = value == "zero" ? target::DrawParameters::Zero : target::DrawParameters::Uniform;
  return parseUniform(value, options.wgsl.drawParameterSlot) || value == "zero";
}

bool setLog(Options& options, StringRef value) {
  options.wgsl.log = true;
  options.wgsl.logSlot.reset();
  return value.empty() || parseSlot(value, options.wgsl.logSlot.emplace());
}

bool setHalfFloats(Options& options, StringRef value) {
  using enum target::HalfFloats;
  options.wgsl.halfFloats = value == "native" ? Native : value == "f32" ? F32 : Auto;
  return options.wgsl.halfFloats != Auto || value == "auto";
}

bool parseMove(StringRef text, target::SlotMove& move) {
  const size_t middle = text.find(':', text.find(':') + 1);
  return parseSlot(text.substr(0, middle), move.from) && parseSlot(text.substr(middle).substr(1), move.to);
}

bool addSampler(Options& options, StringRef value) { return parseMove(value, options.wgsl.samplers.emplace_back()); }

bool addMovedBinding(Options& options, StringRef value) {
  return parseMove(value, options.wgsl.movedBindings.emplace_back());
}

bool addMovedGroup(Options& options, StringRef value) {
  const auto [from, to] = value.split(':');
  target::GroupMove& move = options.wgsl.movedGroups.emplace_back();
  return !from.getAsInteger(10, move.from) && !to.getAsInteger(10, move.to);
}

bool addBindingType(Options& options, StringRef value) {
  const auto [slot, name] = value.rsplit(':');
  const std::optional<target::BindingType> type = target::findBindingType(name);
  return type && parseSlot(slot, options.wgsl.bindingTypes.emplace_back(target::FixedBindingType{.type = *type}).slot);
}

/// The name ends at the first colon, since Rust's entry points have colons in theirs.
bool addPipeline(Options& options, StringRef value) {
  const auto [name, shaders] = value.split(':');
  const auto [vertex, fragment] = shaders.split(',');
  options.wgsl.pipelines.push_back({name.str(), vertex.str(), fragment.str()});
  return !name.empty() && !vertex.empty() && !shaders.ends_with(",");
}

bool addStorageFormat(Options& options, StringRef value) {
  target::StorageFormat& entry = options.wgsl.storageFormats.emplace_back();
  if (const auto [slot, name] = value.rsplit(':'); !name.empty()) {
    value = name;
    if (!parseSlot(slot, entry.slot.emplace()))
      return false;
  }
  const target::TexelFormat* format = target::findTexelFormat(value);
  if (format)
    entry.format = format->format;
  return format != nullptr;
}

bool allowDifference(Options& options, StringRef value) { return target::allow(options.wgsl, value); }

bool addRemapping(Options& options, StringRef value) {
  const auto [from, to] = value.rsplit('=');
  options.sources.remappings.emplace_back(from, to);
  return value.contains('=');
}

bool omitSourceText(Options& options, StringRef) {
  options.sources.text = false;
  return true;
}

bool keepRealPaths(Options& options, StringRef) {
  options.sources.realPaths = true;
  return true;
}

bool setSourceRoot(Options& options, StringRef value) {
  options.sources.root = value.str();
  return options.sources.readFile(options.sources.root, 0).kind == File::Kind::Folder;
}

bool setTargetEnv(Options& options, StringRef value) {
  options.spirvTools.targetEnv = value.str();
  llvm::Expected<bool> known = isTargetEnv(value);
  // Without SPIRV-Tools the value is never used, and what would use it reports that they are missing.
  return llvm::errorToBool(known.takeError()) || *known;
}

template <bool Options::* Member>
bool enable(Options& options, StringRef) {
  options.*Member = true;
  return true;
}

template <bool target::WgslOptions::* Member>
bool enable(Options& options, StringRef) {
  options.wgsl.*Member = true;
  return true;
}

bool disableOptimizer(Options& options, StringRef) {
  options.wgsl.optimize = false;
  return true;
}

/// A flag that is not a pass.
struct OptionInfo {
  std::string_view name;
  /// The form of its value. Empty if it takes none, and `[=FORM]` if it may be left out.
  std::string_view value;
  /// Empty for a flag that only our own tests use.
  std::string_view help;
  /// False if the value is wrong. Null for a heading in `--help`.
  bool (*apply)(Options&, StringRef value) = nullptr;

  bool needsValue() const { return !value.empty() && !value.starts_with("[="); }
};

constexpr OptionInfo kOptions[] = {
    {.help = "WGSL"},
    {"--wgsl-target", "web|wgpu", "standard WGSL (the default), or with wgpu's extensions", setTarget},
    {"--wgpu-version", "30|31", "the release of wgpu, which matters only for f64 (default: 30)", setWgpuVersion},
    {"--entry-point", "NAME", "keep only that entry point; may repeat", addEntryPoint},
    {"--pipeline", "NAME:VERTEX[,FRAGMENT]", "these entry points form a pipeline; may repeat", addPipeline},
    {"--move-binding", "GROUP:BINDING:GROUP:BINDING", "move the first binding to the second; may repeat",
     addMovedBinding},
    {"--move-group", "GROUP:GROUP", "move all bindings of the first group to the second; may repeat", addMovedGroup},
    {"--binding-type", "GROUP:BINDING:TYPE",
     "the access or sample type in your layout, such as storage or unfilterable-float; may repeat", addBindingType},
    {"--push-constants", "uniform[:GROUP:BINDING]|immediate", "what push constants become (default: uniform)",
     setPushConstants},
    {"--sampler", "GROUP:BINDING:GROUP:BINDING", "where the sampler at the first binding goes; may repeat", addSampler},
    {"--storage-format", "[GROUP:BINDING:]FORMAT",
     "the format of storage images and texel buffers that have none; may repeat", addStorageFormat},
    {"--draw-parameters", "uniform[:GROUP:BINDING]|zero", "the source of BaseVertex, BaseInstance and DrawIndex",
     setDrawParameters},
    {"--log", "[=GROUP:BINDING]", "panics and DebugPrintf write records to a storage buffer", setLog},
    {"--f16", "auto|native|f32", "compute f16 as f32: where it is only stored, never, or always", setHalfFloats},
    {"--flip-y", "", "negate the y of Position", enable<&target::WgslOptions::flipY>},
    {"--ignore-point-size", "", "accept that WebGPU draws each point as one pixel",
     enable<&target::WgslOptions::ignorePointSize>},
    {"--no-optimize", "", "translate the code as it stands, without simplifying it", disableOptimizer},
    {"--minify", "", "leave out white space, and all names but those of entry points and overrides",
     enable<&Options::minify>},
    {"--allow", "KIND", "accept one of the differences below, which is otherwise an error; may repeat",
     allowDifference},

    {.help = "Sources"},
    {"--remap-path-prefix", "FROM=TO", "write source paths that start with FROM with TO in its place", addRemapping},
    {"--real-paths", "", "keep the names of home folders in WGSL, maps and pages, which otherwise have ~",
     keepRealPaths},
    {"--no-source-text", "", "leave the sources' text out of every output", omitSourceText},
    {"--source-root", "DIR", "read sources that the module does not embed, from below DIR alone", setSourceRoot},

    {.help = "Checking and tracing"},
    {"--validate", "", "run spirv-val on the resulting SPIR-V", enable<&Options::validate>},
    {"--target-env", "vulkan1.N|spv1.N|...", "the environment for spirv-val and spirv-opt", setTargetEnv},
    {"--validate-after-all", "", "run spirv-val after each pass", enable<&Options::validateAfterAll>},
    {"--print-all", "", "print the module before each pass, and after the last", enable<&Options::printAll>},
    {"--time-report", "", "print the time that each pass takes", enable<&Options::timeReport>},
    {"--check-recipe", "", "", enable<&Options::checkRecipe>},
};

const OptionInfo* findOption(std::string_view name) {
  const auto* found = std::ranges::find(kOptions, name, &OptionInfo::name);
  return found == std::end(kOptions) || !found->apply ? nullptr : found;
}

/// Whether the option is one under the heading WGSL that means nothing to SPIR-V output.
bool isForWgslAlone(const OptionInfo& option) {
  const auto isHeading = [](const OptionInfo& each) { return !each.apply; };
  return std::none_of(kOptions + 1, &option, isHeading) && option.name != "--entry-point" && option.name != "--flip-y";
}

/// The pass that `--NAME` runs.
const PassInfo* findStablePass(StringRef flag) {
  const PassInfo* pass = flag.consume_front("--") ? findPass(flag) : nullptr;
  return pass && pass->stable ? pass : nullptr;
}

std::string flagOf(const PassInfo& pass) { return (pass.stable ? "--" : "--pass=") + std::string(pass.name); }

std::string usageOf(const PassInfo& pass) {
  const std::string values(pass.values);
  return flagOf(pass) + (values.empty() ? "" : pass.valueRequired ? "=" + values : "[=" + values + "]");
}

std::string usageOf(const OptionInfo& option) {
  return std::string(option.name) + (option.needsValue() ? "=" : "") + std::string(option.value);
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
    if (option.apply && !option.help.empty())
      consider(option.name.substr(2), std::string(option.name));
  for (const PassInfo& pass : registry())
    consider(pass.name, flagOf(pass));
  for (const StringRef flag : spirvOptFlags())
    consider(flag.ltrim('-'), flag.str());
  return best;
}

llvm::Error unknown(StringRef what, StringRef name) {
  const std::string suggestion = suggest(name);
  return ir::error("unknown " + what + " `" + name + "`")
      .help(suggestion.empty() ? "" : "did you mean `" + suggestion + "`?");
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

llvm::Error unknownDifference(StringRef name) {
  std::string kinds;
  llvm::ListSeparator comma;
  for (const target::DifferenceInfo& info : target::differences())
    kinds.append(StringRef(comma)).append(info.name);
  return ir::error("`" + name + "` is not a value for `--allow`").help("the kinds are " + kinds);
}

llvm::Error addPass(const PassInfo& pass, const Flag& flag, Options& options) {
  if (flag.value ? flag.value->empty() || !llvm::is_contained(llvm::split(pass.values, '|'), *flag.value)
                 : pass.valueRequired)
    return wrongValue(flag, !pass.values.empty(), usageOf(pass));
  options.passes.push_back({&pass, flag.value.value_or("").str()});
  return llvm::Error::success();
}

llvm::Error addFlag(const Flag& flag, Options& options) {
  if (const OptionInfo* option = findOption(flag.name)) {
    const bool takesOne = !option->value.empty();
    const StringRef value = flag.value.value_or("");
    if ((flag.value ? !takesOne || value.empty() : option->needsValue()) || !option->apply(options, value))
      return option->apply == allowDifference && !value.empty() ? unknownDifference(value)
                                                                : wrongValue(flag, takesOne, usageOf(*option));
    if (isForWgslAlone(*option))
      options.wgslFlags.push_back(option->name);
    return llvm::Error::success();
  }
  if (flag.name == "--pass") {
    if (!flag.value)
      return wrongValue(flag, true, "--pass=NAME");
    const Flag inner(*flag.value);
    const PassInfo* pass = findPass(inner.name);
    return pass ? addPass(*pass, inner, options) : unknown("pass", inner.name);
  }
  if (const PassInfo* pass = findStablePass(flag.name))
    return addPass(*pass, flag, options);
  if (const auto member = findSpirvToolsSwitch(flag.name)) {
    options.spirvTools.*member = true;
    return flag.value ? wrongValue(flag, false, flag.name.str()) : llvm::Error::success();
  }
  if (!flag.value && spirvOptFlagNeedsValue(flag.name))
    return wrongValue(flag, true, flag.name.str() + "=VALUE");
  const std::string whole = flag.name.str() + (flag.value ? "=" + flag.value->str() : "");
  llvm::Expected<bool> known = isSpirvOptFlag(whole);
  // Without SPIRV-Tools, a misspelt flag is still called that.
  if (!known && isListedSpirvOptFlag(flag.name))
    return known.takeError();
  if (llvm::errorToBool(known.takeError()) || !*known)
    return unknown("flag", flag.name);
  options.passes.push_back({nullptr, whole});
  return llvm::Error::success();
}

/// Removes a flag, with its value, from the start of `words`.
Flag takeFlag(llvm::ArrayRef<std::string>& words) {
  Flag flag(words.front());
  words = words.drop_front();
  if (!flag.value && takesValue(flag.name) && !words.empty()) {
    flag.value = words.front();
    words = words.drop_front();
  }
  return flag;
}

llvm::Error addFlagFile(const Flag& config, Options& options) {
  if (config.value.value_or("").empty())
    return wrongValue(config, true, "-Oconfig=FILE");
  const std::string path = config.value->str();
  llvm::Expected<std::vector<std::string>> words = readFlagFile(path, options.sources.readFile);
  if (!words)
    return words.takeError();
  for (llvm::ArrayRef<std::string> rest = *words; !rest.empty();) {
    const Flag flag = takeFlag(rest);
    if (flag.name == kFlagFile)
      return ir::error("the flag file `" + path + "` names another flag file");
    if (llvm::Error failure = addFlag(flag, options))
      return std::move(ir::takeDiagnostics(std::move(failure)).front()).note("in the flag file `" + path + "`");
  }
  return llvm::Error::success();
}

void describe(std::string& out, const std::string& usage, std::string_view help) {
  constexpr size_t kColumn = 32;
  out += "  " + usage;
  out += usage.size() + 4 > kColumn ? "\n" + std::string(kColumn, ' ') : std::string(kColumn - 2 - usage.size(), ' ');
  out.append(help) += '\n';
}

} // namespace

llvm::Error parseFlags(llvm::ArrayRef<std::string> flags, Options& options) {
  while (!flags.empty()) {
    const Flag flag = takeFlag(flags);
    if (llvm::Error failure = flag.name == kFlagFile ? addFlagFile(flag, options) : addFlag(flag, options))
      return failure;
  }
  return llvm::Error::success();
}

bool takesValue(std::string_view flag) {
  if (const OptionInfo* option = findOption(flag))
    return option->needsValue();
  if (const PassInfo* pass = findStablePass(flag))
    return pass->valueRequired;
  return flag == "--pass" || StringRef(flag) == kFlagFile || spirvOptFlagNeedsValue(flag);
}

std::string describeFlags() {
  std::string out;
  for (const OptionInfo& option : kOptions) {
    if (!option.apply)
      out.append("\n").append(option.help).append(":\n");
    else if (!option.help.empty())
      describe(out, usageOf(option), option.help);
  }
  out += "\nDifferences that --allow accepts:\n";
  for (const target::DifferenceInfo& info : target::differences())
    describe(out, std::string(info.name), info.consequence);
  for (const bool stable : {true, false}) {
    out += stable ? "\nPasses, which run in the order given:\n" : "\nOther passes, whose names may change:\n";
    for (const PassInfo& pass : registry())
      if (pass.stable == stable)
        describe(out, usageOf(pass), pass.help);
  }
  out += "\nFrom spirv-opt, whose --help describes them. Its passes run in one list with ours:\n";
  describe(out, "-O, -Os", "optimize for speed, or for size");
  describe(out, "-Oconfig=FILE", "the flags in FILE, where # starts a comment");
  std::string row = " ";
  for (const StringRef flag : spirvOptFlags()) {
    const std::string usage = " " + flag.str() + (spirvOptFlagNeedsValue(flag) ? "=VALUE" : "");
    if (row.size() + usage.size() > 100)
      out += std::exchange(row, " ") + '\n';
    row += usage;
  }
  out += row + '\n';
  return out;
}

} // namespace weave::pipeline
