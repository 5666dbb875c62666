#include <cstdint>
#include <cstdlib>

#include "tests/io/fuzz/parsers.h"

// The entry for libFuzzer. scripts/fuzz names the parser, and starts the program in a scratch folder.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const char* parser = std::getenv("FSCOPE_FUZZ_PARSER");
  fscope::fuzz::feedParser(parser != nullptr ? parser : "", {reinterpret_cast<const char*>(bytes), size},
                           ".");
  return 0;
}
