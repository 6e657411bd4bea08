/// Opcodes and enumerants that are newer than the oldest SPIRV-Headers that we build with.
#pragma once

#include "ir/spirv.h"

namespace weave::ir {

constexpr Op kOpTypeUntypedPointer{4417};
constexpr Op kOpUntypedVariable{4418};
constexpr Op kOpUntypedAccessChain{4419};
constexpr Op kOpUntypedInBoundsAccessChain{4420};
constexpr Op kOpUntypedArrayLength{4425};
constexpr Op kOpFma{4427};
/// The reader makes it an OpExtInst, and the writer picks it wherever one names a later instruction.
constexpr Op kOpExtInstWithForwardRefs{4433};
constexpr Op kOpConstantCompositeReplicate{4461};
constexpr Op kOpSpecConstantCompositeReplicate{4462};
constexpr Op kOpCompositeConstructReplicate{4463};
constexpr Op kOpGroupNonUniformQuadAll{5110};
constexpr Op kOpGroupNonUniformQuadAny{5111};
/// A terminator, whose operands are the type of the message and the message.
constexpr Op kOpAbortKHR{5121};
constexpr Op kOpMemberDecorateId{5127};
/// An array of integers, whose operands are its bytes.
constexpr Op kOpConstantDataKHR{5147};
constexpr Op kOpPoison{5158};
constexpr Op kOpFreeze{5159};
/// A vector whose length is the id of a constant.
constexpr Op kOpTypeVectorId{5288};
constexpr Op kOpFDot2MixAcc32{6916};
constexpr Op kOpFDot2MixAcc16{6917};

constexpr spv::Capability kCapabilityUntypedPointers{4473};
constexpr spv::Capability kCapabilityAbortKHR{5120};
constexpr spv::Capability kCapabilityDescriptorHeap{5128};

constexpr spv::ExecutionMode kModeArithmeticPoison{5157};
constexpr spv::ExecutionMode kModeShader64BitIndexing{5427};

} // namespace weave::ir
