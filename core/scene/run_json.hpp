#pragma once

#include "run/spec.hpp"
#include "scene/field.hpp"

namespace descent {

class Problem;

inline constexpr Parameter stepSize{.key = "lr",
                                    .label = "step size",
                                    .symbol = "eta",
                                    .help = "How far each step goes; also called the learning rate.",
                                    .range = positive,
                                    .slider = logSlider(1e-5, 10),
                                    .schedulable = true};

std::span<const Parameter> batchParameters();

const Method& readMethod(const Field& field);

std::shared_ptr<const Method> readTypedRule(const Field& field);

/// Reads everything of a run but its `start` and `label`.
RunSpec readRun(const Field& field, const Problem& problem);

/// With every default written out.
Json toJson(const RunSpec& spec);
Json toJson(const Schedule& schedule);
Json toJson(const SearchChoice& search);

/// A line search's defaults for a method; a list of candidates is spread round `typical`.
SearchChoice defaultSearch(const SearchKind& kind, const Method& method, double typical = 1);

} // namespace descent
