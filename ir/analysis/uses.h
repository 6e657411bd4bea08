/// Who uses an id, and how to make them use another.
#pragma once

#include "ir/analysis/adjacency.h"
#include "ir/module.h"

namespace weave::ir {

/// A snapshot of the users of every id, among globals and in functions. Result types, names, decorations, entry points
/// and debug records are not uses. Users that were erased since are still listed.
class Uses {
public:
  explicit Uses(const Module& module);

  /// The instructions that use `id`, in module order, each once.
  std::span<Inst* const> of(Id id) const { return users_[id]; }

private:
  Adjacency<Inst*> users_;
};

/// Collects replacements of one id by another, to make them all in one sweep. Chains are followed.
class Replacements {
public:
  explicit Replacements(Module& module) : module_(module) {}

  void add(Id from, Id to);
  /// Makes the users of `inst` use `by`, and erases `inst` when the replacements are applied.
  void replace(Inst& inst, Id by);
  bool empty() const { return map_.empty(); }

  /// What `id` will become.
  Id operator()(Id id) { return id < map_.size() && map_[id] ? resolve(id) : id; }

  /// Rewrites operands and result types everywhere, in debug records too. Names and decorations keep their targets.
  void apply();

private:
  Id resolve(Id id);

  Module& module_;
  std::vector<Id> map_;
  std::vector<Inst*> replaced_;
};

} // namespace weave::ir
