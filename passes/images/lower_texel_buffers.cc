#include "passes/images/lower_texel_buffers.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/bindings/rebinder.h"
#include "passes/images/legalize_image_types.h"
#include "passes/images/texel_packing.h"
#include "passes/support/blocks.h"
#include "passes/support/emitter.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;
using namespace target;
using namespace host;

class TexelBufferLowering {
public:
  TexelBufferLowering(Module& module, const WgslOptions& options, HostChanges& host)
      : module_(module), options_(options), host_(host), rebinder_(module), e_(module) {}

  llvm::Error run() {
    for (const Resource& resource : resources(module_))
      if (const std::optional<ImageType> image = imageIn(module_, resource.type);
          image && image->dim == spv::Dim::Buffer)
        if (llvm::Error failure = declare(resource, *image))
          return failure;
    // Cutting a block takes linear time if the last place comes first.
    for (Inst* user : llvm::reverse(rebinder_.users()))
      if (const auto found = buffers_.find(rebinder_.uses().root((*user)[0])); found != buffers_.end())
        if (llvm::Error failure = rewrite(*user, found->second))
          return failure;
    e_.finish();
    for (Function* function : cut_)
      finishCutting(module_, *function);
    return rebinder_.finish();
  }

private:
  struct Buffer {
    Id variable;
    const TexelFormat* format;
  };

  llvm::Error declare(const Resource& resource, const ImageType& image) {
    const TexelFormat* format = findTexelFormat(image.format != spv::ImageFormat::Unknown
                                                    ? image.format
                                                    : requestedFormat(module_, options_, image, resource.slot));
    if (!format || !resource.slot || resource.array)
      return error(*resource.variable,
                   "cannot make a storage buffer of the texel buffer " + describe(module_, resource.id()))
          .help(format ? "bind each texel buffer on its own" : "give it a format with --storage-format");

    const uint32_t bits = TexelPacking(*format).bits();
    // An atomic instruction keeps the type that it has.
    const Id element = rebinder_.uses().of(resource.id()).atomic ? image.sampledType : storedType(bits);
    const Id texels = addGlobal(module_, Op::OpTypeRuntimeArray, 0, {element}).id;
    decorate(module_, texels, spv::Decoration::ArrayStride, {bits / 8});
    const Id block = addGlobal(module_, Op::OpTypeStruct, 0, {texels}).id;
    decorate(module_, block, spv::Decoration::Block);
    decorateMember(module_, block, 0, spv::Decoration::Offset, {0});
    setName(module_, block, "TexelBuffer");
    setMemberName(module_, block, 0, "texels");
    const Id variable = addGlobalVariable(module_, spv::StorageClass::StorageBuffer, block, resource.variable->loc).id;
    copyAttached(module_, resource.id(), variable);
    removeDecoration(module_, variable, spv::Decoration::NonReadable);
    if (module_.version < version(1, 3))
      module_.addExtension("SPV_KHR_storage_buffer_storage_class");

    buffers_[resource.variable] = {variable, format};
    rebinder_.retire(resource);
    record(*resource.slot, *format);
    return llvm::Error::success();
  }

  void record(BindingSlot slot, const TexelFormat& format) {
    Origin origin{.slot = slot, .from = slot};
    // One that is a duplicate or an element of an array stays so.
    for (const Origin& earlier : host_.bindings)
      origin = earlier.slot == slot ? earlier : origin;
    origin.kind = OriginKind::TexelBuffer;
    origin.format = format.format;
    host_.bindings.push_back(origin);
    host_.notes.push_back("the texel buffer at " + describe(slot) + " is a storage buffer of " +
                          std::string(format.name));
  }

  Id storedType(uint32_t bits) {
    if (bits == 8) {
      module_.addCapability(spv::Capability::StorageBuffer8BitAccess);
      module_.addExtension("SPV_KHR_8bit_storage");
    } else if (bits == 16) {
      module_.addCapability(spv::Capability::StorageBuffer16BitAccess);
      module_.addExtension("SPV_KHR_16bit_storage");
    }
    return bits < 32 ? intType(module_, bits) : vectorType(module_, intType(module_), bits / 32);
  }

  Id elementOf(const Buffer& buffer) const {
    return elementType(module_, elementType(module_, pointee(module_, module_.typeOf(buffer.variable))));
  }

  Expr length(const Buffer& buffer) {
    return apply(Op::OpArrayLength, intType(module_), {e_.value(buffer.variable), e_.literal(0)});
  }

  Expr pointerTo(const Buffer& buffer, Expr index) {
    return apply(Op::OpAccessChain, pointerType(module_, spv::StorageClass::StorageBuffer, elementOf(buffer)),
                 {e_.value(buffer.variable), e_.u32(0), index});
  }

  /// A negative coordinate becomes an index past the end.
  Expr indexOf(const Inst& user) { return convert(e_.operand(user, 1)[0], intType(module_)); }

  llvm::Error rewrite(Inst& user, const Buffer& buffer) {
    e_.moveTo(user, user.loc);
    switch (user.op) {
    case Op::OpImageFetch:
    case Op::OpImageRead: read(user, buffer); break;
    case Op::OpImageWrite: write(user, buffer); break;
    case Op::OpImageQuerySize: e_.replace(user, convert(length(buffer), user.type)); break;
    case Op::OpImageTexelPointer: point(user, buffer); break;
    default: return error(user, "a texel buffer cannot be used in an " + std::string(opName(user.op)));
    }
    return llvm::Error::success();
  }

  void read(Inst& user, const Buffer& buffer) {
    const Expr index = indexOf(user);
    const Expr loaded = apply(Op::OpLoad, elementOf(buffer), {pointerTo(buffer, index)});
    const Expr words = loaded.asUnsigned().resized(32);
    const Expr stored = select(splat(index < length(buffer), words.count()), words, words.withBits(0));
    const std::string helper = "unpack_" + std::string(buffer.format->name) + "_as_" + suffixOf(user.type);
    e_.replace(user,
               e_.call(helper, {stored}, [&](auto x) { return TexelPacking(*buffer.format).unpack(x[0], user.type); }));
  }

  /// Such as `4f32`. Helpers with one name and one list of parameters are the same function.
  std::string suffixOf(Id type) const {
    return std::to_string(componentCount(module_, type)) + describeType(module_, scalarOf(module_, type).id);
  }

  void write(Inst& user, const Buffer& buffer) {
    const Expr index = indexOf(user);
    const Id inside = e_.emit(index < length(buffer));
    const Expr words = e_.call("pack_" + std::string(buffer.format->name), {e_.operand(user, 2)},
                               [&](auto x) { return TexelPacking(*buffer.format).pack(x[0]); });
    const Id element = elementOf(buffer);
    const Id stored = e_.emit(bitWidth(module_, element) < 32 ? convert(words, element) : bitcast(words, element));
    const Id pointer = e_.emit(pointerTo(buffer, index));

    cut_.insert(user.function());
    Builder head(module_, cutBefore(module_, user), nullptr, user.loc);
    Builder arm(module_, appendBlock(module_, *user.function()), nullptr, user.loc);
    const Id merge = user.block()->id;
    head.emit(Op::OpSelectionMerge, {merge, 0});
    head.emit(Op::OpBranchConditional, {inside, arm.block().id, merge});
    arm.store(pointer, stored);
    arm.emit(Op::OpBranch, {merge});
    module_.erase(user);
  }

  void point(Inst& user, const Buffer& buffer) {
    const Expr pointer = pointerTo(buffer, indexOf(user));
    // A new instruction, since the old one counts as a use of the image until it is gone.
    e_.replaceGlobal(user, e_.emit(pointer));
  }

  Module& module_;
  const WgslOptions& options_;
  HostChanges& host_;
  Rebinder rebinder_;
  Emitter e_;
  llvm::SmallDenseMap<const Inst*, Buffer, 4> buffers_;
  llvm::SmallSetVector<Function*, 4> cut_;
};

} // namespace

llvm::Error lowerTexelBuffers(Module& module, const WgslOptions& options, HostChanges& host) {
  return TexelBufferLowering(module, options, host).run();
}

bool hasTexelBuffers(const Module& module) {
  return llvm::any_of(module.globals, [](const Inst& inst) {
    return inst.is(Op::OpTypeImage) && inst.as<spv::Dim>(1) == spv::Dim::Buffer;
  });
}

} // namespace weave::passes
