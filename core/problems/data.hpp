#pragma once

#include "problems/kinds.hpp"
#include "problems/problem.hpp"

namespace descent {

/// What the problems that are losses on rows of data share.

inline const Columns& columnsFor(const DataSpec& spec, const Rows& rows) {
  return rows.validation ? spec.validation : spec.training;
}

inline std::size_t countOf(const Columns& columns, const Rows& rows) {
  return rows.indices != nullptr ? rows.count : columns[0].size();
}

inline void countRows(Problem& problem, const DataSpec& spec) {
  problem.rowCount = spec.training[0].size();
  problem.validationRowCount = spec.validation.empty() ? 0 : spec.validation[0].size();
  problem.sumsRows = spec.sumsRows;
}

/// For `Problem::thinned`.
template <class Spec> std::shared_ptr<const Problem> thinnedProblem(Spec spec, std::size_t count) {
  const std::size_t rows = spec.training[0].size();
  for (std::vector<double>& column : spec.training) {
    for (std::size_t row = 0; row < count; ++row) {
      column[row] = column[static_cast<std::uint64_t>(row) * rows / count];
    }
    column.resize(count);
  }
  spec.validation.clear();
  spec.rowWeight = spec.sumsRows ? static_cast<double>(rows) / static_cast<double>(count) : 1;
  return makeProblem(std::move(spec));
}

} // namespace descent
