#pragma once

#include "passes/pointers/coordinates.h"

#include <map>

namespace weave::passes {

/// The copies of each function that its callers ask for: one for each way that its references can point.
///
/// A variant names global variables itself. It takes a pointer to each Function variable that the references may point
/// into, once, however many of them do, and the coordinates of each reference. So its pointer arguments are whole
/// variables, and no two are the same.
///
///   f(&a, &a.x, &buffer.items[i])     ->   f'(&a, i)
class Variants {
public:
  /// A function that is ready to have its pointers resolved.
  struct Instance {
    struct Parameter {
      /// No longer in the function's header.
      ir::Inst* inst;
      llvm::SmallVector<AccessPath, 1> targets;
      Ids encoded;
    };
    ir::Function* function;
    std::vector<Parameter> replaced;
  };

  Variants(ir::Module& module, AccessPaths& paths, Budget& budget) : module_(module), paths_(paths), budget_(budget) {}

  /// Rewrites the arguments of `call`, and asks for the variant that takes them.
  llvm::Error request(ir::Inst& call, llvm::function_ref<Coordinates(ir::Id)> coordinatesOf);

  /// Makes the variants of `function`, once all its callers have asked. It becomes one of them, unless it must stay as
  /// it is because it is a root.
  llvm::Expected<std::vector<Instance>> instantiate(ir::Function& function, bool isRoot);

private:
  struct Target {
    /// A global variable, or 0 for null and for a Function variable.
    ir::Id global = 0;
    /// Which of the Function variables, counting from 1.
    uint32_t local = 0;
    std::vector<uint32_t> steps;

    auto operator<=>(const Target&) const = default;
  };
  struct Signature {
    /// The type of each Function variable, in order of first mention.
    std::vector<ir::Id> locals;
    /// For each parameter that is a reference.
    std::vector<std::vector<Target>> targets;

    auto operator<=>(const Signature&) const = default;
  };
  struct Requests {
    std::map<Signature, std::vector<ir::Inst*>> calls;
    std::vector<const Signature*> order;
  };

  llvm::Expected<ir::Function*> clone(const ir::Function& function);
  Instance specialize(ir::Function& function, const Signature& signature);

  ir::Module& module_;
  AccessPaths& paths_;
  Budget& budget_;
  std::map<ir::Id, Requests> requests_;
};

} // namespace weave::passes
