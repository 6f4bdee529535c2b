#include "problems/program.hpp"

#include "formula/derivative.hpp"

namespace descent {

Program::Program(std::size_t variableCount, std::size_t columnCount, std::vector<double> fixedInputs)
    : graph(static_cast<int>(variableCount)), constants(std::move(fixedInputs)), stages_(variableCount, Stage::First) {
  stages_.insert(stages_.end(), columnCount, Stage::Second);
  stages_.insert(stages_.end(), constants.size(), Stage::Fixed);
}

const Tape& Program::tape(Product product, bool sums) {
  auto& tape = tapes_[2 * std::to_underlying(product) + (sums ? 1 : 0)];
  if (tape) {
    return *tape;
  }
  std::vector<Term> outputs = results(product);
  std::vector<Stage> stages = stages_;
  for (Term& output : std::span(outputs).first(sums ? outputs.size() : 0)) {
    output = graph.input(static_cast<int>(stages.size())) + output;
    stages.push_back(Stage::Both);
  }
  return tape.emplace(outputs, stages);
}

std::vector<Term> Program::results(Product product) {
  if (product == Product::Value) {
    return {objective};
  }
  std::vector<Term> slopes = gradientOf(product == Product::GaussNewton ? prediction : objective);
  if (product == Product::ValueAndGradient) {
    slopes.insert(slopes.begin(), objective);
    return slopes;
  }
  std::vector<Term> triangle;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const std::vector<Term> row = product == Product::Hessian ? gradientOf(slopes[i]) : slopes;
    for (std::size_t j = 0; j <= i; ++j) {
      triangle.push_back(product == Product::Hessian ? row[j] : (lossCurvature * slopes[i]) * row[j]);
    }
  }
  return triangle;
}

} // namespace descent
