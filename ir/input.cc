#include "ir/limits.h"
#include "ir/load.h"
#include "ir/spirv_tools.h"

#include <llvm/Support/SwapByteOrder.h>

#include <cstring>

namespace weave::ir {

llvm::Expected<std::vector<uint32_t>> decodeInput(std::string_view bytes) {
  if (bytes.size() > limits::kFileBytes)
    return error("the input is larger than the limit of " + llvm::Twine(limits::kFileBytes >> 20) + " MiB");
  const bool swapped = bytes.starts_with("\x07\x23\x02\x03");
  if (!swapped && !bytes.starts_with("\x03\x02\x23\x07"))
    return assemble(bytes);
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
