// Fuzzes without libFuzzer, and so without its guidance: weave-mutants TARGET SEEDS OUT FIRST COUNT.
//
// Each mutant comes from one file of SEEDS and a number from FIRST on. It is written to OUT/current before the target
// runs, so a crash leaves its input there. Those that translate are kept in OUT for judge.py, and are mutated further.

#include "mutator.h"
#include "targets.h"
#include "weave/weave.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

namespace {

namespace fs = std::filesystem;
using Words = std::vector<uint32_t>;

std::vector<Words> readSeeds(const fs::path& folder) {
  std::vector<fs::path> files(fs::directory_iterator(folder), {});
  std::ranges::sort(files);
  std::vector<Words> seeds;
  for (const fs::path& file : files) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    if (const size_t count = bytes.view().size() / sizeof(uint32_t); count > weave::fuzz::kSelectorWord)
      std::memcpy(seeds.emplace_back(count).data(), bytes.view().data(), count * sizeof(uint32_t));
  }
  return seeds;
}

std::string_view bytesOf(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

void save(const fs::path& file, const Words& words) { std::ofstream(file, std::ios::binary) << bytesOf(words); }

} // namespace

int main(int argc, char** argv) {
  const weave::fuzz::Target* target = argc == 6 ? weave::fuzz::findTarget(argv[1]) : nullptr;
  std::vector<Words> pool = target ? readSeeds(argv[2]) : std::vector<Words>();
  if (pool.empty()) {
    std::cerr << "usage: weave-mutants passes|wgsl SEEDS OUT FIRST COUNT, with binaries in the folder SEEDS\n";
    return 2;
  }
  const fs::path out = argv[3];
  fs::create_directories(out);
  const uint32_t first = std::stoul(argv[4]);
  const uint32_t count = std::stoul(argv[5]);
  const size_t seeds = pool.size();
  const weave::Translator translator;
  std::mt19937 random(first);
  for (uint32_t number = first; number - first < count; ++number) {
    const Words& parent = pool[random() % pool.size()];
    Words mutant = weave::fuzz::mutateModule(parent, number);
    if (mutant.size() <= weave::fuzz::kSelectorWord || mutant == parent)
      continue;
    mutant[weave::fuzz::kSelectorWord] = random();
    save(out / "current", mutant);
    target->run(bytesOf(mutant));
    mutant[weave::fuzz::kSelectorWord] = 0;
    if (!translator.run(mutant, {}).ok)
      continue;
    save(out / (std::to_string(number) + ".spv"), mutant);
    pool.push_back(std::move(mutant));
  }
  fs::remove(out / "current");
  std::cout << count << " mutants, of which " << pool.size() - seeds << " translate\n";
}
