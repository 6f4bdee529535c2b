#pragma once

#include "problems/kinds.hpp"
#include "scene/problem_json.hpp"
#include "scene/reply.hpp"

/// The problems that are losses on rows of data.
namespace descent {

StatedProblem readFit(const Field& field);
StatedProblem readNetwork(const Field& field);

/// Holds out a share of some `data`, and standardises the columns that are named.
Reply prepareData(const Field& request);

} // namespace descent
