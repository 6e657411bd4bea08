/// A SPIR-V module, in the sections of its binary form.
///
/// Instructions live in an arena and ids index dense tables. Nothing keeps track of uses: build `Uses` or `Cfg` when
/// you need one. A table with an entry per id is fine once per pass, but not once per function.
#pragma once

#include "ir/diagnostic.h"
#include "ir/grammar.h"
#include "ir/instruction.h"
#include "ir/locations.h"

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <memory>
#include <optional>

namespace weave::ir {

/// How locations are written in a binary.
enum class DebugForm : uint8_t { OpLine, RustGpu, DebugInfo100, DebugInfo200 };

enum class ExtSet : uint8_t {
  /// Not an OpExtInst, or a set whose operands we cannot tell apart. They pass through untouched.
  Unknown,
  Glsl,
  /// Any version of NonSemantic.Shader.DebugInfo.
  DebugInfo,
  DebugPrintf,
  OtherNonSemantic,
  /// rust-gpu's custom set.
  RustGpu,
  /// SPV_AMD_*.
  Vendor,
};

class Module {
public:
  Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  uint32_t version = ir::version(1, 0);
  uint32_t generator = 0;
  uint32_t schema = 0;

  InstList capabilities;
  InstList extensions;
  InstList imports;
  InstList memoryModel;
  InstList entryPoints;
  InstList executionModes;
  /// OpString and OpSource with their kin.
  InstList sources;
  /// Add to these two with `attach`.
  InstList names;
  InstList annotations;
  InstList processes;
  /// Types, constants, variables and debug records. A pass may leave them in any order: `normalize` sorts them.
  InstList globals;
  std::vector<Function*> functions;
  /// Non-semantic instructions after the functions.
  InstList trailer;

  Locations locations;
  DebugForm debugForm = DebugForm::OpLine;
  std::vector<Diagnostic> warnings;

  /// The sections that precede the functions, in binary order.
  std::array<InstList*, 11> sections();
  std::array<const InstList*, 11> sections() const;

  /// Visits the instructions in the blocks of every function.
  template <class Visit>
  void forEachBodyInst(Visit&& visit) const {
    for (const Function* function : functions)
      function->forEachInst(visit);
  }

  Id bound() const { return defs_.size(); }
  Id newId();
  void reserveIds(Id bound);

  /// The instruction that defines `id`. If none does, an OpNop without operands, so that a chain of look-ups needs no
  /// checks on the way.
  Inst& def(Id id) const { return *defs_[id < defs_.size() ? id : 0]; }
  Id typeOf(Id value) const { return def(value).type; }
  Block& block(Id label) const {
    assert(def(label).is(Op::OpLabel));
    return static_cast<Label*>(defs_[label])->contents;
  }
  Function& function(Id id) const { return *def(id).function(); }

  /// A new instruction that is in no list yet. If `op` has a result, it gets a new id.
  Inst& create(Op op, Id type, Words operands, Loc loc = Loc::None);
  /// Like `create`, for an instruction that defines `id`, which is from `newId`.
  Inst& createWithId(Op op, Id type, Id id, Words operands, Loc loc = Loc::None);
  /// Like `createWithId`, but the operands are not copied. They must lie inside the words given to `keepWords`.
  Inst& createInPlace(Op op, Id type, Id id, std::span<uint32_t> operands, Loc loc) {
    if (free_.empty())
      growInstructions();
    Inst& inst = *new (free_.data()) Inst;
    free_ = free_.subspan(1);
    inst.op = op;
    inst.type = type;
    inst.id = id;
    inst.loc = loc;
    inst.words_ = operands.data();
    inst.size_ = operands.size();
    if (id)
      defs_[id] = &inst;
    return inst;
  }
  std::span<uint32_t> keepWords(std::vector<uint32_t> words);

  /// A new empty block. The caller puts it in `function.blocks`.
  Block& createBlock(Function& function, Id id = 0);
  /// A new last function, opened by the OpFunction `def`.
  Function& createFunction(Inst& def);

  void setOperands(Inst& inst, Words operands);
  void addOperands(Inst& inst, Words operands);
  /// Makes `inst` another instruction with the same id, type and location.
  void rewrite(Inst& inst, Op op, Words operands);

  /// Deletes `inst` with its names and decorations.
  void erase(Inst& inst);
  /// Deletes the label and the contents. The caller takes the block out of `Function::blocks`.
  void erase(Block& block);
  /// Deletes the contents. The caller takes the function out of `functions`.
  void erase(Function& function);

  /// The global type, constant or OpUndef with these operands, which is added if there is none. An array or a struct
  /// with decorations is never returned. `types.h` and `constants.h` are the usual way in.
  Id intern(Op op, Id type, Words operands);
  /// Call after changing a global in place and before the next `intern`.
  void forgetInterned();

  /// Adds a name or a decoration, whose target is its operand 0. The target cannot be changed afterwards.
  void attach(Inst& inst);
  /// Visits the names and decorations of `target` and of its members, newest first. See `decorations.h`.
  template <class Visit>
  void forEachAttached(Id target, Visit&& visit) const {
    for (uint32_t at = target < attached_.size() ? attached_[target] : 0; at != 0; at = attachments_[at].next)
      if (Inst& inst = *attachments_[at].inst; !inst.isErased())
        visit(inst);
  }

  /// Adds an OpExtInstImport.
  void addImport(Inst& import);
  /// The import with this name, which is added if there is none.
  Id import(std::string_view name);
  ExtSet extSet(const Inst& inst) const {
    return !inst.is(Op::OpExtInst) ? ExtSet::Unknown : inst[0] == lastImport_ ? lastSet_ : setOf(inst[0]);
  }
  /// A debug type, variable, DebugDeclare or the like. Its operands are weak references: they keep nothing alive, and
  /// a pass may ignore it.
  bool isDebugRecord(const Inst& inst) const { return inst.is(Op::OpExtInst) && extSet(inst) == ExtSet::DebugInfo; }

  bool hasCapability(spv::Capability capability) const;
  void addCapability(spv::Capability capability);
  void removeCapability(spv::Capability capability);
  void addExtension(std::string_view name);
  void removeExtension(std::string_view name);

private:
  struct Storage;
  struct Attachment {
    Inst* inst;
    uint32_t next;
  };

  /// Every OpLabel is one, so that following a branch does not have to read it.
  struct Label : Inst {
    Block contents;
  };

  ExtSet setOf(Id import) const;
  void growInstructions();
  std::span<uint32_t> copy(Words words, size_t extra = 0);

  std::unique_ptr<Storage> storage_;
  std::span<Inst> free_;
  Inst missing_;
  llvm::SmallVector<Inst*, 1> defs_;
  /// Spares `extSet` its search, since most modules import one set.
  Id lastImport_ = 0;
  ExtSet lastSet_ = ExtSet::Unknown;
  /// For each id, the head of its chain in `attachments_`.
  std::vector<uint32_t> attached_;
  llvm::SmallVector<Attachment, 64> attachments_;
};

} // namespace weave::ir
