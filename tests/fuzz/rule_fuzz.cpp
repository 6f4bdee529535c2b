#include "harness.hpp"
#include "scene/catalogue.hpp"

using namespace descent;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // With eight variables or more, a rule puts them in lanes.
  static const Json scene = parseJson(R"({"version": 1, "problem": {"kind": "quadratic", "spectrum": [1, 2, 3]},
    "steps": 2, "runs": [{"method": "custom", "lr": 0.1}]})");
  Json json = scene;
  json["problem"]["spectrum"] = std::vector<double>(size % 2 == 0 ? 3 : 9, 2);
  json["runs"][0]["rule"] = fuzz::textOf(data, size);
  fuzz::exercise(json);
  try {
    std::ignore = describeRule(Field(json["runs"][0])).dump();
  } catch (const InputError& error) {
    fuzz::require(!error.reason.empty());
  }
  return 0;
}
