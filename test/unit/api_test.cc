#include "weave/weave.h"
#include "weave/weave.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <thread>

namespace weave {
namespace {

std::string example() {
  std::ostringstream text;
  text << std::ifstream(WEAVE_SOURCE_DIR "/examples/gradient.spvasm").rdbuf();
  return text.str();
}

constexpr std::string_view kEmptyShader = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 1 1 1
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %main = OpFunction %void None %fn
  %entry = OpLabel
  OpReturn
  OpFunctionEnd)";

TEST(Api, WordsGiveWhatAssemblyGives) {
  const Translator translator;
  const Result binary = translator.run(example(), {.format = Format::Spirv});
  ASSERT_TRUE(binary.ok);
  EXPECT_TRUE(binary.text.empty());
  const Result wgsl = translator.run(binary.words);
  EXPECT_NE(wgsl.text.find("fn main_fs("), std::string::npos);
  EXPECT_EQ(wgsl.text, translator.run(example()).text);
}

TEST(Api, AWrongFlagAddsNone) {
  Translator translator;
  const std::optional<Diagnostic> problem = translator.registerFlags({"--entry-point", "main_vs", "--flipy"});
  ASSERT_TRUE(problem);
  EXPECT_EQ(problem->help, "did you mean `--flip-y`?");
  EXPECT_NE(translator.run(example()).text.find("fn main_fs("), std::string::npos);
}

TEST(Api, CompanionsNeedWgsl) {
  const Result result = Translator().run(kEmptyShader, {.format = Format::Spirv, .sourceMap = true});
  EXPECT_FALSE(result.ok);
  EXPECT_EQ(result.diagnostics.size(), 1U);
}

TEST(Api, PrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Translator translator;
  const bool refused = translator.registerFlags({"--scalar-replacement=x"}).has_value();
  const bool taken = !translator.registerFlags({"-O", "--print-all", "--time-report", "--validate"});
  std::string trace;
  const Result traced = translator.run(kEmptyShader, {.trace = [&](std::string_view text) { trace += text; }});
  const Result untraced = translator.run(kEmptyShader, {.format = Format::Spirv});
  const Result failed = translator.run("nonsense", {.inputName = "name"});
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");

  EXPECT_TRUE(refused && taken && traced.ok && untraced.ok);
  EXPECT_NE(trace.find("; IR before pass"), std::string::npos);
  ASSERT_EQ(failed.diagnostics.size(), 1U);
  EXPECT_EQ(failed.diagnostics[0].input, "name");
}

TEST(Api, ThreadsShareATranslator) {
  const std::string input = example();
  Translator shared;
  ASSERT_FALSE(shared.registerFlags({"--legalize-rust-gpu", "--merge-blocks", "--flip-y"}));
  const auto everything = [&] {
    const Result result = shared.run(input, {.sourceMap = true, .reflection = true, .html = true});
    std::string all = result.text + result.sourceMap + result.reflection + result.html;
    for (const Result& other : {shared.explain(result.sourceMap, ":20:3 error: planted"), Translator().run("nonsense")})
      all += render(other.diagnostics.at(0));
    return result.ok ? all : "failed";
  };

  // The threads go first, so that they also meet where something is set up on first use.
  std::vector<std::string> outcomes(4);
  std::vector<std::thread> threads;
  threads.reserve(outcomes.size());
  for (std::string& outcome : outcomes)
    threads.emplace_back([&] { outcome = everything(); });
  for (std::thread& thread : threads)
    thread.join();
  const std::string alone = everything();
  EXPECT_NE(alone, "failed");
  for (const std::string& outcome : outcomes)
    EXPECT_EQ(outcome, alone);
}

using CResult = std::unique_ptr<weave_result, decltype(&weave_result_destroy)>;

CResult owned(weave_result* result) { return {result, weave_result_destroy}; }

std::string part(const CResult& result, weave_part which) {
  size_t size = 1;
  const char* bytes = weave_result_part(result.get(), which, &size);
  return {bytes, size};
}

class CApi : public testing::Test {
protected:
  ~CApi() override { weave_translator_destroy(translator); }

  CResult run(std::string_view input, weave_format format, weave_run_options options = 0) {
    return owned(weave_run(translator, input.data(), input.size(), format, options, nullptr, nullptr));
  }

  weave_translator* translator = weave_translator_create();
};

TEST_F(CApi, GivesWhatTheCppInterfaceGives) {
  const Result expected = Translator().run(example(), {.sourceMap = true, .reflection = true});
  const CResult result = run(example(), WEAVE_FORMAT_WGSL, WEAVE_RUN_SOURCE_MAP | WEAVE_RUN_REFLECTION);
  ASSERT_TRUE(weave_result_ok(result.get()));
  EXPECT_EQ(part(result, WEAVE_PART_OUTPUT), expected.text);
  EXPECT_EQ(part(result, WEAVE_PART_SOURCE_MAP), expected.sourceMap);
  EXPECT_EQ(part(result, WEAVE_PART_REFLECTION), expected.reflection);
  EXPECT_EQ(part(result, WEAVE_PART_HTML), "");

  const std::string binary = part(run(example(), WEAVE_FORMAT_SPIRV), WEAVE_PART_OUTPUT);
  EXPECT_EQ(part(run(binary, WEAVE_FORMAT_WGSL), WEAVE_PART_OUTPUT), expected.text);
}

TEST_F(CApi, LinksAsTheCppInterfaceDoes) {
  const std::string first = example();
  const Input modules[] = {{first, "first.spvasm"}, {kEmptyShader, "a.spvasm"}, {kEmptyShader, ""}};
  const Result expected = Translator().link(modules, {.reflection = true});
  EXPECT_NE(expected.text.find("fn a_main("), std::string::npos);
  EXPECT_NE(expected.text.find("fn compute_main("), std::string::npos);

  const std::string empty(kEmptyShader);
  const weave_input inputs[] = {{first.data(), first.size(), "first.spvasm"},
                                {empty.data(), empty.size(), "a.spvasm"},
                                {empty.data(), empty.size(), nullptr}};
  const CResult result = owned(weave_link(translator, inputs, 3, WEAVE_RUN_REFLECTION, nullptr));
  EXPECT_EQ(part(result, WEAVE_PART_OUTPUT), expected.text);
  EXPECT_EQ(part(result, WEAVE_PART_REFLECTION), expected.reflection);
  EXPECT_EQ(part(owned(weave_link(translator, nullptr, 2, 0, nullptr)), WEAVE_PART_MESSAGES),
            "error: there is no module to link\n");
  EXPECT_FALSE(Translator().link(modules, {.format = Format::Spirv}).ok);
}

TEST_F(CApi, GivesHostCode) {
  const Result expected = Translator().run(example(), {.typescript = true, .rust = true});
  EXPECT_NE(expected.typescript.find("export const pipelines"), std::string::npos);
  EXPECT_NE(expected.rust.find("pub mod pipelines"), std::string::npos);
  const CResult result = run(example(), WEAVE_FORMAT_WGSL, WEAVE_RUN_TYPESCRIPT | WEAVE_RUN_RUST);
  EXPECT_EQ(part(result, WEAVE_PART_TYPESCRIPT), expected.typescript);
  EXPECT_EQ(part(result, WEAVE_PART_RUST), expected.rust);
  EXPECT_FALSE(weave_result_ok(run(example(), WEAVE_FORMAT_SPIRV, WEAVE_RUN_RUST).get()));
}

TEST_F(CApi, Explains) {
  const std::string_view map = R"({"version": 3, "sources": ["a.rs"], "mappings": ";AAIE"})";
  const CResult position = owned(weave_explain(translator, map.data(), map.size(), 2, 0));
  EXPECT_EQ(part(position, WEAVE_PART_MESSAGES), "note: `wgsl:2` comes from here\n --> a.rs:5:3\n");
  const std::string_view log = ":2:1 error: planted";
  const CResult logged = owned(weave_explain_log(translator, map.data(), map.size(), log.data(), log.size()));
  EXPECT_NE(part(logged, WEAVE_PART_MESSAGES_JSON).find(R"("line_start":5)"), std::string::npos);
}

TEST_F(CApi, RefusesWhatItDoesNotKnow) {
  const char* const flags[] = {"--xyzzy", nullptr};
  EXPECT_EQ(part(owned(weave_register_flags(translator, flags, 1)), WEAVE_PART_MESSAGES),
            "error: unknown flag `--xyzzy`\n");
  EXPECT_FALSE(weave_result_ok(owned(weave_register_flags(translator, flags + 1, 1)).get()));
  EXPECT_FALSE(weave_result_ok(run(kEmptyShader, 99).get()));
  EXPECT_FALSE(weave_result_ok(run(kEmptyShader, WEAVE_FORMAT_WGSL, 1U << 20).get()));
  EXPECT_FALSE(weave_result_ok(run({}, WEAVE_FORMAT_WGSL).get()));
  EXPECT_FALSE(weave_result_ok(owned(weave_run(nullptr, "", 0, WEAVE_FORMAT_WGSL, 0, nullptr, nullptr)).get()));
  EXPECT_STREQ(weave_result_part(nullptr, WEAVE_PART_OUTPUT, nullptr), "");
}

} // namespace
} // namespace weave
