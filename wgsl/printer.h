/// The state that all parts of the writer share, and the vocabulary that they print with.
///
///   p << "min(" << Value{inst[0]} << ", " << Value{inst[1]}.as(Sign::Signed) << ')';
///
/// Text goes straight to the output. A value that was folded into its user is printed where it is asked for, so ask for
/// each operand once; what needs one twice, or needs statements, belongs in a `helper` function or in a pass.
#pragma once

#include "wgsl/text.h"

namespace weave::ir {
class VariableUses;
} // namespace weave::ir

namespace weave::target {
class AtomicMembers;
class Layouts;
} // namespace weave::target

namespace weave::wgsl {

using ir::Id;
using ir::Inst;
using ir::Op;

struct Globals;
class Names;
class Types;
class Values;

/// The signedness to give an integer or a vector of them, keeping the bits. Other types ignore it.
enum class Sign : uint8_t { Keep, Signed, Unsigned };

/// Prints as an expression. A pointer prints as `&place`, and an image or a sampler as the variable it was loaded from.
struct Value {
  Id id;
  Sign sign = Sign::Keep;
  bool primary = false;
  bool runtime = false;

  Value as(Sign wanted) const { return {id, wanted, primary, runtime}; }
  /// In parentheses if it has an operator: for the operand of one, before `.` or `[`, and for bools in a list that has
  /// two of them, where `a < b, c > d` would read as a template.
  Value operand() const { return {id, sign, true, runtime}; }
  /// Hides a constant from WGSL's constant evaluation, which rejects overflow and the like. Constants are the only
  /// const-expressions that a `Value` gives, and it never gives an override-expression.
  Value atRunTime(bool hide = true) const { return {id, sign, primary, hide}; }
};

/// Prints as the place that a pointer points to: `buffer.items[i]`.
struct Reference {
  Id pointer;
};

/// Prints as a type. Images and samplers have none of their own: it depends on the variable.
struct Type {
  Id id;
  Sign sign = Sign::Keep;
};

/// Prints as the name of a variable, a function, an override or a value that has one.
struct Name {
  Id id;
};

class Printer {
public:
  Printer(const ir::Module& module, const target::WgslOptions& options, WriteOptions how);
  ~Printer();

  const ir::Module& module;
  const target::WgslOptions& options;
  const bool recordMappings;
  /// `minify` renames all else, but it cannot tell a struct member from a swizzle.
  const bool shortensMembers;

  [[gnu::always_inline]] Printer& operator<<(std::string_view characters) {
    text.append(characters);
    return *this;
  }
  Printer& operator<<(char character) { return *this << std::string_view(&character, 1); }
  Printer& operator<<(uint32_t number);
  Printer& operator<<(Value value);
  Printer& operator<<(Reference reference);
  Printer& operator<<(Type type) { return *this << typeName(type); }
  Printer& operator<<(Name name);

  /// Ends the current line and starts an indented one that comes from `loc`. So a declaration at module scope starts
  /// with `paragraph` or `line`, and nothing ends with a newline.
  Printer& line(ir::Loc loc = ir::Loc::None);
  /// Like `line`, after an empty line.
  Printer& paragraph(ir::Loc loc = ir::Loc::None) { return (*this << '\n').line(loc); }
  /// Prints ` {` and indents what follows.
  void open();
  /// Prints `}` on a line of its own.
  void close();
  /// What follows comes from `loc`.
  void mark(ir::Loc loc, Id named = 0) {
    if (recordMappings)
      addMapping(loc, named);
  }

  /// Prints a bool, an integer or a float of the scalar type `type` as a literal, or as a run-time expression if it is
  /// not finite.
  void literal(Type type, uint64_t bits);
  /// Whether `value` is a constant or OpUndef, which WGSL would evaluate while compiling.
  bool isConstant(Id value) const;

  /// The strings that these return last as long as the printer.
  std::string_view typeName(Type type);
  std::string_view memberName(Id structType, uint32_t member);
  /// The name of a global or a function, from its OpName if it has one.
  std::string_view globalName(Id id);
  /// A legal name like `wanted` that nothing else has or will get.
  std::string_view freshName(std::string_view wanted);

  /// The name of a function or a struct of the writer's own. On the first call with `wanted`, `declare(name)` prints it
  /// at module scope, starting with `paragraph()`. It may be called in the middle of an expression.
  std::string_view helper(std::string_view wanted, llvm::function_ref<void(std::string_view name)> declare);
  /// A legal name like `wanted` that each call gives again, for a local whose scope holds no other of that name.
  std::string_view sharedName(std::string_view wanted) {
    return helper(wanted, [](std::string_view) {});
  }
  /// For the names of helpers: "min" and `vec3<f32>` give "min_vec3_f32".
  std::string withType(std::string_view stem, Type type);

  /// Whether a function that was printed so far names the global `id`, and where the first located use is.
  bool isUsed(Id id) const;
  ir::Loc firstUse(Id id) const;

  /// Adds `enable extension;`.
  void enable(std::string_view extension);
  /// Adds `diagnostic(off, rule);`.
  void turnOff(std::string_view rule);
  /// Records an error. Printing goes on, to find the others.
  void fail(ir::Diagnostic diagnostic) { errors.push_back(std::move(diagnostic)); }

  const target::Layouts& layouts() const { return *layouts_; }
  const target::AtomicMembers& atomics() const { return *atomics_; }
  const ir::VariableUses& variableUses() const { return *variableUses_; }
  Globals& globals() { return *globals_; }
  Names& names() { return *names_; }
  Types& types() { return *types_; }
  Values& values() { return *values_; }

  /// Where output goes now.
  Text text;
  Text helpers;
  /// Change signedness with `bitcast<u32>(i)`, which Tint's loop analysis sees through, and not with `u32(i)`. A loop
  /// that Tint cannot prove finite gets a 64-bit guard counter, and drivers then do not unroll it.
  bool castsByBitcast = false;
  std::vector<std::string> enables;
  std::vector<std::string> silencedRules;
  std::vector<ir::Diagnostic> errors;

private:
  void addMapping(ir::Loc loc, Id named) { text.mappings.push_back({static_cast<uint32_t>(text.size()), loc, named}); }

  /// Owns what the rest point to, which keeps their headers out of this one.
  struct Parts;
  std::unique_ptr<Parts> parts_;
  const target::Layouts* layouts_;
  const target::AtomicMembers* atomics_;
  const ir::VariableUses* variableUses_;
  Globals* globals_;
  Names* names_;
  Types* types_;
  Values* values_;
};

/// Make one before printing an expression with a prefix or infix operator. It adds parentheses if that expression is
/// itself an operand.
class Parentheses {
public:
  explicit Parentheses(Printer& p) : p_(p), open_(p.text.size() == p.text.primaryAt) {
    if (open_)
      p_ << '(';
  }
  Parentheses(const Parentheses&) = delete;
  ~Parentheses() {
    if (open_)
      p_ << ')';
  }

private:
  Printer& p_;
  bool open_;
};

/// Make one before printing an expression that has the signedness `has` where `wanted` is needed. It converts the
/// expression if they differ.
class SignCast {
public:
  SignCast(Printer& p, Type wanted, Sign has);
  SignCast(const SignCast&) = delete;
  ~SignCast() {
    if (open_)
      p_ << ')';
  }

private:
  Printer& p_;
  bool open_;
};

/// `Keep` for what is no integer.
Sign signOf(const ir::Module& module, Id type);

} // namespace weave::wgsl
