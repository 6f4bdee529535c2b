#pragma once

#include "survey/survey.hpp"

namespace descent {

/// A number of a setup that can be varied.
struct Knob {
  enum class Place : unsigned char {
    StepSize, ///< A schedule is scaled to peak at it, and a line search is replaced.
    Setting,
    AddedMomentum, ///< Plain descent is momentum with β = 0.
    BatchSize,
    OfStepSize, ///< A field of the step size's schedule or search.
    OfBeta,
    Constant,
    Start,
  };

  [[nodiscard]] double get(const Setup& setup) const;
  void set(Setup& setup, double value) const;

  /// Whether lanes with different values cannot share a block.
  [[nodiscard]] bool isWhole() const { return parameter.type == Parameter::Type::Integer; }

  std::string key; ///< Its path in the scene, from the run where it is a run's.
  std::string label;
  Parameter parameter;
  Place place = Place::StepSize;
  std::size_t index = 0;
};

/// Every knob of a setup, the usual ones first.
std::vector<Knob> knobsOf(const Problem& problem, const Setup& setup, const Names& constantKeys);

/// A run's step size, or the most that its schedule reaches; 1 under a line search.
double stepSizeOf(const RunSpec& spec);
void setStepSize(RunSpec& spec, double value);

/// `count` short decimals from one end of a slider to the other, evenly spread on its scale. Whole numbers may
/// be fewer.
std::vector<double> spreadOver(const Slider& range, int count, bool isWhole);

} // namespace descent
