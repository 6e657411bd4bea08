// Usage: weave-bench [GOOGLE-BENCHMARK-FLAG...] MODULE.spv...
//
// Times spirv-weave and naga from the bytes of each module to WGSL text, leaving out modules that either refuses.
#include "weave/weave.hpp"

#include <benchmark/benchmark.h>

#include <fstream>
#include <iterator>
#include <list>

extern "C" bool naga_translate(const char* spirv, size_t size);

namespace {

constexpr double kSecondsEach = 0.01;

template <class Translate>
void add(const std::string& name, const std::string& path, Translate translate) {
  const auto measure = [=](benchmark::State& state) {
    // A large module is timed only once in a repetition, and must not pay for the heap that the last one left.
    benchmark::DoNotOptimize(translate());
    for ([[maybe_unused]] const auto iteration : state)
      benchmark::DoNotOptimize(translate());
    state.SetLabel(path);
  };
  // NOLINTNEXTLINE(readability-redundant-string-cstr): Debian 12's Google Benchmark takes no string.
  benchmark::RegisterBenchmark((name + "/" + path).c_str(), measure)->MinTime(kSecondsEach);
}

} // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const weave::Translator translator;
  weave::Translator withoutText;
  weave::Translator unoptimized;
  if (withoutText.registerFlags({"--no-source-text"}) || unoptimized.registerFlags({"--no-optimize"}))
    return 1;
  std::list<std::string> modules;
  for (const std::string path : std::span(argv, argc).subspan(1)) {
    std::ifstream file(path, std::ios::binary);
    const std::string& bytes =
        modules.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    const auto weave = [&] { return translator.run(bytes).ok; };
    const auto naga = [&] { return naga_translate(bytes.data(), bytes.size()); };
    if (!weave() || !naga())
      continue;
    add("weave", path, weave);
    add("weave_with_map", path, [&] { return translator.run(bytes, {.sourceMap = true}).ok; });
    add("weave_with_bare_map", path, [&] { return withoutText.run(bytes, {.sourceMap = true}).ok; });
    add("weave_unoptimized", path, [&] { return unoptimized.run(bytes).ok; });
    add("naga", path, naga);
  }
  benchmark::RunSpecifiedBenchmarks();
}
