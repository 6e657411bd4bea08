// Functions are printed first, since they decide which declarations are needed. The parts are then joined in the order
// in which people read them.
#include "wgsl/writer.h"

#include "host/changes.h"
#include "ir/analysis/entry_points.h"
#include "target/layout.h"
#include "wgsl/declarations.h"
#include "wgsl/globals.h"
#include "wgsl/minify.h"
#include "wgsl/names.h"
#include "wgsl/reserved_words.h"
#include "wgsl/types.h"
#include "wgsl/variables.h"
#include "wgsl/wrappers.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace weave::wgsl {
namespace {

/// The WGSL name of each entry point. Entry points with legal names choose first, so that none loses its name to a
/// renamed one. The name of a built-in is legal unless the text needs that built-in, which is among `needed` then.
std::vector<std::string> nameEntryPoints(Printer& p, const llvm::StringSet<>& needed) {
  std::vector<std::string> names(std::distance(p.module.entryPoints.begin(), p.module.entryPoints.end()));
  for (const bool legalOnly : {true, false}) {
    auto name = names.begin();
    for (Inst& inst : p.module.entryPoints) {
      const std::string_view wanted = ir::EntryPoint{inst}.name();
      if (legalOnly && !needed.contains(wanted))
        *name = p.names().exact(wanted);
      else if (!legalOnly && name->empty())
        *name = p.names().fresh(wanted, "main");
      ++name;
    }
  }
  return names;
}

/// The entry points' names that `code` also uses for something else.
llvm::StringSet<> findHiddenNames(llvm::ArrayRef<std::string> entryNames, std::string_view code) {
  llvm::StringSet<> risky;
  for (const std::string& name : entryNames)
    if (isPredeclared(name))
      risky.insert(name);
  llvm::StringSet<> hidden;
  const auto isInWord = [](char character) { return llvm::isAlnum(character) || character == '_'; };
  for (size_t at = risky.empty() ? code.size() : code.find("\n\n"); at < code.size();) {
    const std::string_view word = llvm::StringRef(code.substr(at)).take_while(isInWord);
    const std::string_view before = code.substr(0, at);
    if (risky.contains(word) && !before.ends_with('.') && !before.ends_with("fn "))
      hidden.insert(word);
    at += std::max<size_t>(word.size(), 1);
  }
  return hidden;
}

/// Before any local, since the host sees the names of overrides and resources.
void nameGlobals(Printer& p) {
  for (const Inst* inst : llvm::concat<const Inst*>(p.globals().specConstants, p.globals().variables))
    p.globalName(inst->id);
  for (const Inst* variable : p.globals().variables)
    if (target::isBufferStorage(variable->as<spv::StorageClass>(0)) &&
        !p.globals().unwrappedBuffers.contains(variable->id))
      p.names().nameBlock(*variable);
}

/// All but those that only serve as entry points.
void printOrdinaryFunctions(Printer& p) {
  llvm::SmallDenseSet<Id, 8> entries;
  for (Inst& inst : p.module.entryPoints)
    entries.insert(ir::EntryPoint{inst}.function());
  for (const ir::Function* function : p.module.functions)
    if (!entries.contains(function->id()))
      p.globalName(function->id());
  for (const ir::Function* function : p.module.functions)
    if (!entries.contains(function->id()))
      printFunction(p, *function);
}

/// The module's text can neither end the comment nor leave ASCII.
void printComment(Printer& p, std::string_view comment) {
  p.line() << "// ";
  for (const char character : comment) {
    if (llvm::isPrint(character))
      p << character;
    else
      p << "\\x" << llvm::toHex(llvm::StringRef(&character, 1), true);
  }
}

void printPreamble(Printer& p, const host::HostChanges& host, llvm::ArrayRef<std::string> entryNames) {
  p.line() << "// Translated from SPIR-V by spirv-weave.";
  const std::string* name = entryNames.begin();
  for (Inst& inst : p.module.entryPoints) {
    if (const std::string_view original = ir::EntryPoint{inst}.name(); original != *name)
      printComment(p, "the entry point `" + std::string(original) + "` is `" + *name + "`");
    ++name;
  }
  for (const std::string& note : host.notes)
    printComment(p, note);
  if (!p.enables.empty() || !p.silencedRules.empty())
    p << '\n';
  for (const std::string& extension : p.enables)
    p.line() << "enable " << extension << ';';
  for (const std::string& rule : p.silencedRules)
    p.line() << "diagnostic(off, " << rule << ");";
}

/// A range of a text, and of its mappings.
struct Part {
  const Text& text;
  size_t begin;
  size_t end;
  size_t firstMapping;
  size_t endMapping;
};

/// Each part starts with a newline, and the first one's is left out.
void join(Output& output, std::initializer_list<Part> parts) {
  size_t characters = 0;
  size_t mappings = 0;
  for (const Part& part : parts) {
    characters += part.end - part.begin;
    mappings += part.endMapping - part.firstMapping;
  }
  output.text.reserve(characters);
  output.mappings.reserve(mappings);
  for (const Part& part : parts) {
    const size_t begin = part.begin + (output.text.empty() ? 1 : 0);
    for (size_t at = part.firstMapping; at < part.endMapping; ++at)
      output.mappings.emplace_back(part.text.mappings[at]).offset += output.text.size() - begin;
    output.text.append(part.text.view().substr(begin, part.end - begin));
  }
  output.text += '\n';
}

llvm::Expected<Output> print(const ir::Module& module, const target::WgslOptions& options,
                             const host::HostChanges& host, WriteOptions how, const llvm::StringSet<>& neededNames) {
  Printer p(module, options, how);
  Output output;
  const auto part = [&](auto print) {
    const size_t begin = p.text.size();
    const size_t firstMapping = p.text.mappings.size();
    print();
    return Part{p.text, begin, p.text.size(), firstMapping, p.text.mappings.size()};
  };
  // Enough for most modules, so that the text is not copied as it grows.
  p.text.room(size_t{24} * module.bound() + 1024);
  p.text.mappings.reserve(how.recordMappings ? size_t{3} * module.bound() : 0);
  output.entryPoints = nameEntryPoints(p, neededNames);
  p.globals().unwrappedBuffers = findUnwrappedBuffers(module, p.layouts());
  nameGlobals(p);

  const Part functions = part([&] {
    printOrdinaryFunctions(p);
    printEntryPoints(p, output.entryPoints, host.stages);
  });
  const Part variables = part([&] {
    printResources(p, output);
    printVariables(p);
  });
  const Part structs = part([&] { p.types().printStructs(); });
  const Part overrides = part([&] { printOverrides(p, output); });
  const Part preamble = part([&] { printPreamble(p, host, output.entryPoints); });

  if (!p.errors.empty()) {
    llvm::Error all = llvm::Error::success();
    for (ir::Diagnostic& diagnostic : p.errors)
      all = llvm::joinErrors(std::move(all), std::move(diagnostic));
    return all;
  }
  const Part helpers{p.helpers, 0, p.helpers.size(), 0, p.helpers.mappings.size()};
  join(output, {preamble, overrides, structs, variables, helpers, functions});
  output.enables = std::move(p.enables);
  return output;
}

/// WebGPU finds entry points and overrides by name, and resources by number.
llvm::StringSet<> namesForHost(const ir::Module& module, const Output& output) {
  llvm::StringSet<> names;
  for (const std::string& name : output.entryPoints)
    names.insert(name);
  for (const auto& [id, name] : output.globals)
    if (!module.def(id).is(Op::OpVariable))
      names.insert(name);
  return names;
}

} // namespace

llvm::Expected<Output> write(const ir::Module& module, const target::WgslOptions& options,
                             const host::HostChanges& host, WriteOptions how) {
  llvm::Expected<Output> output = print(module, options, host, how, {});
  if (!output)
    return output;
  if (const llvm::StringSet<> hidden = findHiddenNames(output->entryPoints, output->text); !hidden.empty())
    output = print(module, options, host, how, hidden);
  if (output && how.minify)
    minify(*output, namesForHost(module, *output));
  return output;
}

} // namespace weave::wgsl
