#pragma once

#include "base/lanes.hpp"

#include <memory>

namespace descent {

/// The eigenvalues and eigenvectors of a symmetric matrix, with its storage kept between uses.
class Spectrum {
public:
  explicit Spectrum(std::size_t size);
  Spectrum(const Spectrum&) = delete;
  Spectrum& operator=(const Spectrum&) = delete;
  ~Spectrum();

  template <int W> void load(const Points<W>& entries, int lane) {
    for (Eigen::Index i = 0; i < matrix.size(); ++i) {
      matrix(i) = entries[i][lane];
    }
    scale.setOnes();
  }

  /// Sets `scale` to give the matrix a unit diagonal, leaving zero diagonals alone.
  void scaleToUnitDiagonal();

  /// Decomposes matrix(i, j)/(scale(i)·scale(j)). False if that is not finite.
  bool decompose();

  [[nodiscard]] double largestSize() const { return values.cwiseAbs().maxCoeff(); }
  [[nodiscard]] bool isSingular() const;

  /// Sets `components` to `vector`, scaled, in the basis of eigenvectors.
  template <int W> void project(const Points<W>& vector, int lane) {
    for (Eigen::Index i = 0; i < components.size(); ++i) {
      work_[i] = vector[i][lane] / scale[i];
    }
    rotate(true);
  }

  /// Writes −A⁻¹v for the projected v, where A has these eigenvectors and `values` + `shift`.
  template <int W> void solveNegated(Points<W>& result, int lane, double shift = 0) {
    work_ = components.array() / (values.array() + shift);
    rotate(false);
    for (Eigen::Index i = 0; i < components.size(); ++i) {
      result[i][lane] = -solution_[i] / scale[i];
    }
  }

  /// The matrix that `solveNegated` divides by.
  [[nodiscard]] Eigen::MatrixXd rebuild(double shift) const;
  [[nodiscard]] const Eigen::MatrixXd& vectors() const;

  Eigen::MatrixXd matrix;
  Eigen::VectorXd scale;
  Eigen::VectorXd values; ///< In rising order. A caller may change them before solving.
  Eigen::VectorXd components;

private:
  void rotate(bool intoEigenbasis);

  struct Solver;
  std::unique_ptr<Solver> solver_;
  Eigen::VectorXd work_;
  Eigen::VectorXd solution_;
};

} // namespace descent
