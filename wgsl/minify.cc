// Works on the tokens of the finished text, so that no other part of the writer needs a second way to print.
//
// Names at module scope start with a capital and local ones do not, so neither can hide the other. A local's name is
// free again when its block ends. Every function therefore uses the same few names, which compresses well.
#include "wgsl/minify.h"

#include "wgsl/reserved_words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace weave::wgsl {
namespace {

using llvm::StringRef;

/// Their arguments are words of WGSL's own, even if a declaration has the same name.
constexpr StringRef kKeywordAttributes[] = {"builtin", "diagnostic", "early_depth_test", "interpolate"};
constexpr StringRef kDeclarators[] = {"const", "fn", "let", "override", "struct"};
/// Two operators that would read as one, or as the start of a comment, without a space between them.
constexpr StringRef kFusingPairs[] = {"--", "++", "&&", "||", "/*", "//", "<<", ">>", ">="};

bool isInWord(char character) { return llvm::isAlnum(character) || character == '_'; }

struct Token {
  enum class Role : uint8_t { Other, Use, Global, Local };

  /// A word, a number or one other character.
  StringRef text;
  Role role = Role::Other;
  bool followsSpace = false;
  bool startsFunction = false;

  bool isWord() const { return isInWord(text.front()) && !llvm::isDigit(text.front()); }
};

std::vector<Token> tokenize(StringRef text) {
  std::vector<Token> tokens;
  for (bool followsSpace = false; !text.empty();) {
    const bool isComment = text.starts_with("//");
    const bool isNumber = llvm::isDigit(text.front());
    StringRef next = isComment ? text.substr(0, text.find('\n'))
                               : text.take_while([&](char c) { return isInWord(c) || (isNumber && c == '.'); });
    if (next.empty())
      next = text.take_front();
    text = text.drop_front(next.size());
    if (isComment || llvm::isSpace(next.front()))
      followsSpace = true;
    else
      tokens.push_back({.text = next, .followsSpace = std::exchange(followsSpace, false)});
  }
  return tokens;
}

class Minifier {
public:
  Minifier(const Output& input, const llvm::StringSet<>& kept)
      : source_(input.text), kept_(kept), tokens_(tokenize(source_)), localNames_('a', &kept) {}

  std::string run(std::span<Mapping> mappings) {
    classify();
    nameGlobals();
    auto mapping = mappings.begin();
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (token.text == "," && (textAt(at + 1) == "}" || textAt(at + 1) == ")"))
        continue;
      const std::string spelling = spell(at);
      separate(token, spelling.front());
      const size_t offset = token.text.data() - source_.data();
      for (; mapping != mappings.end() && mapping->offset <= offset; ++mapping)
        mapping->offset = text_.size();
      text_ += spelling;
    }
    for (; mapping != mappings.end(); ++mapping)
      mapping->offset = text_.size();
    text_ += '\n';
    return std::move(text_);
  }

private:
  using Role = Token::Role;

  /// Empty before the first token and after the last.
  StringRef textAt(size_t at) const { return at < tokens_.size() ? tokens_[at].text : ""; }

  size_t find(size_t at, StringRef text) const {
    while (at < tokens_.size() && tokens_[at].text != text)
      ++at;
    return at;
  }

  /// Finds the words that declare a name or may refer to one, and the first token of each function.
  void classify() {
    size_t depth = 0;
    size_t declaration = 0;
    size_t variable = SIZE_MAX;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      Token& token = tokens_[at];
      const StringRef before = textAt(at - 1);
      const bool isTyped = textAt(at + 1) == ":";
      if (depth == 0 && (before == ";" || before == "}"))
        declaration = at;
      if (token.text == "{") {
        ++depth;
      } else if (token.text == "}") {
        --depth;
      } else if (token.text == "fn") {
        tokens_[declaration].startsFunction = true;
      } else if (token.text == "var") {
        variable = (textAt(at + 1) == "<" ? find(at, ">") : at) + 1;
      } else if (token.text == "enable" || token.text == "diagnostic" ||
                 (before == "@" && llvm::is_contained(kKeywordAttributes, token.text))) {
        at = find(at, token.text == "enable" ? ";" : ")");
      } else if (!token.isWord() || before == "." || before == "@" || isReserved(token.text) ||
                 (isTyped && textAt(declaration) == "struct")) {
        continue;
      } else if (at == variable || llvm::is_contained(kDeclarators, before)) {
        token.role = depth == 0 ? Role::Global : Role::Local;
      } else {
        token.role = isTyped ? Role::Local : Role::Use;
      }
    }
  }

  void nameGlobals() {
    ShortNames names('A', &kept_);
    size_t count = 0;
    for (const Token& token : tokens_)
      if (token.role == Role::Global)
        globals_[token.text] = kept_.contains(token.text) ? token.text.str() : names[count++];
  }

  /// The text for the token `at`. If it stands for later tokens too, `at` moves to the last of them.
  std::string spell(size_t& at) {
    const Token& token = tokens_[at];
    if (token.startsFunction) {
      locals_.clear();
      liveLocals_ = 0;
    }
    if (token.text == "{")
      scopes_.push_back(liveLocals_);
    else if (token.text == "}")
      liveLocals_ = scopes_.pop_back_val();
    if (token.role == Role::Other)
      return token.text.str();
    // A local that hides a global goes on hiding it.
    if (const auto global = globals_.find(token.text); global != globals_.end())
      return global->second;
    if (token.role == Role::Local)
      locals_[token.text] = liveLocals_++;
    if (const auto local = locals_.find(token.text); local != locals_.end())
      return localNames_[local->second];
    if (std::string alias = vectorAlias(at); !alias.empty()) {
      at += 3;
      return alias;
    }
    return token.text.str();
  }

  /// `vec4f` for `vec4<f32>`, or empty.
  std::string vectorAlias(size_t at) const {
    const StringRef scalar = textAt(at + 2);
    if (!textAt(at).starts_with("vec") || textAt(at + 1) != "<" ||
        (scalar != "f32" && scalar != "u32" && scalar != "i32"))
      return {};
    const std::string alias = textAt(at).str() + scalar.front();
    return kept_.contains(alias) ? "" : alias;
  }

  /// Prints what must stand between the text so far and `token`, which will start with `next`.
  void separate(const Token& token, char next) {
    if (token.startsFunction) {
      text_ += '\n';
    } else if (token.followsSpace && !text_.empty()) {
      const char pair[] = {text_.back(), next};
      if (llvm::all_of(pair, isInWord) || llvm::is_contained(kFusingPairs, StringRef(pair, 2)))
        text_ += ' ';
    }
  }

  const StringRef source_;
  const llvm::StringSet<>& kept_;
  std::vector<Token> tokens_;
  llvm::StringMap<std::string> globals_;
  /// Of the current function, as indices into `localNames_`.
  llvm::StringMap<size_t> locals_;
  ShortNames localNames_;
  size_t liveLocals_ = 0;
  /// For each open brace, how many locals were live at it.
  llvm::SmallVector<size_t, 16> scopes_;
  std::string text_;
};

} // namespace

const std::string& ShortNames::operator[](size_t index) {
  constexpr size_t kLetters = 26;
  constexpr std::string_view kLater = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  for (; names_.size() <= index; ++tried_) {
    std::string name(1, static_cast<char>(first_ + tried_ % kLetters));
    for (size_t rest = tried_ / kLetters; rest != 0; rest = (rest - 1) / kLater.size())
      name += kLater[(rest - 1) % kLater.size()];
    if (!isReserved(name) && !isPredeclared(name) && !(taken_ && taken_->contains(name)))
      names_.push_back(std::move(name));
  }
  return names_[index];
}

void minify(Output& output, const llvm::StringSet<>& kept) {
  output.text = Minifier(output, kept).run(output.mappings);
  output.isMinified = true;
}

} // namespace weave::wgsl
