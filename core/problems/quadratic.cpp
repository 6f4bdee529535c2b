#include "problems/kinds.hpp"
#include "problems/problem.hpp"

namespace descent {
namespace {

template <int W> class QuadraticObjective final : public Objective<W> {
public:
  explicit QuadraticObjective(const QuadraticSpec& spec) : spec_(spec), unusedGradient_(zeros<W>(spec.b.size())) {}

  void value(const Points<W>& theta, const Rows& rows, Lanes<W>& value) override {
    gradient(theta, rows, value, unusedGradient_);
  }

  void gradient(const Points<W>& theta, const Rows& /*rows*/, Lanes<W>& value, Points<W>& gradient) override {
    const std::size_t size = theta.size();
    Lanes<W> total = Lanes<W>::Zero();
    for (std::size_t i = 0; i < size; ++i) {
      Lanes<W> product = spec_.q[i * size] * theta[0];
      for (std::size_t j = 1; j < size; ++j) {
        product += spec_.q[i * size + j] * theta[j];
      }
      gradient[i] = product - spec_.b[i];
      total += theta[i] * (0.5 * product - spec_.b[i]);
    }
    value = total - spec_.c;
  }

  void curvature(Curvature /*kind*/, const Points<W>& /*theta*/, const Rows& /*rows*/, Points<W>& matrix) override {
    for (std::size_t entry = 0; entry < matrix.size(); ++entry) {
      matrix[entry].setConstant(spec_.q[entry]);
    }
  }

private:
  const QuadraticSpec& spec_;
  Points<W> unusedGradient_;
};

class QuadraticProblem final : public Problem {
public:
  explicit QuadraticProblem(QuadraticSpec spec)
      : Problem(familyOf({spec.b.size() <= 3 ? "x" : "x1"})->first(spec.b.size())), spec_(std::move(spec)) {
    isQuadratic = true;
  }

  [[nodiscard]] Fault diagnose(std::span<const double> /*theta*/, const Rows& /*rows*/) const override {
    return Fault::Overflow;
  }

protected:
  [[nodiscard]] std::unique_ptr<Objective<1>> single() const override {
    return std::make_unique<QuadraticObjective<1>>(spec_);
  }

  [[nodiscard]] std::unique_ptr<Objective<blockWidth>> block() const override {
    return std::make_unique<QuadraticObjective<blockWidth>>(spec_);
  }

private:
  QuadraticSpec spec_;
};

} // namespace

std::shared_ptr<const Problem> makeProblem(QuadraticSpec spec) {
  return std::make_shared<QuadraticProblem>(std::move(spec));
}

} // namespace descent
