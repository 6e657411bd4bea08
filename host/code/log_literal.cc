#include "host/code/log_literal.h"

#include "host/code/text.h"

namespace weave::host {
namespace {

std::string piece(const LogMessage::value_type& part) {
  const auto* value = std::get_if<LogValue>(&part);
  if (!value)
    return concat("log::Piece::Text(", rustString(std::get<std::string>(part)), ")");
  return concat("log::Piece::Value(log::Value { conversion: '", std::string(1, value->conversion),
                "', bits: ", value->bits, ", components: ", value->components, ", flags: ", rustString(value->flags),
                ", width: ", value->width,
                ", precision: ", value->precision ? concat("Some(", *value->precision, ")") : "None", " })");
}

void writeSite(CodeWriter& code, const LogSite& site) {
  constexpr std::string_view kKinds[] = {"Panic", "Abort", "Print"};
  static_assert(std::size(kKinds) == std::size(LogSite::kKindNames));
  code.open("log::Site {");
  code.line("kind: log::Kind::", kKinds[static_cast<size_t>(site.kind)], ",");
  code.line("is_fragment: ", site.isFragment ? "true," : "false,");
  code.open("message: &[");
  for (const auto& part : site.message)
    code.line(piece(part), ",");
  code.close("],");
  code.open("frames: &[");
  for (const LogFrame& frame : site.frames)
    code.line("log::Frame { function: ", rustString(frame.function), ", file: ", rustString(frame.file),
              ", line: ", frame.line, ", column: ", frame.column, " },");
  code.close("],");
  code.close("},");
}

} // namespace

std::string rustLogTable(const LogTable& table) {
  CodeWriter code(4);
  code.open("log::Table {");
  code.line("id: ", table.id, ",");
  code.line("argument_words: ", table.argumentWords, ",");
  code.open("sites: &[");
  for (const LogSite& site : table.sites)
    writeSite(code, site);
  code.close("],");
  code.close();
  std::string text = code.take();
  text.pop_back();
  return text;
}

} // namespace weave::host
