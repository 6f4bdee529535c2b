#include "harness.hpp"

using namespace descent;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz::exercise(parseJson({reinterpret_cast<const char*>(data), size}));
  } catch (const InputError& error) {
    fuzz::require(!error.reason.empty());
  }
  return 0;
}
