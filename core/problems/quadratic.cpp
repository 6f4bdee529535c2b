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
    const int lanes = this->lanesInUse;
    for (std::size_t i = 0; i < size; ++i) {
      // The row's product with θ is built up where its entry of the gradient will be.
      Lanes<W>& product = gradient[i];
      const double* row = &spec_.q[i * size];
      eachLane<W>(lanes, [&, q = row[0]](int lane) { product[lane] = q * theta[0][lane]; });
      for (std::size_t j = 1; j < size; ++j) {
        eachLane<W>(lanes, [&, q = row[j]](int lane) { product[lane] += q * theta[j][lane]; });
      }
      const Lanes<W>& earlier = i == 0 ? zero_ : value;
      eachLane<W>(lanes, [&, b = spec_.b[i], c = i + 1 == size ? spec_.c : 0](int lane) {
        value[lane] = earlier[lane] + theta[i][lane] * (0.5 * product[lane] - b) - c;
        product[lane] -= b;
      });
    }
  }

  void curvature(Curvature /*kind*/, const Points<W>& /*theta*/, const Rows& /*rows*/, Points<W>& matrix) override {
    for (std::size_t entry = 0; entry < matrix.size(); ++entry) {
      matrix[entry].setConstant(spec_.q[entry]);
    }
  }

private:
  const QuadraticSpec& spec_;
  Points<W> unusedGradient_;
  Lanes<W> zero_ = Lanes<W>::Zero();
};

class QuadraticProblem final : public Problem {
public:
  explicit QuadraticProblem(QuadraticSpec spec)
      : Problem(familyOf({spec.b.size() <= 3 ? "x" : "x1"})->first(spec.b.size())), spec_(std::move(spec)) {
    isQuadratic = true;
    workInRow = static_cast<double>(spec_.q.size());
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
