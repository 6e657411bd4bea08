#include "host/code/rust_types.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::host {
namespace {

using Kind = DataType::Kind;

/// Rust's keywords of every edition, and its reserved words.
constexpr std::string_view kKeywords[] = {
    "abstract", "as",     "async",   "await",  "become",  "box",    "break", "const", "continue", "do",
    "dyn",      "else",   "enum",    "extern", "false",   "final",  "fn",    "for",   "gen",      "if",
    "impl",     "in",     "let",     "loop",   "macro",   "match",  "mod",   "move",  "mut",      "override",
    "priv",     "pub",    "ref",     "return", "static",  "struct", "trait", "true",  "try",      "type",
    "typeof",   "unsafe", "unsized", "use",    "virtual", "where",  "while", "yield"};

/// An array of more bytes than this is kept off the stack.
constexpr uint32_t kLargestInlineArray = 16 << 10;

bool isBoxed(const DataType& type) { return type.kind == Kind::Array && type.size > kLargestInlineArray; }

/// It names nothing that a struct in the module `types` could hide.
std::string valueType(const CodeModel& model, TypeIndex index) {
  const DataType& type = model.types[index];
  if (type.kind == Kind::Scalar)
    return std::string(rustScalar(type.scalar));
  if (type.kind == Kind::Struct)
    return "types::" + model.structs.at(index).name.identifier;
  if (type.count == 0)
    return "std::vec::Vec<" + valueType(model, type.element) + ">";
  const std::string array = concat("[", valueType(model, type.element), "; ", type.count, "]");
  return isBoxed(type) ? "std::boxed::Box<" + array + ">" : array;
}

std::string layoutType(const CodeModel& model, TypeIndex index) {
  const DataType& type = model.types[index];
  if (type.kind == Kind::Scalar && type.scalar == Scalar::F16)
    return "runtime::Half";
  if (type.kind == Kind::Scalar || type.kind == Kind::Struct)
    return valueType(model, index);
  const std::string parts = concat(layoutType(model, type.element), ", ", type.stride);
  if (type.count == 0)
    return "runtime::RuntimeArray<" + parts + ">";
  return concat(isBoxed(type) ? "runtime::BoxedArray<" : "runtime::Array<", parts, ", ", type.count, ">");
}

/// For each type, whether its value holds no `Vec` and no `Box`.
std::vector<bool> findCopyTypes(const ValueTypes& types) {
  std::vector<bool> isCopy;
  for (TypeIndex index = 0; index < types.size(); ++index) {
    const DataType& type = types[index];
    isCopy.push_back(type.kind == Kind::Array ? type.count != 0 && !isBoxed(type) && isCopy[type.element]
                                              : llvm::all_of(type.members, [&](const DataMember& member) -> bool {
                                                  return isCopy[member.type];
                                                }));
  }
  return isCopy;
}

void printLayout(CodeWriter& out, const CodeModel& model, TypeIndex index) {
  const DataType& type = model.types[index];
  const auto members = llvm::zip(type.members, model.structs.at(index).members);
  const auto layoutOf = [&](const DataMember& member) { return "<" + layoutType(model, member.type) + " as Layout>"; };
  const std::string_view unused = type.members.empty() ? "_" : "";
  out.open("impl Layout for ", valueType(model, index), " {");
  out.line("type Value = Self;");
  out.line("type Borrowed = Self;");
  out.line("const SIZE: usize = ", type.size, ";");
  for (const auto& [member, name] : members) {
    if (model.types.tailStride(member.type) == 0)
      continue;
    out.line("const TAIL_STRIDE: usize = ", model.types.tailStride(member.type), ";");
    out.open("fn tail_len(value: &Self) -> usize {");
    out.line(layoutOf(member), "::tail_len(&value.", rustIdentifier(name), ")");
    out.close();
    break;
  }
  out.open("fn write(", unused, "value: &Self, ", unused, "bytes: &mut [u8]) {");
  for (const auto& [member, name] : members)
    out.line(layoutOf(member), "::write(&value.", rustIdentifier(name), ", &mut bytes[", member.offset, "..]);");
  out.close();
  out.open("fn read(", unused, "bytes: &[u8]) -> Self {");
  out.open("Self {");
  for (const auto& [member, name] : members)
    out.line(rustIdentifier(name), ": ", layoutOf(member), "::read(&bytes[", member.offset, "..]),");
  out.close();
  out.close();
  out.close();
  out.line();
  out.open("impl Default for ", valueType(model, index), " {");
  out.line("fn default() -> Self { runtime::zero::<Self>() }");
  out.close();
  out.line();
}

std::string noteOn(const CodeName& name) {
  return name.original.empty() ? "" : concat(" // ", rustString(name.original), " in the shader");
}

} // namespace

std::string rustIdentifier(const CodeName& name) {
  return (llvm::is_contained(kKeywords, name.identifier) ? "r#" : "") + name.identifier;
}

void printRustField(CodeWriter& out, const CodeName& name, std::string_view type) {
  out.line("pub ", rustIdentifier(name), ": ", type, ",", noteOn(name));
}

std::string_view rustScalar(Scalar scalar) { return nameOf(scalar == Scalar::F16 ? Scalar::F32 : scalar); }

std::string rustBorrowedType(const CodeModel& model, TypeIndex type) {
  const DataType& array = model.types[type];
  if (array.kind != Kind::Array)
    return valueType(model, type);
  return concat("[", valueType(model, array.element), array.count ? concat("; ", array.count) : "", "]");
}

std::string rustBufferType(const CodeModel& model, TypeIndex type) {
  return concat("runtime::Buffer<", layoutType(model, type), ", ", model.minSizes.at(type), ">");
}

void printRustStructs(CodeWriter& out, const CodeModel& model) {
  const std::vector<bool> isCopy = findCopyTypes(model.types);
  out.open("pub mod types {");
  out.line("use super::types;");
  out.line();
  for (const auto& [index, names] : model.structs) {
    out.line("#[derive(Clone, ", isCopy[index] ? "Copy, " : "", "Debug, PartialEq)]");
    out.open("pub struct ", names.name.identifier, " {", noteOn(names.name));
    for (const auto& [member, name] : llvm::zip(model.types[index].members, names.members))
      printRustField(out, name, valueType(model, member.type));
    out.close();
    out.line();
  }
  out.close();
  out.line();
  out.line("use self::runtime::Layout;");
  out.line();
  for (const TypeIndex index : llvm::make_first_range(model.structs))
    printLayout(out, model, index);
}

} // namespace weave::host
