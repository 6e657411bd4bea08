#include "ir/io/infer_version.h"

#include "ir/grammar.h"
#include "ir/instruction.h"
#include "ir/io/raw_words.h"

#include <algorithm>
#include <set>

namespace weave::ir {
namespace {

using spv::Capability;

/// Capabilities that came into the core from an extension.
struct Promotion {
  Capability first;
  Capability last;
  std::string_view extension;
  uint32_t minor;
};

constexpr Promotion kPromotions[] = {
    {Capability::DenormPreserve, Capability::RoundingModeRTZ, "_float_controls", 4},
    {Capability::StorageBuffer8BitAccess, Capability::StoragePushConstant8, "_8bit_storage", 5},
    {Capability::ShaderNonUniform, Capability::StorageTexelBufferArrayNonUniformIndexing, "_descriptor_indexing", 5},
    {Capability::VulkanMemoryModel, Capability::VulkanMemoryModelDeviceScope, "_vulkan_memory_model", 5},
    {Capability::PhysicalStorageBufferAddresses, Capability::PhysicalStorageBufferAddresses, "_physical_storage_buffer",
     5},
    {Capability::ShaderLayer, Capability::ShaderViewportIndex, "(none)", 5},
    {Capability::DemoteToHelperInvocation, Capability::DemoteToHelperInvocation, "_demote_to_helper_invocation", 6},
    {Capability::DotProductInputAll, Capability::DotProduct, "_integer_dot_product", 6},
};

class VersionFinder {
public:
  uint32_t run(Words binary) {
    forEachRawInst(binary, [&](Op op, Words words) {
      if (!words.empty() || op == Op::OpTerminateInvocation)
        visit(op, words);
    });
    for (const uint32_t capability : capabilities_)
      for (const Promotion& promotion : kPromotions)
        if (capability >= word(promotion.first) && capability <= word(promotion.last))
          needWithout(promotion.extension, promotion.minor);
    return version(1, minor_);
  }

private:
  void need(uint32_t minor) { minor_ = std::max(minor_, minor); }

  /// `extension` is the end of a name, whichever vendor's it is.
  void needWithout(std::string_view extension, uint32_t minor) {
    if (minor > minor_ &&
        std::ranges::none_of(extensions_, [&](std::string_view name) { return name.ends_with(extension); }))
      need(minor);
  }

  void visit(Op op, Words words) {
    switch (op) {
    case Op::OpCapability: capabilities_.insert(words[0]); break;
    case Op::OpExtension:
      extensions_.insert(rawString(words, 0));
      if (const std::string_view name = rawString(words, 0);
          name == "SPV_EXT_mesh_shader" || name == "SPV_KHR_ray_tracing")
        need(4);
      break;
    case Op::OpExtInstImport:
      if (const std::string_view name = rawString(words, 1);
          name.starts_with("NonSemantic.") && name.find("rustc_codegen_spirv") == std::string_view::npos)
        needWithout("_non_semantic_info", 6);
      break;
    case Op::OpEntryPoint:
      for (size_t index = 2 + wordCount(rawString(words, 2)); index < words.size(); ++index)
        interface_.insert(words[index]);
      break;
    case Op::OpVariable:
      // Before 1.4 an interface lists inputs and outputs alone.
      if (words.size() > 2 && interface_.contains(words[1]) && words[2] != word(spv::StorageClass::Input) &&
          words[2] != word(spv::StorageClass::Output))
        need(4);
      break;
    case Op::OpTerminateInvocation: needWithout("_terminate_invocation", 6); break;
    default:
      if (isBetween(op, Op::OpCopyLogical, Op::OpPtrDiff))
        need(4);
    }
  }

  uint32_t minor_ = 3;
  std::set<uint32_t> capabilities_;
  std::set<std::string_view> extensions_;
  std::set<Id> interface_;
};

} // namespace

uint32_t inferVersion(Words binary) { return VersionFinder().run(binary); }

} // namespace weave::ir
