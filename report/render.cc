#include "report/render.h"

namespace weave::report {

std::string render(const Diagnostic& diagnostic, MessageStyle) {
  std::string text = (diagnostic.severity == Severity::Error ? "error: " : "warning: ") + diagnostic.message + "\n";
  for (const Place& place : diagnostic.frames)
    text += " --> " + place.file + ":" + std::to_string(place.line) + "\n";
  for (const std::string& note : diagnostic.notes)
    text += "  = note: " + note + "\n";
  if (!diagnostic.help.empty())
    text += "  = help: " + diagnostic.help + "\n";
  return text;
}

} // namespace weave::report
