#include "ir/io/load.h"
#include "ir/io/spirv_tools.h"

#include <gtest/gtest.h>

namespace weave::ir {
namespace {

/// The message for a compute shader with these globals, body and further functions. Empty if it verifies.
std::string verdict(const std::string& globals, const std::string& body, const std::string& functions = "") {
  auto words = assemble(R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%f32 = OpTypeFloat 32
%vec = OpTypeVector %f32 2
%pair = OpTypeStruct %u32 %f32
%to_u32 = OpTypePointer Function %u32
%to_pair = OpTypePointer Function %pair
%true = OpConstantTrue %bool
%one = OpConstant %u32 1
%two = OpConstant %u32 2
%half = OpConstant %f32 0.5
%v = OpConstantNull %vec
)" + globals + "\n%main = OpFunction %void None %fn\n%entry = OpLabel\n%p = OpVariable %to_pair Function\n" +
                        body + "\nOpReturn\nOpFunctionEnd\n" + functions);
  Module module;
  const std::vector<Diagnostic> errors = takeDiagnostics(words ? load(std::move(*words), module) : words.takeError());
  return errors.empty() ? "" : errors.front().message;
}

void expectRefusal(const std::string& message, std::string_view reason) {
  EXPECT_NE(message.find(reason), std::string::npos) << "got: " << message;
}

TEST(Verifier, RefusesOperandsOfTheWrongType) {
  for (const char* body : {
           "%x = OpIAdd %u32 %one %half",
           "%x = OpFAdd %vec %v %half",
           "%x = OpIAdd %u32 %one %u32",
           "%x = OpLoad %u32 %p",
           "OpStore %p %one",
           "%x = OpAccessChain %to_u32 %p %one",
           "%x = OpAccessChain %to_u32 %p %two",
           "%x = OpCompositeExtract %f32 %v 2",
           "%x = OpCompositeConstruct %vec %half",
           "%x = OpCompositeConstruct %pair %half %one",
           "%x = OpVectorShuffle %vec %v %v 0 4",
           "%x = OpSelect %u32 %one %one %two",
           "%x = OpULessThan %u32 %one %two",
           "%x = OpBitcast %vec %one",
           "%x = OpExtInst %f32 %glsl FMin %half %one",
           "%x = OpDot %f32 %half %half",
           "%x = OpExtInst %u32 %glsl PackUnorm4x8 %v",
           "%x = OpExtInst %vec %glsl Cross %v %v",
           "%x = OpExtInst %pair %glsl FrexpStruct %half",
           "%x = OpExtInst %f32 %glsl Ldexp %half %half",
           "%x = OpGroupNonUniformIAdd %bool %one Reduce %true",
           "%x = OpSubgroupAnyKHR %bool %one",
       }) {
    SCOPED_TRACE(body);
    expectRefusal(verdict("", body), "wrong type");
  }
}

TEST(Verifier, RefusesBadDeclarations) {
  expectRefusal(verdict("%s = OpTypeStruct %s", ""), "not declared before it");
  expectRefusal(verdict("%a = OpTypeArray %u32 %half", ""), "positive integer");
  expectRefusal(verdict("%a = OpTypeVector %pair 2", ""), "scalars");
  expectRefusal(verdict("%c = OpConstantComposite %vec %half %one", ""), "wrong type");
  expectRefusal(verdict("%c = OpSpecConstantOp %u32 IAdd %one %half", ""), "wrong type");
  expectRefusal(verdict("%c = OpIAdd %u32 %one %one", ""), "outside a function");
  expectRefusal(verdict("", "%t = OpTypeInt 16 0"), "cannot be in a function");
}

TEST(Verifier, LimitsTheNestingOfTypes) {
  const auto nested = [](int depth) {
    std::string text = "%t0 = OpTypeStruct %u32\n";
    for (int level = 1; level < depth; ++level)
      text += "%t" + std::to_string(level) + " = OpTypeStruct %t" + std::to_string(level - 1) + "\n";
    return verdict(text, "");
  };
  EXPECT_EQ(nested(255), "");
  expectRefusal(nested(256), "limit of 255");
}

TEST(Verifier, RefusesBadControlFlow) {
  const std::string diamond = "OpBranchConditional %true %a %b\n%a = OpLabel\n%x = OpIAdd %u32 %one %one\n"
                              "OpBranch %b\n%b = OpLabel\n";
  EXPECT_EQ(verdict("", diamond + "%y = OpPhi %u32 %x %a %one %entry"), "");
  expectRefusal(verdict("", diamond + "%y = OpIAdd %u32 %x %one"), "every path");
  expectRefusal(verdict("", diamond + "%y = OpPhi %u32 %one %a %x %entry"), "every path");
  expectRefusal(verdict("", diamond + "%y = OpPhi %u32 %x %a"), "each predecessor");
  expectRefusal(verdict("", diamond + "%y = OpPhi %u32 %x %a %x %a"), "each predecessor");
  expectRefusal(verdict("", "%x = OpIAdd %u32 %x %one"), "every path");
  expectRefusal(verdict("", "OpBranch %entry\n%b = OpLabel"), "first one");
  expectRefusal(verdict("", "OpSwitch %one %b 3 %b 3 %b\n%b = OpLabel"), "one literal");
}

TEST(Verifier, RefusesRecursion) {
  const auto function = [](const std::string& name, const std::string& callee) {
    return "%" + name + " = OpFunction %void None %fn\n%" + name + "0 = OpLabel\n%" + name +
           "1 = OpFunctionCall %void %" + callee + "\nOpReturn\nOpFunctionEnd\n";
  };
  expectRefusal(verdict("", "", function("f", "g") + function("g", "f")), "calls itself");
  expectRefusal(verdict("", "", function("f", "main")), "calls an entry point");
}

TEST(Verifier, AcceptsWhatRustGpuWrites) {
  EXPECT_EQ(verdict("%again = OpTypeInt 32 0", "%x = OpCopyObject %again %one"), "");
  EXPECT_EQ(verdict("%cell = OpTypeStruct %to_pair", "%x = OpCompositeConstruct %cell %p"), "");
  EXPECT_EQ(verdict("", "OpBranch %a\n%b = OpLabel\n%y = OpIAdd %u32 %x %x\nOpReturn\n"
                        "%a = OpLabel\n%x = OpIAdd %u32 %one %one\nOpBranch %b\n%dead = OpLabel"),
            "");
}

} // namespace
} // namespace weave::ir
