/// The C++ interface of spirv-weave. Nothing in it exits, aborts or prints.
///
///   weave::Translator translator;
///   if (std::optional<weave::Diagnostic> problem = translator.registerFlags({"--flip-y"})) ...
///   const weave::Result result = translator.run(bytes, {.format = weave::Format::Wgsl});
#pragma once

#include "weave/diagnostic.hpp"
#include "weave/files.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weave {

enum class Format : uint8_t { Spirv, Assembly, Wgsl };

/// What one run is to produce.
struct Request {
  Format format = Format::Wgsl;
  /// `sourceMap`, `reflection` and `html` need `Format::Wgsl`.
  bool sourceMap = false;
  bool reflection = false;
  bool html = false;
  /// Goes on after an error, to list all that keeps the module from becoming WGSL, and each default limit it passes.
  bool keepGoing = false;
  /// What the source map and the page call the input and the output. No file is opened under these names.
  std::string inputName;
  std::string outputName;
  /// Receives the text of `--print-all` and `--time-report`, as it arises.
  std::function<void(std::string_view)> trace;
  /// Host code that is made from the reflection. These two need `Format::Wgsl`.
  bool typescript = false;
  bool rust = false;
};

/// One of the modules that are linked.
struct Input {
  /// A binary in either byte order, or assembly.
  std::string_view bytes;
  /// What messages call it. Its stem tells apart entry points that have one name.
  std::string name;
};

/// What a run produced. Only the diagnostics are set if it failed.
struct Result {
  bool ok = false;
  /// For `Format::Spirv`.
  std::vector<uint32_t> words;
  /// For the other formats.
  std::string text;
  std::string sourceMap;
  std::string reflection;
  std::string html;
  std::vector<Diagnostic> diagnostics;
  std::string typescript;
  std::string rust;
};

/// A list of passes and options, which can run on any number of modules. Its const members may be called on several
/// threads at once.
class WEAVE_API Translator {
public:
  /// Reads files with `readSystemFile`.
  Translator();
  explicit Translator(FileReader readFile);
  Translator(Translator&&) noexcept;
  Translator& operator=(Translator&&) noexcept;
  ~Translator();

  /// Adds flags as the command takes them, ours and spirv-opt's. If one is wrong, none is added.
  [[nodiscard]] std::optional<Diagnostic> registerFlags(const std::vector<std::string>& flags);

  /// `input` is a binary in either byte order, or assembly.
  [[nodiscard]] Result run(std::string_view input, const Request& request = {}) const;
  [[nodiscard]] Result run(std::span<const uint32_t> words, const Request& request = {}) const;
  /// Makes one WGSL file of several modules, with one plan for their bindings. `Request::inputName` is not used.
  [[nodiscard]] Result link(std::span<const Input> inputs, const Request& request = {}) const;

  /// A note on where the WGSL at `line` and `column` comes from, by the JSON `sourceMap`. Both start at 1, and column 0
  /// means the whole line. Of the flags, `--source-root` and `--remap-path-prefix` apply.
  [[nodiscard]] Result explain(std::string_view sourceMap, uint32_t line, uint32_t column = 0) const;
  /// Each message of naga, wgpu, Tint or a browser in `log`, at its place in the source. Fails if there is none.
  [[nodiscard]] Result explain(std::string_view sourceMap, std::string_view log) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether `flag`, written without `=`, takes the next argument as its value.
WEAVE_API bool takesValue(std::string_view flag);

/// The list of flags and passes that `--help` prints.
WEAVE_API std::string describeFlags();

/// Such as "0.1.0".
WEAVE_API const char* version();

} // namespace weave
