#include "weave/weave.hpp"

#include <cstdio>
#include <llvm/Support/MemoryBuffer.h>

int main(int argc, char** argv) {
  std::vector<std::string> flags;
  std::string input, output, format;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "-o" && i + 1 < argc)
      output = argv[++i];
    else if (argument.starts_with("--format="))
      format = argument.substr(9);
    else if (argument.starts_with("--reflect"))
      continue;
    else if (argument.size() > 1 && argument[0] == '-')
      flags.push_back(argument);
    else
      input = argument;
  }
  weave::Translator translator;
  if (auto problem = translator.registerFlags(flags)) {
    std::fputs(weave::render(*problem).c_str(), stderr);
    return 2;
  }
  auto bytes = llvm::MemoryBuffer::getFileOrSTDIN(input);
  if (!bytes)
    return 1;
  if (format.empty())
    format = output.substr(output.rfind('.') + 1);
  weave::Request request{.format = format == "wgsl"  ? weave::Format::Wgsl
                                   : format == "spv" ? weave::Format::Spirv
                                                     : weave::Format::Assembly};
  request.trace = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); };
  const weave::Result result = translator.run(std::string_view((*bytes)->getBuffer()), request);
  for (const weave::Diagnostic& diagnostic : result.diagnostics)
    std::fputs(weave::render(diagnostic).c_str(), stderr);
  std::FILE* file = !result.ok ? nullptr : output == "-" ? stdout : std::fopen(output.c_str(), "wb");
  if (!file)
    return 1;
  if (request.format == weave::Format::Spirv)
    std::fwrite(result.words.data(), 4, result.words.size(), file);
  else
    std::fwrite(result.text.data(), 1, result.text.size(), file);
  return std::fclose(file) == 0 ? 0 : 1;
}
