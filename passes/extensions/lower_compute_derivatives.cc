#include "passes/extensions/lower_compute_derivatives.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/workgroup_size.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/images.h"
#include "ir/types.h"
#include "passes/control/workgroup_vote.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using Mode = spv::ExecutionMode;

/// The bits of a cell's index that tell the column and the row within its quad.
constexpr uint32_t kAlongX = 1;
constexpr uint32_t kAlongY = 2;

bool isDerivativeGroup(const Inst& mode) {
  return mode.as<Mode>(1) == Mode::DerivativeGroupQuadsNV || mode.as<Mode>(1) == Mode::DerivativeGroupLinearNV;
}

/// The number of components whose derivatives `inst` takes. 0 if it takes none that this pass can compute.
uint32_t derivedComponents(const Module& module, const Inst& inst) {
  const auto isSingle = [&](Id type) { return isFloat(module, type) && bitWidth(module, type) == 32; };
  if (isBetween(inst.op, Op::OpDPdx, Op::OpFwidthCoarse))
    return isSingle(inst.type) ? componentCount(module, inst.type) : 0;
  if (!ImageAccess::describes(inst.op))
    return 0;
  const ImageAccess access(inst);
  const std::optional<ImageType> image = imageIn(module, module.typeOf(access.image));
  const Id coordinate = module.typeOf(access.coordinate);
  if (!access.hasImplicitLod() || !image || !isSingle(coordinate) ||
      (access.bias && module.typeOf(access.bias) != scalarOf(module, coordinate).id) ||
      componentCount(module, coordinate) < image->coordinates() + (access.projective ? 1 : 0))
    return 0;
  return image->coordinates();
}

class DerivativeLowering {
public:
  explicit DerivativeLowering(Module& module) : module_(module), sizes_(module), e_(module) {}

  llvm::Error run() {
    llvm::MapVector<Function*, Mode> shaders;
    for (Inst& mode : module_.executionModes) {
      if (isDerivativeGroup(mode)) {
        shaders.insert({&module_.function(mode[0]), mode.as<Mode>(1)});
        module_.erase(mode);
      }
    }
    llvm::SmallVector<Function*> grouped;
    llvm::SmallVector<Function*> others;
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      Function* function = &module_.function(entry.function());
      const bool isGrouped = entry.model() == spv::ExecutionModel::GLCompute && shaders.count(function) != 0;
      (isGrouped ? grouped : others).push_back(function);
    }
    std::vector<Inst*> derivatives;
    if (llvm::Error failure = findDerivatives(grouped, others, derivatives); failure || derivatives.empty())
      return failure;

    addCells(grouped);
    for (Inst* inst : derivatives) {
      e_.moveTo(*inst, inst->loc);
      ImageAccess::describes(inst->op) ? sampleWithGradients(*inst) : e_.replace(*inst, lowerDerivative(*inst));
    }
    for (Function* shader : grouped)
      findOwnCell(*shader, shaders[shader]);
    e_.finish();
    completeInterfaces(module_);
    return llvm::Error::success();
  }

private:
  llvm::Error findDerivatives(llvm::ArrayRef<Function*> grouped, llvm::ArrayRef<Function*> others,
                              std::vector<Inst*>& derivatives) {
    const CallGraph calls(module_);
    const std::vector<Function*> elsewhere = calls.reachable(others);
    const llvm::DenseSet<Function*> shared(elsewhere.begin(), elsewhere.end());
    for (Function* function : calls.reachable(grouped)) {
      const size_t before = derivatives.size();
      const Inst* query = nullptr;
      function->forEachInst([&](Inst& inst) {
        query = inst.is(Op::OpImageQueryLod) ? &inst : query;
        if (const uint32_t count = derivedComponents(module_, inst)) {
          derivatives.push_back(&inst);
          width_ = std::max(width_, count);
        }
      });
      if (query)
        return error(*query, "OpImageQueryLod in a compute shader is unsupported in WGSL")
            .help("compute the level from the coordinate's derivatives");
      if (derivatives.size() != before && shared.contains(function))
        return error(*derivatives[before], "a derivative that a compute shader shares with another entry point is "
                                           "unsupported in WGSL")
            .help("translate the compute shader apart, with --entry-point");
    }
    return llvm::Error::success();
  }

  /// An operation on constants that may be specialized.
  Id onConstants(Op op, Id type, Words operands) {
    llvm::SmallVector<uint32_t, 4> words{word(op)};
    llvm::append_range(words, operands);
    return addGlobal(module_, Op::OpSpecConstantOp, type, words).id;
  }

  Id extentId(const Extent& extent) { return extent.id ? extent.id : u32Constant(module_, extent.value); }

  /// One cell for each invocation of the largest workgroup.
  void addCells(llvm::ArrayRef<Function*> shaders) {
    const Id u32 = intType(module_);
    Id count = u32Constant(module_, 4);
    for (const Function* shader : shaders) {
      Id product = u32Constant(module_, 1);
      for (const Extent& extent : sizes_.of(shader->id()))
        product = onConstants(Op::OpIMul, u32, {product, extentId(extent)});
      const Id isLarger = onConstants(Op::OpUGreaterThan, boolType(module_), {product, count});
      count = shader == shaders.front() ? product : onConstants(Op::OpSelect, u32, {isLarger, product, count});
    }
    cellType_ = vectorType(module_, floatType(module_), width_);
    const Id array = addGlobal(module_, Op::OpTypeArray, 0, {cellType_, count}).id;
    cells_ = addGlobalVariable(module_, spv::StorageClass::Workgroup, array).id;
    setName(module_, cells_, "quad_cells");
    ownCell_ = addGlobalVariable(module_, spv::StorageClass::Private, u32).id;
    setName(module_, ownCell_, "own_quad_cell");
  }

  Expr load(Id pointer) { return apply(Op::OpLoad, pointee(module_, module_.typeOf(pointer)), {e_.value(pointer)}); }

  /// The four cells of a quad are neighbours.
  void findOwnCell(const Function& shader, Mode mode) {
    Inst& start = *shader.entry().firstOrdinary();
    const Id input =
        builtInInput(module_, spv::BuiltIn::LocalInvocationIndex, intType(module_), "local_invocation_index");
    e_.moveTo(start, start.loc);
    const Expr index = load(input).asUnsigned();
    if (mode == Mode::DerivativeGroupLinearNV)
      return e_.store(ownCell_, index);
    const Expr columns = e_.value(extentId(sizes_.of(shader.id())[0])).asUnsigned();
    const Expr x = index % columns;
    const Expr row = index / columns;
    e_.store(ownCell_, (row & ~1U) * columns + (x & ~1U) * 2 + (row & 1) * kAlongY + (x & 1));
  }

  void barrier() {
    Exprs operands;
    for (const Id operand : control::workgroupBarrierOperands(module_))
      operands.push_back(e_.value(operand));
    e_.emit(apply(Op::OpControlBarrier, 0, operands));
  }

  /// The fine derivative, which Vulkan also accepts as the coarse one.
  Expr derivative(Expr value, uint32_t axis) {
    return e_.call("quad_derivative", {value, e_.u32(axis)}, [&](auto x) {
      const Id pointer = pointerType(module_, spv::StorageClass::Workgroup, cellType_);
      const auto cell = [&](Expr index) { return apply(Op::OpAccessChain, pointer, {e_.value(cells_), index}); };
      const Expr own = load(ownCell_);
      const Id ownCell = e_.emit(cell(own));
      e_.store(ownCell,
               generate(module_, cellType_, [&](uint32_t at) { return x[0][std::min(at, x[0].count() - 1)]; }));
      barrier();
      const Expr difference =
          apply(Op::OpLoad, cellType_, {cell(own | x[1])}) - apply(Op::OpLoad, cellType_, {cell(own & ~x[1])});
      e_.emit(difference);
      barrier();
      return x[0].count() == width_ ? difference
                                    : generate(module_, x[0].type(), [&](uint32_t at) { return difference[at]; });
    });
  }

  Expr lowerDerivative(const Inst& inst) {
    const Expr value = e_.operand(inst, 0);
    // The plain, the fine and the coarse opcodes each come as x, y and width.
    const uint32_t form = (word(inst.op) - word(Op::OpDPdx)) % 3;
    if (form < 2)
      return derivative(value, form == 0 ? kAlongX : kAlongY);
    const Expr alongX = glsl(GLSLstd450FAbs, {derivative(value, kAlongX)});
    return alongX + glsl(GLSLstd450FAbs, {derivative(value, kAlongY)});
  }

  void sampleWithGradients(Inst& inst) {
    ImageAccess access(inst);
    const uint32_t count = derivedComponents(module_, inst);
    const Expr coordinate = e_.value(access.coordinate);
    const Expr position = generate(module_, vectorType(module_, floatType(module_), count), [&](uint32_t at) {
      return access.projective ? coordinate[at] / coordinate[count] : coordinate[at];
    });
    const auto gradient = [&](uint32_t axis) {
      const Expr plain = derivative(position, axis);
      return e_.emit(access.bias ? plain * splat(glsl(GLSLstd450Exp2, {e_.value(access.bias)}), count) : plain);
    };
    access.gradientX = gradient(kAlongX);
    access.gradientY = gradient(kAlongY);
    access.bias = 0;
    module_.rewrite(inst, access.op(), access.operands());
  }

  Module& module_;
  const WorkgroupSizes sizes_;
  Emitter e_;
  /// The most components that one derivative has, which each cell holds.
  uint32_t width_ = 0;
  Id cellType_ = 0;
  Id cells_ = 0;
  Id ownCell_ = 0;
};

} // namespace

llvm::Error lowerComputeDerivatives(Module& module) { return DerivativeLowering(module).run(); }

bool hasDerivativeGroups(const Module& module) { return llvm::any_of(module.executionModes, isDerivativeGroup); }

} // namespace weave::passes
