/// Errors and warnings, in terms of the shader's source.
#pragma once

#include "weave/export.h"

#include <cstdint>
#include <string>
#include <vector>

namespace weave {

enum class Severity : uint8_t { Error, Warning, Note };

/// A place in a source file. Lines and columns start at 1, columns count bytes, and 0 means not known.
struct Place {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  /// The end is exclusive.
  uint32_t endLine = 0;
  uint32_t endColumn = 0;
  /// The source function that holds it, if known.
  std::string function;
  /// The text of `line`, if known.
  std::string text;

  bool operator==(const Place&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string message;
  /// The place that it is about, then each call that this code was inlined into. May be empty.
  std::vector<Place> frames;
  /// Where `frames[0]` lies in a library, the nearest place in the user's own crate. Otherwise its line is 0.
  Place ownCode;
  /// No frame proves `ownCode`: it is only the location of code nearby.
  bool ownCodeIsGuess = false;
  std::vector<std::string> notes;
  /// What to do about it. May be empty.
  std::string help;
  /// The name of the input that it is about. May be empty.
  std::string input;
};

enum class MessageStyle : uint8_t { Plain, Color, Json };

/// The diagnostic as rustc would print it, or as one line of JSON. The result is valid UTF-8, ends in a line break, and
/// holds no control character from the source.
WEAVE_API std::string render(const Diagnostic& diagnostic, MessageStyle style = MessageStyle::Plain);

} // namespace weave
