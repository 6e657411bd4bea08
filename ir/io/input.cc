#include "ir/io/input.h"

#include "ir/io/load.h"
#include "ir/io/spirv_tools.h"
#include "ir/limits.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SwapByteOrder.h>

#include <algorithm>
#include <cstring>

namespace weave::ir {
namespace {

/// What people give by mistake, each told by any of a few strings. The first that matches counts.
struct OtherFormat {
  std::string_view name;
  std::array<std::string_view, 6> signs;
  std::string_view advice;
};

constexpr OtherFormat kOtherFormats[] = {
    {"a Git LFS pointer", {"git-lfs.github.com/spec"}, "fetch the file itself with `git lfs pull`"},
    {"a SPIR-V module printed as hexadecimal text", {"0x07230203"}, "give the binary, or its assembly"},
    {"Rust source",
     {"#[spirv", "#![", "spirv_std", "pub fn ", "let mut ", "println!"},
     "build the crate with rust-gpu's spirv-builder, and give the .spv file that it writes"},
    {"WGSL",
     {"@vertex", "@fragment", "@compute", "@group", "@location", "var<"},
     "spirv-weave writes WGSL but does not read it; naga and Tint turn WGSL into SPIR-V"},
    {"HLSL or Slang source",
     {"SV_", "[numthreads", "cbuffer ", ": register(", "[shader("},
     "compile it first, with `dxc -spirv` or slangc"},
    {"GLSL source",
     {"#version", "void main(", "layout(", "layout (", "gl_"},
     "compile it first, with `glslang -V` or glslc"},
};

bool contains(std::string_view text, std::string_view part) {
  return !part.empty() && text.find(part) != std::string_view::npos;
}

llvm::Expected<std::vector<uint32_t>> decodeAssembly(std::string_view bytes) {
  const std::string text = decodeText(bytes);
  if (text.find_first_not_of(" \t\r\n") == std::string::npos)
    return error("the input is empty");
  if (text.find('\0') != std::string::npos)
    return error("the input is not SPIR-V: it is binary, and does not start with SPIR-V's magic number")
        .help(kEncodingAdvice);
  llvm::Expected<std::vector<uint32_t>> words = assemble(text);
  if (words || contains(text, "OpCapability") || contains(text, "OpMemoryModel"))
    return words;
  for (const OtherFormat& format : kOtherFormats) {
    if (std::ranges::any_of(format.signs, [&](std::string_view sign) { return contains(text, sign); })) {
      llvm::consumeError(words.takeError());
      return error("the input looks like " + std::string(format.name) + ", not SPIR-V").help(format.advice);
    }
  }
  return words;
}

} // namespace

std::string decodeText(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string text(bytes);
  if (std::string utf8; llvm::hasUTF16ByteOrderMark({text.data(), text.size()}) &&
                        llvm::convertUTF16ToUTF8String(llvm::ArrayRef<char>(text.data(), text.size()), utf8))
    text = std::move(utf8);
  if (text.starts_with(kByteOrderMark))
    text.erase(0, kByteOrderMark.size());
  const size_t first = text.find('\n');
  if (first == std::string::npos || first == 0 || text[first - 1] != '\r')
    return text;
  size_t size = 0;
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] != '\r' || text[at + 1] != '\n')
      text[size++] = text[at];
  text.resize(size);
  return text;
}

llvm::Expected<std::vector<uint32_t>> decodeInput(std::string_view bytes) {
  constexpr std::string_view kMagic = "\x03\x02\x23\x07";
  if (bytes.size() > limits::kFileBytes)
    return error("the input is larger than the limit of " + llvm::Twine(limits::kFileBytes >> 20) + " MiB");
  const bool swapped = bytes.starts_with("\x07\x23\x02\x03");
  if (!swapped && (bytes.empty() || !kMagic.starts_with(bytes.substr(0, kMagic.size()))))
    return decodeAssembly(bytes);
  if (bytes.size() % 4 != 0)
    return error("the module is truncated: its " + llvm::Twine(bytes.size()) + " bytes are not whole words");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (swapped)
    for (uint32_t& value : words)
      llvm::sys::swapByteOrder(value);
  return words;
}

} // namespace weave::ir
