#include "pipeline/flag_file.h"

#include "ir/io/input.h"

#include <llvm/ADT/StringExtras.h>

namespace weave::pipeline {
namespace {

constexpr size_t kMaxKibibytes = 1024;

/// Adds the words of one line. False if a quote is left open.
bool splitWords(llvm::StringRef line, std::vector<std::string>& words) {
  while (!(line = line.ltrim()).empty() && line.front() != '#') {
    std::string& word = words.emplace_back();
    while (!line.empty() && !llvm::isSpace(line.front())) {
      const char first = line.front();
      line = line.drop_front();
      if (first != '"' && first != '\'') {
        word += first;
        continue;
      }
      const auto [quoted, rest] = line.split(first);
      // Two apostrophes in paths would take the flags between them for one word.
      if (quoted.size() == line.size() || (!word.empty() && word.back() != '=' && quoted.contains(" -")))
        return false;
      word += quoted;
      line = rest;
    }
  }
  return true;
}

} // namespace

llvm::Expected<std::vector<std::string>> readFlagFile(const std::string& path, const FileReader& readFile) {
  const File file = readFile(path, (kMaxKibibytes << 10) + 1);
  if (!file.problem.empty())
    return ir::error("cannot read `" + path + "`: " + file.problem);
  if (file.bytes.size() > kMaxKibibytes << 10)
    return ir::error("the flag file `" + path + "` is larger than the limit of " + llvm::Twine(kMaxKibibytes) + " KiB");
  const std::string text = ir::decodeText(file.bytes);
  if (text.find('\0') != std::string::npos)
    return ir::error("the flag file `" + path + "` is not text").help(ir::kEncodingAdvice);
  std::vector<std::string> words;
  size_t number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (++number; !splitWords(line, words))
      return ir::error("a quote is left open in line " + llvm::Twine(number) + " of the flag file `" + path + "`")
          .help("to write one kind of quote, put it inside the other, as in \"/home/o'x\"");
  return words;
}

} // namespace weave::pipeline
