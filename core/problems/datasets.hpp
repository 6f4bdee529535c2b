#pragma once

#include "base/random.hpp"
#include "problems/kinds.hpp"

namespace descent {

enum class Dataset : unsigned char { Moons, Circles, Xor, Spiral, Wave };

inline constexpr auto datasetNames = std::to_array<std::string_view>({"moons", "circles", "xor", "spiral", "wave"});

/// Made-up rows, to three decimal places: x1, x2 and a class; or for the wave, x and y.
Columns makeRows(Dataset dataset, std::size_t count, double noise, Random& random);

/// Moves a seeded `share` of the rows out of `training`, and returns them. Both keep their order.
Columns holdOut(Columns& training, double share, Random random);

struct Scale {
  double mean = 0;
  double deviation = 1;
};

/// Gives a column mean 0 and, unless it is constant, standard deviation 1. `other` is changed in the same way.
Scale standardise(std::vector<double>& column, std::vector<double>& other);

} // namespace descent
