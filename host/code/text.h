/// Writing source code in TypeScript and Rust.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace weave::host {

/// A string literal of printable ASCII, which is safe in a line comment too. Bytes that are not UTF-8 become U+FFFD.
std::string typeScriptString(std::string_view text);
std::string rustString(std::string_view text);

/// As those, but a line break stays one.
std::string typeScriptLines(std::string_view text);
std::string rustLines(std::string_view text);

inline void appendTo(std::string& text, std::string_view part) { text += part; }
template <std::integral Number>
void appendTo(std::string& text, Number number) {
  text += std::to_string(number);
}

/// Joins strings and numbers.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (appendTo(text, parts), ...);
  return text;
}

/// What `print` gives for each of `items`, with `separator` between them.
template <class Items, class Print>
std::string joinMapped(const Items& items, std::string_view separator, const Print& print) {
  std::string text;
  bool isFirst = true;
  for (const auto& item : items) {
    text += concat(isFirst ? "" : separator, print(item));
    isFirst = false;
  }
  return text;
}

/// Collects indented lines.
class CodeWriter {
public:
  explicit CodeWriter(size_t indentWidth) : indentWidth_(indentWidth) {}

  template <class... Parts>
  void line(const Parts&... parts) {
    add(concat(parts...));
  }
  /// A line after which the code is indented further.
  template <class... Parts>
  void open(const Parts&... parts) {
    line(parts...);
    ++depth_;
  }
  /// The line that ends what `open` began.
  void close(std::string_view text = "}");
  /// A line that does both.
  void reopen(std::string_view text) {
    close(text);
    ++depth_;
  }
  /// Indents each line of `text`, so it must hold no literal that spans lines.
  void lines(std::string_view text);

  std::string take() { return std::move(text_); }

private:
  void add(std::string_view line);

  size_t indentWidth_;
  size_t depth_ = 0;
  std::string text_;
};

} // namespace weave::host
