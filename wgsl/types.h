/// The names of types, and the declarations of the structs among them.
#pragma once

#include "wgsl/printer.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::wgsl {

class Types {
public:
  explicit Types(Printer& p) : p_(p) {}

  std::string_view name(Type type);
  /// With `atomic<T>` for the scalar under any arrays.
  std::string atomicName(Id type);
  std::string_view memberName(Id structType, uint32_t member);
  /// With `atomic<T>` if the member needs it.
  std::string_view memberType(Id structType, uint32_t member);

  /// Declares the structs that were named so far, and those that they hold.
  void printStructs();

private:
  std::string spell(Type type);
  std::string arrayOf(std::string_view element, const Inst& array);
  std::string unsupported(Id type);
  void printStruct(Id type, ir::Loc use);

  Printer& p_;
  /// By id and sign.
  llvm::SmallDenseMap<uint32_t, std::string_view, 16> names_;
  /// For each struct, where its members start in `memberNames_`.
  llvm::SmallDenseMap<Id, uint32_t, 16> firstMember_;
  llvm::SmallVector<std::string_view, 16> memberNames_;
  llvm::SmallVector<std::pair<Id, ir::Loc>, 8> structs_;
};

} // namespace weave::wgsl
