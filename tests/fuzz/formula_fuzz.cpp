#include "harness.hpp"

using namespace descent;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Json scene = parseJson(R"({"version": 1, "problem": {"kind": "formula", "constants": {"a": 2}},
    "start": [0.5, -1.5], "steps": 2, "runs": [{"method": "newton"}]})");
  Json json = scene;
  json["problem"]["formula"] = fuzz::textOf(data, size);
  fuzz::exercise(json);
  try {
    std::ignore = describeFormula(json["problem"]["formula"].get<std::string>(), {}).dump();
  } catch (const InputError& error) {
    fuzz::require(!error.reason.empty());
  }
  return 0;
}
