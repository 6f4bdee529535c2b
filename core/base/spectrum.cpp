#include "base/spectrum.hpp"

#include <Eigen/Eigenvalues>

namespace descent {

struct Spectrum::Solver {
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> eigen;
  Eigen::MatrixXd scaled;
};

Spectrum::Spectrum(std::size_t size)
    : matrix(size, size), scale(size), values(size), components(size), solver_(std::make_unique<Solver>()), work_(size),
      solution_(size) {}

Spectrum::~Spectrum() = default;

void Spectrum::scaleToUnitDiagonal() {
  for (Eigen::Index i = 0; i < scale.size(); ++i) {
    scale[i] = matrix(i, i) == 0 ? 1 : std::sqrt(std::abs(matrix(i, i)));
  }
}

bool Spectrum::decompose() {
  Eigen::MatrixXd& scaled = solver_->scaled;
  scaled = matrix;
  for (Eigen::Index j = 0; j < scale.size(); ++j) {
    scaled.col(j) = scaled.col(j).cwiseQuotient(scale) / scale[j];
  }
  if (!scaled.allFinite()) {
    return false;
  }
  values = solver_->eigen.compute(scaled).eigenvalues();
  return solver_->eigen.info() == Eigen::Success;
}

bool Spectrum::isSingular() const {
  const double rounding = 4 * static_cast<double>(values.size()) * std::numeric_limits<double>::epsilon();
  return values.cwiseAbs().minCoeff() <= rounding * largestSize();
}

const Eigen::MatrixXd& Spectrum::vectors() const { return solver_->eigen.eigenvectors(); }

Eigen::MatrixXd Spectrum::rebuild(double shift) const {
  const Eigen::MatrixXd basis = scale.asDiagonal() * vectors();
  const Eigen::MatrixXd stretched = basis * (values.array() + shift).matrix().asDiagonal();
  const Eigen::MatrixXd product = stretched.lazyProduct(basis.transpose());
  // Entries that are 0 come back as rounding error, which would only puzzle a reader.
  return (product.array().abs() < 1e-14 * product.cwiseAbs().maxCoeff()).select(0.0, product);
}

void Spectrum::rotate(bool intoEigenbasis) {
  if (intoEigenbasis) {
    components.noalias() = vectors().transpose().lazyProduct(work_);
  } else {
    solution_.noalias() = vectors().lazyProduct(work_);
  }
}

} // namespace descent
