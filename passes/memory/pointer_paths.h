#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::passes {

/// A pointer, as one access chain from a global variable.
struct PointerPath {
  ir::Id variable = 0;
  llvm::SmallVector<ir::Id, 4> indices;
};

/// A snapshot of every pointer into some global variables. A pass that changes the type of such a variable rebuilds the
/// pointer of each of `users`, then calls `eraseChains`.
class PointerPaths {
public:
  PointerPaths(const ir::Module& module, ir::Words variables);

  /// Null for a pointer into anything else.
  const PointerPath* find(ir::Id pointer) const;
  /// The access chains and copies.
  llvm::ArrayRef<ir::Inst*> chains() const { return chains_; }
  /// Whatever else has one of the pointers as an operand.
  llvm::ArrayRef<ir::Inst*> users() const { return users_; }

  /// Leaves only loads, stores, atomics and OpArrayLength among `users`, each with the pointer as operand 0. Fails if a
  /// pointer goes where it cannot be followed, such as into a call.
  llvm::Error simplifyUsers(ir::Module& module);
  void eraseChains(ir::Module& module) const;

private:
  llvm::DenseMap<ir::Id, PointerPath> paths_;
  std::vector<ir::Inst*> chains_;
  std::vector<ir::Inst*> users_;
};

/// Takes out an access that has been reported as an error, so that the others can still be looked at.
void dropAccess(ir::Module& module, ir::Inst& access);

} // namespace weave::passes
