#include "steps/search.hpp"

namespace descent {
namespace {

Conditions armijoConditions(const Settings& settings) { return {.decrease = settings[1].number}; }

class Armijo final : public Search {
public:
  explicit Armijo(const Settings& settings)
      : initial_(settings[0].number), shrink_(settings[2].number), conditions_(armijoConditions(settings)) {}

  Verdict begin(const Line& line) override {
    line_ = line;
    return tryAt(initial_);
  }

  Verdict tell(const Trial& trial) override {
    if (conditions_.decreasesEnough(line_.origin, trial)) {
      return accept(trial.alpha);
    }
    return trial.alpha > line_.shortest ? tryAt(trial.alpha * shrink_) : noStep;
  }

private:
  double initial_;
  double shrink_;
  Conditions conditions_;
  Line line_;
};

constexpr std::array armijoParameters{
    Parameter{.key = "initial",
              .label = "first trial",
              .help = "The step size tried first.",
              .fallback = 1,
              .range = positive,
              .slider = logSlider(1e-3, 100)},
    decreaseAsked("c"),
    Parameter{.key = "shrink",
              .label = "shrink",
              .help = "Each failed trial is multiplied by this.",
              .fallback = 0.5,
              .range = betweenZeroAndOne,
              .slider = {0.05, 0.95}},
};

} // namespace

constinit const SearchKind armijoSearch{
    .key = "armijo",
    .name = "Backtracking (Armijo)",
    .equation = "the first of initial·shrinkⁿ with φ(α) ≤ φ(0) + cαφ′(0)",
    .parameters = armijoParameters,
    .make = [](const Settings& settings) -> std::unique_ptr<Search> { return std::make_unique<Armijo>(settings); },
    .conditions = armijoConditions,
    .trials =
        [](const Settings& settings) { return std::min<double>(longestSearch, 1 - 28 / std::log(settings[2].number)); },
};

} // namespace descent
