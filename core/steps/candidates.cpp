#include "steps/search.hpp"

namespace descent {
namespace {

class Candidates final : public Search {
public:
  explicit Candidates(const Settings& settings) : values_(settings[0].list) {}

  Verdict begin(const Line& line) override {
    loss_ = line.origin.value;
    tried_ = 0;
    best_ = {.value = infinity};
    return tryAt(values_[0]);
  }

  Verdict tell(const Trial& trial) override {
    if (trial.value < best_.value) {
      best_ = trial;
    }
    if (++tried_ < values_.size()) {
      return tryAt(values_[tried_]);
    }
    return best_.value < infinity ? Verdict{Verdict::Kind::Accept, best_.alpha, best_.value > loss_} : noStep;
  }

private:
  std::vector<double> values_;
  std::size_t tried_ = 0;
  double loss_ = 0;
  Trial best_;
};

constexpr std::array candidateParameters{Parameter{.key = "values",
                                                   .label = "candidates",
                                                   .help = "The step sizes to try.",
                                                   .type = Parameter::Type::Reals,
                                                   .range = positive}};

} // namespace

constinit const SearchKind candidatesSearch{
    .key = "candidates",
    .name = "Best of a list",
    .equation = "the value with the lowest φ, the first on a tie, even if it goes uphill",
    .parameters = candidateParameters,
    .make = [](const Settings& settings) -> std::unique_ptr<Search> { return std::make_unique<Candidates>(settings); },
    .trials = [](const Settings& settings) { return static_cast<double>(settings[0].list.size()); },
    .check = [](const Settings& settings) -> std::optional<Objection> {
      const std::size_t count = settings[0].list.size();
      return count >= 1 && count <= 1000 ? std::nullopt
                                         : std::optional(Objection{"values", "Must hold 1 to 1000 numbers."});
    },
};

} // namespace descent
