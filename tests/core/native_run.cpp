// Runs a list of scenes from standard input natively, for comparison with the wasm build.
#include "scene/race.hpp"

#include <iostream>
#include <iterator>

int main() {
  using namespace descent;
  try {
    const Json options = Json::object();
    Json results = Json::array();
    for (const Json& scene : parseJson(std::string(std::istreambuf_iterator<char>(std::cin), {}))) {
      Race race(readScene(Field(scene)), Field(options));
      race.advance(race.scene.stopping.steps + 1);
      const Run& run = race.runs[0];
      results.push_back({{"status", statusNames[std::to_underlying(run.status())]}, {"theta", run.history().theta}});
    }
    std::cout << results.dump() << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
