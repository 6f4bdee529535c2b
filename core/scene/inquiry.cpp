#include "scene/inquiry.hpp"

#include "scene/survey_json.hpp"

namespace descent {
namespace {

constexpr auto kindNames = std::to_array<std::string_view>({"basins", "sweep", "finder", "tune", "cloud", "variance"});

} // namespace

Inquiry::Inquiry(std::string_view kind, const Field& subject, const Field& options, const StatedProblem* known) {
  const Json name(kind);
  if (const std::size_t index = Field(name).choice(kindNames); index == 0) {
    askBasins(*this, subject, options, known);
  } else {
    const Scene scene = readScene(subject, known);
    stated = scene.stated;
    std::array{askSweep, askFinder, askTune, askCloud, askVariance}[index - 1](*this, scene, options);
  }
  plan.fields["cells"] = survey->cellCount;
  plan.fields["grain"] = survey->grain;
  plan.fields["recordWidth"] = survey->recordWidth;
}

} // namespace descent
