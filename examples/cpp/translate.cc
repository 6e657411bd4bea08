// Prints the WGSL of a module:  translate-cpp MODULE [FLAGS...]
#include <fstream>
#include <iostream>
#include <sstream>
#include <weave/weave.hpp>

int main(int argc, char** argv) {
  std::ifstream file(argc > 1 ? argv[1] : "", std::ios::binary);
  if (!file) {
    std::cerr << "usage: translate-cpp MODULE [FLAGS...]\n";
    return 2;
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();

  weave::Translator translator;
  if (const std::optional<weave::Diagnostic> problem = translator.registerFlags({argv + 2, argv + argc})) {
    std::cerr << weave::render(*problem);
    return 2;
  }
  const weave::Result result = translator.run(bytes.str(), {.format = weave::Format::Wgsl, .inputName = argv[1]});
  for (const weave::Diagnostic& diagnostic : result.diagnostics)
    std::cerr << weave::render(diagnostic);
  std::cout << result.text;
  return result.ok ? 0 : 1;
}
