#include "ir/io/listing.h"
#include "ir/io/load.h"
#include "report/log_reader.h"
#include "report/paths.h"
#include "report/text.h"
#include "weave/weave.hpp"

#include <gtest/gtest.h>
#include <llvm/Support/JSON.h>
#include <spirv-tools/libspirv.hpp>

namespace weave::report {
namespace {

TEST(Render, LooksLikeRustc) {
  const Diagnostic diagnostic{.message = "WGSL has no 64-bit floats",
                              .frames = {{"src/physics.rs", 41, 18, 41, 29, "", "    let energy = mass as f64 * c2;"},
                                         {"src/lib.rs", 12, 5, 0, 0, "shader::main_cs"}},
                              .notes = {"two\nerror: lines"},
                              .help = "use f32"};
  EXPECT_EQ(render(diagnostic), R"(error: WGSL has no 64-bit floats
  --> src/physics.rs:41:18
   |
41 |     let energy = mass as f64 * c2;
   |                  ^^^^^^^^^^^
   = note: inlined into `shader::main_cs` at src/lib.rs:12:5
   = note: two
           error: lines
   = help: use f32
)");
}

TEST(Render, CutsALongLineAroundThePlace) {
  const std::string line = std::string(1000, 'a') + "X" + std::string(1000, 'b');
  EXPECT_EQ(render({.message = "m", .frames = {{"f", 1, 1001, 0, 0, "", line}}}),
            "error: m\n --> f:1:1001\n  |\n1 | ..." + line.substr(900, 198) + "...\n  | " + std::string(103, ' ') +
                "^\n");
}

TEST(Render, TakesColumnsOutsideTheLine) {
  EXPECT_EQ(render({.message = "m", .frames = {{"f", 1, 9, 1, 2, "", "ab"}}}),
            "error: m\n --> f:1:9\n  |\n1 | ab\n  |   ^\n");
}

TEST(Text, JsonStringsKeepEachByteAtEachAlignment) {
  for (int byte = 0; byte < 256; ++byte) {
    for (size_t before = 0; before < 70; ++before) {
      const std::string pad(before, 'a');
      const std::string rest(before % 2 ? 40 : 0, 'b');
      std::string json;
      appendJsonString(json, pad + static_cast<char>(byte) + rest);
      llvm::Expected<std::string> read = llvm::json::parse<std::string>(json);
      ASSERT_TRUE(!!read) << json;
      EXPECT_EQ(*read, pad + (byte < 128 ? std::string(1, static_cast<char>(byte)) : "\ufffd") + rest);
    }
  }
}

TEST(Text, JsonStringsMayBeLong) {
  std::string text;
  for (size_t length = 0; length < 300; ++length)
    text += std::string(length % 70, 'a') + (length % 3 ? "\n" : "\x01\u00e9\"\U0001f980");
  std::string json;
  appendJsonString(json, text);
  EXPECT_EQ(llvm::cantFail(llvm::json::parse<std::string>(json)), text);
}

TEST(Sources, RemappingTakesWholeComponents) {
  const SourceOptions options{.remappings = {{"/a", "x"}, {"/a/b/", "y/"}, {"C:\\src", ""}}};
  EXPECT_EQ(remapPath(options, "/a/c.rs"), "x/c.rs");
  EXPECT_EQ(remapPath(options, "/a/b/c.rs"), "y/c.rs");
  EXPECT_EQ(remapPath(options, "/ab/c.rs"), "/ab/c.rs");
  EXPECT_EQ(remapPath(options, "C:\\src\\c.rs"), "c.rs");
}

TEST(Sources, TellsLibrariesFromTheUsersCode) {
  for (const char* path :
       {"/rustc/0123abc/library/core/src/cmp.rs", "C:\\Users\\u\\.cargo\\git\\checkouts\\glam\\lib.rs",
        "/u/.rustup/toolchains/n/lib/rustlib/src/rust/library/core/src/num/mod.rs"})
    EXPECT_TRUE(isLibraryPath(path)) << path;
  for (const char* path : {"src/lib.rs", "/home/u/core/src/lib.rs", "crates\\registry\\src\\lib.rs"})
    EXPECT_FALSE(isLibraryPath(path)) << path;
}

/// Each message as "TEXT@LINE:COLUMN", at its most telling position.
std::string summary(std::string_view log) {
  std::string text;
  for (const LogMessage& message : readLog(log))
    text += message.text + "@" + std::to_string(message.positions[0].line) + ":" +
            std::to_string(message.positions[0].column) + ";";
  return text;
}

TEST(LogReader, KnowsEachShape) {
  EXPECT_EQ(summary("Error while parsing WGSL: :3:5 error: a\n  code\n  ^^^^\n\n:1:2 note: b\n"), "a@3:5;b@1:2;");
  EXPECT_EQ(summary("C:\\my dir\\s.wgsl:3:5 error: a"), "a@3:5;");
  EXPECT_EQ(summary("Caused by:\n\nShader 'x' parsing error: a\n  ┌─ wgsl:3:5\n"), "a@3:5;");
  EXPECT_EQ(summary("Shader validation error: \n  ┌─ my label:3:5\n"), "Shader validation error:@3:5;");
  EXPECT_EQ(summary(R"(Err value: "error: a\n  ┌─ wgsl:3:5\n  │\n3 │ x\n")"), "a@3:5;");
  EXPECT_EQ(summary("Shader '' parsing error: a ┌─ wgsl:3:5 │ 3 │ x │ ^ b"), "a@3:5;");
  EXPECT_EQ(summary("12:30:45 error: a time\nmain.c:3:5: error: C\n:99999999999:1 error: huge"), "");
}

TEST(LogReader, PrefersTheExpressionToItsFunction) {
  EXPECT_EQ(summary(R"(error: Function [0] 'f' is invalid
  ┌─ wgsl:7:1
  │  
7 │ ╭ fn f() {
8 │ │   let a = b + c;
  │ │           ^^^^^ naga::ir::Expression [3]
  │ ╰────────────────^ naga::ir::Function [0]
)"),
            "Function [0] 'f' is invalid@8:11;");
}

TEST(MapReader, RefusesDamagedMaps) {
  const auto map = [](const std::string& mappings, const std::string& extension = "") {
    return R"({"version":3,"sources":["a"],"mappings":")" + mappings + R"(","x_spirv_weave":{"version":1)" + extension +
           "}}";
  };
  const Translator translator;
  EXPECT_TRUE(translator.explain(map("AAAA", R"(,"frames":[[0,0,0,0,0,-1,-1]],"segments":[0])"), 1).ok);
  for (const std::string& damaged :
       {std::string("fn main() {}"), std::string("[]"), std::string(100000, '['), map("AA"), map("ACAA"), map("AADA"),
        map("AAAg"), map("AA!A"), map("AAAAAA"), map("AAA////////A"), map("AAAA", R"(,"frames":[[0,0,0,0,0,-1,0]])"),
        map("AAAA", R"(,"frames":[[1,0,0,0,0,-1,-1]])"), map("AAAA", R"(,"segments":[0])"),
        map("AAAA", R"(,"functions":[[0,1e30,-1]])")}) {
    const Result result = translator.explain(damaged, 1);
    EXPECT_FALSE(result.ok) << damaged.substr(0, 200);
    EXPECT_EQ(result.diagnostics.size(), 1U);
  }
}

TEST(Listing, IsWhatSpirvDisPrints) {
  std::vector<uint32_t> words = llvm::cantFail(ir::decodeInput(R"(
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "a \"b\" \\
c"
    OpExecutionMode %main LocalSize 1 2 3
    OpDecorate %spec SpecId 4
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %short = OpTypeInt 16 1
    %long = OpTypeInt 64 1
    %uint = OpTypeInt 32 0
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %double = OpTypeFloat 64
    %pointer = OpTypePointer Private %float
    %a = OpConstant %short -3
    %b = OpConstant %long -5000000000
    %c = OpConstant %half -0.3
    %d = OpConstant %half 0
    %e = OpConstant %float 0.1
    %f = OpConstant %float 0x1.8p+128
    %g = OpConstant %float -0x1.4p-140
    %h = OpConstant %float -0
    %i = OpConstant %double 1e300
    %j = OpConstant %double -0x1p+1024
    %spec = OpSpecConstant %uint 4000000000
    %sum = OpSpecConstantOp %uint IAdd %spec %spec
    %variable = OpVariable %pointer Private
    %main = OpFunction %void Inline|Pure %fn
    %entry = OpLabel
    %root = OpExtInst %float %glsl Sqrt %e
    OpStore %variable %root Volatile|Aligned 4
    OpSelectionMerge %end None
    OpSwitch %b %end -1 %end 5000000000 %end
    %end = OpLabel
    OpReturn
    OpFunctionEnd)"));
  std::string expected;
  ASSERT_TRUE(
      spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words, &expected, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER));
  for (const bool withText : {true, false}) {
    ir::Module module;
    llvm::cantFail(ir::load(words, module));
    const ir::FileId file = ir::locateInListing(module, "listing", withText);
    EXPECT_EQ(module.locations[file].text, withText ? expected : "");
    const ir::Loc last = module.functions[0]->blocks.back()->terminator().loc;
    EXPECT_EQ(module.locations[last].span.line, std::ranges::count(expected, '\n') - 1);
  }
}

} // namespace
} // namespace weave::report
