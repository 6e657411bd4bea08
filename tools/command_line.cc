#include "command_line.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace weave::tool {
namespace {

using llvm::StringRef;

constexpr std::string_view kUsage = R"(Post-processes SPIR-V, rust-gpu's above all, and translates it to WGSL.

Usage:
  spirv-weave [FLAGS] INPUT -o OUTPUT
  spirv-weave [FLAGS] INPUT... --out-dir DIR --format=FORMAT [-j N]
  spirv-weave link [FLAGS] INPUT... -o OUTPUT
  spirv-weave check [FLAGS] INPUT... [-- COMMAND...]
  spirv-weave explain MAP [LINE[:COLUMN]]
  spirv-weave decode [--all] REFLECTION BUFFER

INPUT is a SPIR-V binary or assembly, and `-` is standard input or output.
`link` makes one WGSL file of several modules, whose stages then fit each other.
`check` lists all that keeps the modules from becoming WGSL, and runs COMMAND on the result, which `{}` stands for.
`explain` shows the source of a position in the WGSL, or of each message in a log on standard input.
`decode` prints the panics and messages in a buffer that a shader wrote under --log.
Exit status: 0 done, 1 the input is bad or cannot be translated, 2 the command line is wrong.

Files and messages:
)";

std::optional<Format> formatNamed(StringRef name) {
  if (name == "spv")
    return Format::Spirv;
  if (name == "spvasm")
    return Format::Assembly;
  if (name == "wgsl")
    return Format::Wgsl;
  return std::nullopt;
}

template <auto Member>
bool setPath(CommandLine& line, StringRef value) {
  line.*Member = value.str();
  return true;
}

template <Mode Value>
bool setMode(CommandLine& line, StringRef) {
  line.mode = Value;
  return true;
}

bool setFormat(CommandLine& line, StringRef value) {
  line.format = formatNamed(value);
  return line.format.has_value();
}

bool setJobs(CommandLine& line, StringRef value) { return !value.getAsInteger(10, line.jobs) && line.jobs > 0; }

bool setMessageFormat(CommandLine& line, StringRef value) {
  line.json = value == "json";
  return line.json || value == "human";
}

bool setAllRecords(CommandLine& line, StringRef) {
  line.allRecords = true;
  return true;
}

bool setColor(CommandLine& line, StringRef value) {
  line.color = value == "auto" ? std::nullopt : std::optional(value == "always");
  return value == "auto" || value == "always" || value == "never";
}

struct OwnFlag {
  std::string_view name;
  /// As it follows the name in `--help`. In brackets if it is optional.
  std::string_view value;
  std::string_view help;
  /// False if the value is wrong.
  bool (*apply)(CommandLine&, StringRef value);
  /// Whether `check`, `explain` and `decode` take it too.
  bool anyMode = false;

  bool needsValue() const { return !value.empty() && !value.starts_with('['); }
  std::string usage() const { return std::string(name).append(value); }
};

constexpr OwnFlag kOwnFlags[] = {
    {"-o", " OUTPUT", "the file to write, whose extension picks the format", setPath<&CommandLine::output>},
    {"--out-dir", " DIR", "write DIR/STEM.FORMAT for each input", setPath<&CommandLine::outputFolder>},
    {"--format", "=spv|spvasm|wgsl", "the output format", setFormat},
    {"-j", " N", "threads for --out-dir (default: one for each processor)", setJobs},
    {"--source-map", "[=FILE]", "write a source map (default: OUTPUT.map)", setPath<&CommandLine::sourceMap>},
    {"--reflect", "[=FILE]", "write entry points and bindings as JSON (default: OUTPUT.json)",
     setPath<&CommandLine::reflection>},
    {"--html", "[=FILE]", "write a page with source and WGSL side by side (default: OUTPUT.html)",
     setPath<&CommandLine::html>},
    {"--typescript", "[=FILE]", "write typed host code for WebGPU (default: OUTPUT.ts)",
     setPath<&CommandLine::typescript>},
    {"--rust", "[=FILE]", "write typed host code for wgpu (default: OUTPUT.rs)", setPath<&CommandLine::rust>},
    {"--all", "", "with `decode`, print every panic, not one for each place", setAllRecords, true},
    {"--message-format", "=human|json", "how diagnostics are printed", setMessageFormat, true},
    {"--color", "=auto|always|never", "auto colours a terminal, unless NO_COLOR is set", setColor, true},
    {"--help", "", "print this text; also -h", setMode<Mode::Help>, true},
    {"--version", "", "print the version", setMode<Mode::Version>, true},
};

/// The words that may come first.
constexpr std::pair<std::string_view, Mode> kSubcommands[] = {
    {"link", Mode::Link}, {"check", Mode::Check}, {"explain", Mode::Explain}, {"decode", Mode::Decode}};

constexpr const char* kSeeHelp = "see `spirv-weave --help`";

Diagnostic wrong(std::string message, std::string help = kSeeHelp) {
  return {.message = std::move(message), .help = std::move(help)};
}

class Parser {
public:
  Parser(std::span<const std::string> arguments, CommandLine& line) : rest_(arguments), line_(line) {}

  /// Reads on after a problem, since a later flag may say how to print it.
  std::optional<Diagnostic> parse() {
    for (const auto& [word, mode] : kSubcommands) {
      if (subcommand_.empty() && !rest_.empty() && rest_.front() == word) {
        subcommand_ = take();
        line_.mode = mode;
      }
    }
    std::optional<Diagnostic> first;
    while (!rest_.empty())
      if (std::optional<Diagnostic> problem = argument(take()); problem && !first)
        first = std::move(problem);
    return line_.mode == Mode::Help ? std::nullopt : first;
  }

private:
  const std::string& take() {
    const std::string& argument = rest_.front();
    rest_ = rest_.subspan(1);
    return argument;
  }

  std::optional<Diagnostic> argument(const std::string& text) {
    if (text == "--") {
      std::vector<std::string>& list = line_.mode == Mode::Check ? line_.validator : line_.operands;
      if (rest_.empty() && line_.mode == Mode::Check)
        return wrong("`--` is not followed by a command", "write one such as `-- naga`");
      while (!rest_.empty())
        list.push_back(take());
      return std::nullopt;
    }
    if (text.size() < 2 || text[0] != '-') {
      line_.operands.push_back(text);
      return std::nullopt;
    }
    const bool isJobCount = text[1] == 'j' && text.size() > 2 && text[2] != '=';
    const std::string flag = text == "-h" ? "--help" : isJobCount ? "-j=" + text.substr(2) : text;
    const std::string_view name = StringRef(flag).split('=').first;
    const auto* own = std::ranges::find(kOwnFlags, name, &OwnFlag::name);
    return own == std::end(kOwnFlags) ? libraryFlag(flag, name) : ownFlag(*own, StringRef(flag).substr(name.size()));
  }

  /// `suffix` is empty, or `=` and the value.
  std::optional<Diagnostic> ownFlag(const OwnFlag& flag, StringRef suffix) {
    const std::string name = "`" + std::string(flag.name) + "`";
    const std::string advice = "write `" + flag.usage() + "`";
    const StringRef value =
        suffix.empty() && flag.needsValue() && !rest_.empty() ? StringRef(take()) : suffix.substr(1);
    if (!flag.anyMode && (line_.mode == Mode::Check || line_.mode == Mode::Explain || line_.mode == Mode::Decode))
      return notInThisMode(flag.name);
    if (flag.value.empty() && !suffix.empty())
      return wrong(name + " takes no value", advice);
    if (value.empty() && (flag.needsValue() || !suffix.empty()))
      return wrong(name + " needs a value", advice);
    if (flag.name == "-o" && !line_.output.empty())
      return wrong("`-o` is given twice", "for several inputs, use `--out-dir`");
    if (!flag.apply(line_, value))
      return wrong("`" + value.str() + "` is not a value for " + name, advice);
    return std::nullopt;
  }

  std::optional<Diagnostic> libraryFlag(const std::string& flag, StringRef name) {
    std::vector<std::string> words{flag};
    if (name == flag && takesValue(flag) && !rest_.empty())
      words.push_back(take());
    std::optional<Diagnostic> problem = line_.translator.registerFlags(words);
    if (!problem && name == "-Oconfig")
      line_.flagFiles.push_back(name == flag ? words.back() : flag.substr(name.size() + 1));
    if (!problem && line_.mode == Mode::Explain && name != "--source-root" && name != "--remap-path-prefix")
      return notInThisMode(name);
    if (!problem && line_.mode == Mode::Decode)
      return notInThisMode(name);
    if (!problem)
      return std::nullopt;
    // The library suggests its flags, but does not know ours.
    const StringRef word = name.ltrim('-');
    for (const OwnFlag& own : kOwnFlags)
      if (word.edit_distance(StringRef(own.name).ltrim('-')) <= std::min<size_t>(word.size() / 3, 2))
        problem->help = "did you mean `" + std::string(own.name) + "`?";
    if (name == "--output")
      problem->help = "did you mean `-o`?";
    if (problem->help.empty())
      problem->help = kSeeHelp;
    return problem;
  }

  Diagnostic notInThisMode(std::string_view name) const {
    return wrong("`" + subcommand_ + "` does not take `" + std::string(name) + "`");
  }

  std::span<const std::string> rest_;
  CommandLine& line_;
  /// Empty if there is none.
  std::string subcommand_;
};

std::optional<Diagnostic> checkCompanion(const CommandLine& line, const std::string& flag,
                                         const std::optional<std::string>& file) {
  if (!file)
    return std::nullopt;
  if (line.format != Format::Wgsl)
    return wrong("`" + flag + "` needs WGSL output", "name the output `NAME.wgsl`, or pass `--format=wgsl`");
  if (!file->empty() && !line.outputFolder.empty())
    return wrong("`" + flag + "` cannot name a file with `--out-dir`",
                 "write `" + flag + "` alone, for a file beside each output");
  if (file->empty() && line.output == "-")
    return wrong("`" + flag + "` needs a file with `-o -`", "write `" + flag + "=FILE`");
  return std::nullopt;
}

std::optional<Diagnostic> completeTranslation(CommandLine& line) {
  if (line.mode == Mode::Link && (line.output.empty() || !line.outputFolder.empty()))
    return wrong("`link` writes one file", "pass `-o OUTPUT.wgsl`");
  if (line.output.empty() && line.outputFolder.empty())
    return wrong("no output is named", "pass `-o OUTPUT`, or `--out-dir DIR` with `--format`");
  if (!line.output.empty() && !line.outputFolder.empty())
    return wrong("`-o` and `--out-dir` exclude each other");
  if (line.mode != Mode::Link && !line.output.empty() && line.operands.size() > 1)
    return wrong("`-o` takes one input, but `" + line.operands[1] + "` is a second",
                 "for several inputs, use `--out-dir` or `link`; an optional value is written with `=`, as in "
                 "`--source-map=FILE`");
  if (!line.outputFolder.empty() && std::ranges::count(line.operands, "-") > 0)
    return wrong("`--out-dir` cannot name an output after standard input", "use `-o`");
  if (!line.format)
    line.format = formatNamed(llvm::sys::path::extension(line.output).substr(1).lower());
  if (line.mode == Mode::Link) {
    line.format = line.format.value_or(Format::Wgsl);
    if (line.format != Format::Wgsl)
      return wrong("`link` writes only WGSL", "name the output `NAME.wgsl`; spirv-link joins modules as SPIR-V");
  }
  if (!line.format)
    return wrong(line.output.empty() ? "`--out-dir` needs `--format`"
                                     : "`" + line.output + "` does not say which format to write",
                 "pass `--format=spv`, `--format=spvasm` or `--format=wgsl`");
  for (const auto& [flag, file] : {std::pair{"--source-map", &line.sourceMap},
                                   {"--reflect", &line.reflection},
                                   {"--html", &line.html},
                                   {"--typescript", &line.typescript},
                                   {"--rust", &line.rust}})
    if (std::optional<Diagnostic> problem = checkCompanion(line, flag, *file))
      return problem;
  return std::nullopt;
}

std::optional<Diagnostic> checkDecoding(const CommandLine& line) {
  const std::vector<std::string>& files = line.operands;
  if (files.size() < 2)
    return wrong(files.empty() ? "no reflection file is named" : "no buffer is named",
                 "write `spirv-weave decode REFLECTION BUFFER`");
  if (files.size() > 2)
    return wrong("unexpected argument `" + files[2] + "`");
  if (files[0] == "-" && files[1] == "-")
    return wrong("the reflection file and the buffer cannot both come from standard input");
  return std::nullopt;
}

} // namespace

std::optional<Diagnostic> parse(std::span<const std::string> arguments, CommandLine& line) {
  if (std::optional<Diagnostic> problem = Parser(arguments, line).parse())
    return problem;
  if (line.mode == Mode::Help || line.mode == Mode::Version)
    return std::nullopt;
  if (line.mode == Mode::Decode)
    return checkDecoding(line);
  if (line.allRecords)
    return wrong("only `decode` takes `--all`");
  if (line.operands.empty())
    return wrong(line.mode == Mode::Explain ? "no source map is named" : "no input is named");
  if (line.mode != Mode::Translate && std::ranges::count(line.operands, "-") > 1)
    return wrong("standard input is named twice");
  if (line.mode == Mode::Translate || line.mode == Mode::Link)
    return completeTranslation(line);
  // Its source map is never published, and only leads a validator's messages back to the terminal.
  if (line.mode == Mode::Check)
    std::ignore = line.translator.registerFlags({"--real-paths"});
  if (line.mode == Mode::Explain && line.operands.size() > 2)
    return wrong("unexpected argument `" + line.operands[2] + "`");
  return std::nullopt;
}

std::string help() {
  constexpr size_t kColumn = 32;
  std::string text(kUsage);
  for (const OwnFlag& flag : kOwnFlags) {
    std::string row = "  " + flag.usage();
    row.resize(kColumn, ' ');
    text += row.append(flag.help) + '\n';
  }
  return text + describeFlags();
}

} // namespace weave::tool
