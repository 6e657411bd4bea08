/// Matrices, and choosing between composites.
#include "ir/types.h"
#include "passes/arithmetic/expansions.h"

#include <bit>
#include <map>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;

void outerProduct(const Site& s) {
  s.replace(generate(s.e.module, s.inst.type, [&](uint32_t column) {
    return apply(Op::OpVectorTimesScalar, s[0].type(), {s[0], s[1][column]});
  }));
}

/// The determinants of the square parts of a matrix, each computed once. Columns and rows are sets of bits.
class Minors {
public:
  explicit Minors(Expr matrix) : matrix_(matrix) {}

  Expr determinant(uint32_t columns, uint32_t rows) {
    if (const auto known = known_.find({columns, rows}); known != known_.end())
      return known->second;
    return known_.try_emplace({columns, rows}, expand(columns, rows)).first->second;
  }

private:
  /// Along the first column.
  Expr expand(uint32_t columns, uint32_t rows) {
    if (std::has_single_bit(columns))
      return apply(Op::OpCompositeExtract, scalarOf(matrix_.module(), matrix_.type()).id,
                   {matrix_, index(columns), index(rows)});
    const uint32_t column = lowest(columns);
    std::optional<Expr> sum;
    bool subtract = false;
    for (uint32_t rest = rows; rest != 0; rest ^= lowest(rest), subtract = !subtract) {
      const Expr entry = determinant(column, lowest(rest));
      const Expr term = entry * determinant(columns ^ column, rows ^ lowest(rest));
      if (sum)
        sum = subtract ? *sum - term : *sum + term;
      else
        sum = term;
    }
    return *sum;
  }

  static uint32_t lowest(uint32_t set) { return set & (~set + 1); }
  Expr index(uint32_t single) const { return matrix_.emitter().literal(std::countr_zero(single)); }

  Expr matrix_;
  std::map<std::pair<uint32_t, uint32_t>, Expr> known_;
};

/// The adjugate over the determinant.
Expr invert(llvm::ArrayRef<Expr> x) {
  const Module& module = x[0].module();
  const Id type = x[0].type();
  const uint32_t whole = (1U << *elementCount(module, type)) - 1;
  Minors minors(x[0]);
  const Expr adjugate = generate(module, type, [&](uint32_t column) {
    return generate(module, elementType(module, type), [&](uint32_t row) {
      const Expr minor = minors.determinant(whole ^ 1U << row, whole ^ 1U << column);
      return (column + row) % 2 == 0 ? minor : -minor;
    });
  });
  const Expr determinant = minors.determinant(whole, whole);
  return apply(Op::OpMatrixTimesScalar, type, {adjugate, determinant.withValue(1) / determinant});
}

bool isOnSquareMatrix(const Module& module, const Inst& inst, Target) {
  const Inst& type = module.def(inst.type);
  return type.is(Op::OpTypeMatrix) && module.typeOf(inst[2]) == type.id && type[1] == componentCount(module, type[0]);
}

/// WGSL's `select` takes scalars and vectors. A branch costs the same for a composite of any size.
void selectComposite(const Site& s) {
  s.replace(s.e.call("choose", {s[0], s[1], s[2]}, [&](auto x) {
    s.e.returnIf(x[0], x[1]);
    return x[2];
  }));
}

bool givesComposite(const Module& module, const Inst& inst, Target) {
  const Op type = module.def(inst.type).op;
  return type == Op::OpTypeStruct || type == Op::OpTypeArray || type == Op::OpTypeMatrix;
}

constexpr Expansion kExpansions[] = {
    {Op::OpOuterProduct, outerProduct},
    {GLSLstd450MatrixInverse, [](const Site& s) { s.replace(s.e.call("inverse", {s[0]}, invert)); }, isOnSquareMatrix},
    {Op::OpSelect, selectComposite, givesComposite},
};

} // namespace

std::span<const Expansion> compositeExpansions() { return kExpansions; }

} // namespace weave::passes
