/// What the passes that change an image or a sampler variable have in common.
#pragma once

#include "host/changes.h"
#include "ir/analysis/variable_uses.h"
#include "ir/images.h"
#include "target/resources.h"

#include <llvm/ADT/SetVector.h>

namespace weave::passes {

/// Points image instructions at other variables. Each gets fresh loads just before it, so no type has to be patched.
class Rebinder {
public:
  explicit Rebinder(ir::Module& module);

  const ir::VariableUses& uses() const { return uses_; }
  /// The instructions that use an image, and each OpImageTexelPointer. Operand 0 leads to the variable.
  llvm::ArrayRef<ir::Inst*> users() const { return users_; }

  /// A new variable with the name, decorations and array length of `resource`, for resources of `type`.
  ir::Id copy(const target::Resource& resource, ir::Id type);
  /// A new variable like `resource`, which is an image or a combined image sampler, with `image` as its image type.
  ir::Id copy(const target::Resource& resource, const ir::ImageType& image);

  /// Makes `user` take its image and its sampler from these variables. 0 stands for the one it has.
  void rebind(ir::Inst& user, ir::Id image, ir::Id sampler = 0);

  /// Has `finish` erase an image variable, all of whose users are rebound by then.
  void retire(const target::Resource& resource) { retired_.insert(resource.variable); }
  /// Fails if a retired variable is also used in a way that cannot be followed.
  llvm::Error finish();

private:
  ir::Module& module_;
  ir::VariableUses uses_;
  std::vector<ir::Inst*> users_;
  llvm::SmallSetVector<ir::Inst*, 8> retired_;
};

/// Records that the resource at `request.of` is bound once more, and returns where.
target::BindingSlot addDuplicateBinding(host::HostChanges& host, host::SlotRequest request, std::string_view why);

} // namespace weave::passes
