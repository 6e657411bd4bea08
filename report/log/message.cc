#include "report/log/message.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace weave::report {
namespace {

using host::LogValue;

/// A number before it is padded.
struct Number {
  bool isNegative = false;
  /// Such as "0x". Zeros go after it.
  std::string prefix;
  std::string digits;
  bool takesZeros = true;
};

/// Unlike snprintf, it ignores the locale of the program that we are part of.
template <class... Arguments>
std::string toChars(Arguments... arguments) {
  // The largest double has 309 digits before the point.
  char buffer[320 + LogValue::kMaxDigits];
  return {buffer, std::to_chars(buffer, std::end(buffer), arguments...).ptr};
}

bool hasFlag(const LogValue& value, char flag) { return value.flags.find(flag) != std::string::npos; }

Number formatInteger(const LogValue& value, char conversion, uint64_t bits) {
  Number number{.takesZeros = !value.precision};
  if (conversion == 'd' && llvm::SignExtend64(bits, value.bits) < 0) {
    number.isNegative = true;
    bits = 0 - static_cast<uint64_t>(llvm::SignExtend64(bits, value.bits));
  }
  if (bits != 0)
    number.digits = toChars(bits, conversion == 'x' ? 16 : conversion == 'o' ? 8 : 10);
  const size_t least =
      std::max<size_t>(value.precision.value_or(1), number.digits.size() + (conversion == 'o' && hasFlag(value, '#')));
  number.digits.insert(0, least - number.digits.size(), '0');
  if (conversion == 'x' && hasFlag(value, '#') && bits != 0)
    number.prefix = "0x";
  return number;
}

/// As Rust's `{}`: the fewest digits that read back as the same float, without an exponent.
std::string shortestDecimal(const LogValue& value, double magnitude) {
  const std::string scientific = value.bits == 32
                                     ? toChars(static_cast<float>(magnitude), std::chars_format::scientific)
                                     : toChars(magnitude, std::chars_format::scientific);
  const size_t e = scientific.find('e');
  std::string digits = scientific.substr(0, e);
  // Halfway between two candidates, to_chars takes the even one, and Rust the upper.
  std::string halfway = digits + (digits.size() == 1 ? ".5" : "5");
  halfway.resize(2 + LogValue::kMaxDigits, '0');
  if (toChars(magnitude, std::chars_format::scientific, int{LogValue::kMaxDigits}) == halfway + scientific.substr(e))
    ++digits.back();
  std::erase(digits, '.');
  const int wholeDigits = std::stoi(scientific.substr(e + 1)) + 1;
  if (wholeDigits <= 0)
    return "0." + std::string(-wholeDigits, '0') + digits;
  if (static_cast<size_t>(wholeDigits) < digits.size())
    return digits.insert(wholeDigits, ".");
  digits.resize(wholeDigits, '0');
  return digits;
}

/// Without a precision, standard libraries differ in whether to_chars normalizes a subnormal. printf does not.
std::string shortestHexadecimal(double magnitude) {
  constexpr int kAllDigits = 13;
  const std::string text = toChars(magnitude, std::chars_format::hex, kAllDigits);
  const auto [digits, power] = llvm::StringRef(text).split('p');
  const auto [whole, fraction] = digits.split('.');
  const llvm::StringRef kept = fraction.rtrim('0');
  return (whole + (kept.empty() ? "" : ".") + kept + "p" + power).str();
}

Number formatFloat(const LogValue& value, char conversion, uint64_t bits) {
  const double real =
      value.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
  const double magnitude = std::fabs(real);
  // GPUs differ in the sign that they give a NaN.
  Number number{.isNegative = std::signbit(real) && !std::isnan(real), .takesZeros = std::isfinite(real)};
  const int precision = static_cast<int>(value.precision.value_or(6));
  using enum std::chars_format;
  if (!std::isfinite(real)) {
    number.digits = std::isinf(real) ? "inf" : conversion == 'r' ? "NaN" : "nan";
  } else if (conversion == 'r') {
    number.digits = shortestDecimal(value, magnitude);
  } else if (conversion == 'a') {
    number.prefix = "0x";
    number.digits = value.precision ? toChars(magnitude, hex, precision) : shortestHexadecimal(magnitude);
  } else {
    number.digits = toChars(magnitude, conversion == 'f' ? fixed : conversion == 'e' ? scientific : general, precision);
  }
  return number;
}

std::string formatScalar(const LogValue& value, uint64_t bits) {
  const char conversion = llvm::toLower(value.conversion);
  Number number = value.isFloat() ? formatFloat(value, conversion, bits) : formatInteger(value, conversion, bits);
  const bool showsPlus = hasFlag(value, '+') && (value.isFloat() || conversion == 'd');
  number.prefix.insert(0, number.isNegative ? "-" : showsPlus ? "+" : "");
  const size_t length = number.prefix.size() + number.digits.size();
  const size_t gap = value.width > length ? value.width - length : 0;
  if (hasFlag(value, '-'))
    number.digits.append(gap, ' ');
  else if (hasFlag(value, '0') && number.takesZeros)
    number.digits.insert(0, gap, '0');
  else
    number.prefix.insert(0, gap, ' ');
  const std::string text = number.prefix + number.digits;
  return conversion == value.conversion ? text : llvm::StringRef(text).upper();
}

} // namespace

std::string formatLogMessage(const host::LogMessage& message, std::span<const uint32_t> words) {
  std::string text;
  for (const auto& piece : message) {
    const auto* value = std::get_if<LogValue>(&piece);
    if (!value) {
      text += std::get<std::string>(piece);
      continue;
    }
    for (uint32_t component = 0; component < value->components; ++component) {
      text += component ? ", " : "";
      text += formatScalar(*value, value->bits == 64 ? llvm::Make_64(words[1], words[0]) : words[0]);
      words = words.subspan(value->bits / 32);
    }
  }
  return text;
}

} // namespace weave::report
