#pragma once

#include "problems/problem.hpp"

#include <functional>

namespace descent {

/// Many lanes of an objective that has no gain from taking them together, one after another.
class LaneByLane final : public Objective<blockWidth> {
public:
  explicit LaneByLane(const Problem& problem) : one_(problem.objective<1>()), theta_(zeros<1>(problem.dimension())) {}

  void value(const Points<blockWidth>& theta, const Rows& rows, Lanes<blockWidth>& value) override {
    Points<blockWidth> nothing;
    each(theta, rows, &value, nothing, [&](const Rows& own) { one_->value(theta_, own, value_); });
  }

  void gradient(const Points<blockWidth>& theta, const Rows& rows, Lanes<blockWidth>& value,
                Points<blockWidth>& gradient) override {
    each(theta, rows, &value, gradient, [&](const Rows& own) { one_->gradient(theta_, own, value_, results_); });
  }

  void curvature(Curvature kind, const Points<blockWidth>& theta, const Rows& rows,
                 Points<blockWidth>& matrix) override {
    each(theta, rows, nullptr, matrix, [&](const Rows& own) { one_->curvature(kind, theta_, own, results_); });
  }

private:
  void each(const Points<blockWidth>& theta, Rows rows, Lanes<blockWidth>* value, Points<blockWidth>& results,
            const std::function<void(const Rows&)>& evaluate) {
    reset<1>(results_, results.size());
    for (int lane = 0; lane < lanesInUse; ++lane, rows.indices += rows.laneStride) {
      for (std::size_t i = 0; i < theta.size(); ++i) {
        theta_[i][0] = theta[i][lane];
      }
      evaluate(rows);
      for (std::size_t i = 0; i < results.size(); ++i) {
        results[i][lane] = results_[i][0];
      }
      if (value != nullptr) {
        (*value)[lane] = value_[0];
      }
    }
  }

  std::unique_ptr<Objective<1>> one_;
  Points<1> theta_;
  Points<1> results_;
  Lanes<1> value_ = Lanes<1>::Zero();
};

/// A problem that is evaluated a point at a time.
class PointwiseProblem : public Problem {
public:
  using Problem::Problem;

  /// Adds to `gradient`, if given, which starts at 0.
  virtual double at(const double* theta, const Rows& rows, double* gradient) const = 0;

  /// Adds to `matrix`, which starts at 0. Problems that are only drawn have no use for it.
  virtual void addHessian(const double* /*theta*/, const Rows& /*rows*/, double* /*matrix*/) const {}

protected:
  [[nodiscard]] std::unique_ptr<Objective<1>> single() const override { return std::make_unique<One>(*this); }
  [[nodiscard]] std::unique_ptr<Objective<blockWidth>> block() const override {
    return std::make_unique<LaneByLane>(*this);
  }

private:
  static_assert(sizeof(Lanes<1>) == sizeof(double), "One lane's points are a plain array.");

  struct One final : Objective<1> {
    explicit One(const PointwiseProblem& owner) : problem(owner) {}

    void value(const Points<1>& theta, const Rows& rows, Lanes<1>& value) override {
      value[0] = problem.at(theta[0].data(), rows, nullptr);
    }

    void gradient(const Points<1>& theta, const Rows& rows, Lanes<1>& value, Points<1>& gradient) override {
      reset<1>(gradient, gradient.size());
      value[0] = problem.at(theta[0].data(), rows, gradient[0].data());
    }

    void curvature(Curvature /*kind*/, const Points<1>& theta, const Rows& rows, Points<1>& matrix) override {
      reset<1>(matrix, matrix.size());
      problem.addHessian(theta[0].data(), rows, matrix[0].data());
    }

    const PointwiseProblem& problem;
  };
};

} // namespace descent
