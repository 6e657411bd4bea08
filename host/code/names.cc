#include "host/code/names.h"

#include "host/code/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace weave::host {
namespace {

/// The keywords that Rust has no raw form of, and what every JavaScript object inherits.
constexpr std::string_view kReserved[] = {"Self",        "crate",          "self",          "super",
                                          "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable",
                                          "toString",    "toLocaleString", "valueOf"};

bool isWordCharacter(char character) { return llvm::isAlnum(character) || character == '_'; }

/// The runs of identifier characters, but for those before a `::`.
llvm::SmallVector<llvm::StringRef, 4> wordsOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef, 4> words;
  while (!(text = text.drop_until(isWordCharacter)).empty()) {
    const llvm::StringRef word = text.take_while(isWordCharacter);
    text = text.drop_front(word.size());
    if (!text.starts_with("::"))
      words.push_back(word);
  }
  return words;
}

std::string identifierFrom(std::string_view text) {
  const std::string joined = llvm::join(wordsOf(text), "_");
  llvm::StringRef name = joined;
  if (name.find_first_not_of('_') == llvm::StringRef::npos)
    return "";
  // `__proto__` and its like are no ordinary properties.
  while (name.starts_with("__"))
    name = name.drop_front();
  return (llvm::isDigit(name.front()) ? "_" : "") + name.str();
}

std::string typeNameFrom(std::string_view text) {
  std::string name;
  for (const llvm::StringRef word : wordsOf(text))
    for (const llvm::StringRef part : llvm::split(word, '_'))
      if (!part.empty())
        name += llvm::toUpper(part.front()) + part.drop_front().str();
  return !name.empty() && llvm::isDigit(name.front()) ? "Type" + name : name;
}

CodeName noting(std::string identifier, std::string_view original) {
  const bool isSame = identifier == original;
  return {std::move(identifier), std::string(isSame ? "" : original)};
}

} // namespace

CodeName NameScope::claim(std::string_view original, std::string_view fallback) {
  const std::string wanted = identifierFrom(original);
  return noting(unique(wanted.empty() ? identifierFrom(fallback) : wanted, "_"), original);
}

CodeName NameScope::claimType(std::string_view original, std::string_view fallback) {
  const std::string wanted = typeNameFrom(original);
  return noting(unique(wanted.empty() ? typeNameFrom(fallback) : wanted, ""), original);
}

std::string NameScope::unique(const std::string& wanted, std::string_view separator) {
  std::string name = llvm::is_contained(kReserved, wanted) ? wanted + "_" : wanted;
  size_t& suffix = suffixes_.try_emplace(wanted, 1).first->second;
  while (!taken_.insert(name).second)
    name = concat(wanted, separator, ++suffix);
  return name;
}

std::string snakeCase(std::string_view camelCase) {
  std::string name;
  for (const char character : camelCase) {
    if (llvm::toLower(character) != character)
      name += '_';
    name += llvm::toLower(character);
  }
  return name;
}

} // namespace weave::host
