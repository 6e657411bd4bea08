#include "passes/log/format_string.h"

#include "ir/types.h"

#include <llvm/ADT/StringExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using host::LogValue;
using llvm::StringRef;

bool isPrintable(const Module& module, Id type) {
  return (isScalar(module, type) || isVector(module, type)) && componentCount(module, type) <= 4;
}

/// Consumes the flags, the width and the precision. False if a number is too large.
bool takePadding(StringRef& rest, LogValue& value) {
  const auto takeNumber = [&](uint32_t& number) {
    const StringRef digits = rest.take_while(llvm::isDigit);
    rest = rest.drop_front(digits.size());
    return digits.empty() || (!digits.getAsInteger(10, number) && number <= LogValue::kMaxDigits);
  };
  for (; !rest.empty() && StringRef(LogValue::kFlags).contains(rest.front()); rest = rest.drop_front())
    if (!StringRef(value.flags).contains(rest.front()))
      value.flags += rest.front();
  return takeNumber(value.width) && (!rest.consume_front(".") || takeNumber(value.precision.emplace(0)));
}

/// The argument's type gives its size.
void skipSize(StringRef& rest) {
  if (!rest.consume_front("ll"))
    rest.consume_front("l");
}

class FormatMatcher {
public:
  FormatMatcher(const Module& module, const Inst& at, std::string_view format, Words arguments)
      : module_(module), at_(at), format_(format), rest_(format), arguments_(arguments) {}

  llvm::Expected<FormattedMessage> run() {
    while (!rest_.empty()) {
      const StringRef literal = rest_.take_until([](char c) { return c == '%'; });
      addText(literal);
      rest_ = rest_.drop_front(literal.size());
      // The validation layers let a format end in a lone `%`.
      if (rest_.consume_front("%%") || (rest_.size() == 1 && rest_.consume_front("%")))
        addText("%");
      else if (!rest_.empty())
        if (llvm::Error failure = takeConversion())
          return failure;
    }
    result_.ignored = arguments_.size() - taken_;
    if (host::argumentWords(result_.message) > host::LogTable::kMaxArgumentWords)
      return refuse("the arguments take more than " + llvm::Twine(host::LogTable::kMaxArgumentWords) + " words")
          .help("print them in several calls");
    return std::move(result_);
  }

private:
  Diagnostic refuse(const llvm::Twine& message) const {
    return error(at_, message).note("the format is `" + format_.trim('\n') + "`");
  }

  void addText(StringRef text) {
    if (text.empty())
      return;
    if (result_.message.empty() || !std::holds_alternative<std::string>(result_.message.back()))
      result_.message.emplace_back(std::string());
    std::get<std::string>(result_.message.back()) += text;
  }

  llvm::Error takeConversion() {
    const StringRef start = rest_;
    const auto spelling = [&] { return "`" + start.drop_back(rest_.size()).str() + "`"; };
    rest_ = rest_.drop_front();
    LogValue value;
    bool fits = takePadding(rest_, value);
    skipSize(rest_);
    for (const uint32_t count : {2, 3, 4})
      if (value.components == 1 && rest_.consume_front("v" + std::to_string(count)))
        value.components = count;
    // The validation layers take the precision and the `l` on either side of the vector's size.
    if (value.components > 1)
      fits &= takePadding(rest_, value);
    if (!fits)
      return refuse(spelling() + " has a width or a precision above " + llvm::Twine(LogValue::kMaxDigits));
    skipSize(rest_);
    const char letter = rest_.empty() ? '\0' : rest_.front();
    rest_ = rest_.substr(1);
    value.conversion = letter == 'i' ? 'd' : letter;
    if (letter == 'p')
      return refuse(spelling() + " prints a buffer device address, and WGSL has none");
    const bool isString = spelling() == "`%s`";
    if (!isString && (letter == 'r' || !StringRef(LogValue::kConversions).contains(value.conversion)))
      return refuse(spelling() + " is not a conversion of DebugPrintf")
          .help(
              "use one of d, i, u, o, x, X, f, F, e, E, g, G, a and A, as in `%u`, `%lx` or `%.2v3f`; `%%` prints `%`");
    if (value.isFloat() && StringRef(value.flags).contains('#'))
      return refuse(spelling() + " has the flag `#`, which only integers can have");
    if (taken_ == arguments_.size())
      return refuse(spelling() + " has no argument").help("pass one value for each conversion; `%%` prints `%`");

    const Inst& argument = module_.def(arguments_[taken_++]);
    if (isString && argument.is(Op::OpString)) {
      addText(argument.string(0));
      return llvm::Error::success();
    }
    if (isString || !isPrintable(module_, argument.type) || value.isFloat() != isFloat(module_, argument.type) ||
        value.components != componentCount(module_, argument.type))
      return refuseArgument(spelling(), argument);
    value.bits = !isBool(module_, argument.type) && bitWidth(module_, argument.type) == 64 ? 64 : 32;
    // `%ul` is the older spelling of `%lu`.
    if (letter == 'u' && value.bits == 64)
      rest_.consume_front("l");
    result_.message.emplace_back(std::move(value));
    result_.arguments.push_back(argument.id);
    return llvm::Error::success();
  }

  Diagnostic refuseArgument(const std::string& spelling, const Inst& argument) const {
    const std::string right = argument.is(Op::OpString) ? "%s" : conversionFor(module_, argument.type);
    return refuse(spelling + " does not fit argument " + llvm::Twine(taken_) + ", which is " +
                  (argument.is(Op::OpString) ? "a string" : "of type " + describeType(module_, argument.type)))
        .help(right.empty() ? "print numbers, bools and vectors of them" : "write `" + right + "`");
  }

  const Module& module_;
  const Inst& at_;
  const StringRef format_;
  StringRef rest_;
  const Words arguments_;
  size_t taken_ = 0;
  FormattedMessage result_;
};

} // namespace

llvm::Expected<FormattedMessage> matchFormat(const Module& module, const Inst& at, std::string_view format,
                                             Words arguments) {
  return FormatMatcher(module, at, format, arguments).run();
}

std::string conversionFor(const Module& module, Id type) {
  if (!isPrintable(module, type))
    return "";
  std::string text = isVector(module, type) ? "%v" + std::to_string(componentCount(module, type)) : "%";
  if (isInt(module, type) && bitWidth(module, type) == 64)
    text += 'l';
  return text + (isFloat(module, type) ? "f" : isSigned(module, type) ? "d" : "u");
}

} // namespace weave::passes
