#pragma once

#include <cstddef>

/// Input past these is refused. docs/limits.md lists them for users.
namespace descent::limits {

inline constexpr std::size_t formulaLength = 100'000;
inline constexpr int formulaNesting = 200;
inline constexpr std::size_t graphNodes = 4'000'000;
inline constexpr std::size_t dimension = 1'000;
inline constexpr std::size_t rows = 5'000'000;
inline constexpr std::size_t madeUpRows = 100'000;
inline constexpr std::size_t ruleStatements = 200;
inline constexpr std::size_t runs = 100;
inline constexpr int steps = 10'000'000;
inline constexpr double recordedNumbers = 1e8;
inline constexpr int gridSide = 4'097;
inline constexpr std::size_t levels = 1'000;
inline constexpr std::size_t contourPoints = 10'000'000;
inline constexpr std::size_t surveyNumbers = 100'000'000;
inline constexpr std::size_t laneNumbers = 250'000;
inline constexpr std::size_t noisyRows = 200'000;
inline constexpr int seeds = 100'000;
inline constexpr std::size_t cloudPoints = 10'000'000;

} // namespace descent::limits
