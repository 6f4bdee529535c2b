#include "formula/transcendental.hpp"

#include "base/each_lane.hpp"
#include "base/pair.hpp"
#include "formula/machine.hpp"

namespace descent {
namespace {

using Scratch = std::array<double, machineWidth>;

struct alignas(64) Powers {
  Scratch shifted;
  Scratch r;

  void set(std::size_t lane, Power power) {
    shifted[lane] = power.shifted;
    r[lane] = power.r;
  }
  /// Writes each power times `factor(lane)`, a pair at a time. The table's index is quicker to read from memory, as a
  /// byte, than out of a vector.
  template <class Factor> [[gnu::noinline]] void finish(int count, double* results, Factor factor) const {
    static_assert(std::endian::native == std::endian::little);
    const auto* bytes = reinterpret_cast<const volatile std::uint8_t*>(shifted.data());
    const auto entry = [&](std::size_t lane) { return exponent::powers[bytes[8 * lane] % exponent::parts]; };
    for (std::size_t first = 0; std::cmp_less(first, count); first += 8) {
#pragma GCC unroll 4
      for (std::size_t lane = first; lane != first + 8; lane += 2) {
        const auto whole = std::bit_cast<PairOfBits>(pairAt(&shifted[lane]));
        setPair(results + lane,
                Power::combine(PairOfBits{entry(lane), entry(lane + 1)}, whole, pairAt(&r[lane])) * factor(lane));
      }
    }
  }
};

struct alignas(64) Logarithms {
  Scratch k;
  Scratch f;
  Scratch s;
  Scratch series;

  [[gnu::noinline]] Logarithms(const double* x, int count) {
    eachLane(count, [&](std::size_t lane) {
      const Logarithm parts = Logarithm::of(x[lane]);
      k[lane] = parts.k;
      f[lane] = parts.f;
      s[lane] = parts.s;
    });
    eachLane(count, [&](std::size_t lane) { series[lane] = Logarithm::seriesOf(s[lane]); });
  }
  [[nodiscard]] double at(std::size_t lane, double small = 0) const {
    return Logarithm{k[lane], f[lane], s[lane]}.finish(series[lane], small);
  }
};

} // namespace

void findWaves(const double* angles, int count, double* sines, double* cosines) {
  alignas(64) Scratch turns;
  alignas(64) Scratch r;
  alignas(64) Scratch rest;
  std::int64_t large = 0;
  eachLane(count, [&](std::size_t lane) {
    large |= std::abs(angles[lane]) > held<largestPlainAngle> ? -1 : 0;
    const Wave wave = Wave::reduce(angles[lane]);
    turns[lane] = wave.turns;
    r[lane] = wave.r;
    rest[lane] = wave.rest;
  });
  if (large == 0) {
    eachLane(count, [&](std::size_t lane) {
      const Wave wave = Wave{0, r[lane], rest[lane]}.expand();
      r[lane] = wave.r;
      rest[lane] = wave.rest;
      sines[lane] = wave.odd;
      cosines[lane] = wave.even;
    });
    eachLane(count, [&](std::size_t lane) {
      const Wave wave{turns[lane], r[lane], rest[lane], sines[lane], cosines[lane]};
      sines[lane] = wave.finish(0);
      cosines[lane] = wave.finish(1);
    });
    return;
  }
  for (int lane = 0; lane < count; ++lane) {
    const double angle = angles[lane];
    sines[lane] = sine(angle);
    cosines[lane] = cosine(angle);
  }
}

void findExponentials(const double* x, int count, double* results) {
  Powers powers;
  eachLane(count, [&](std::size_t lane) {
    powers.set(lane, Power::of(x[lane]));
    results[lane] = Power::factorOf(x[lane]);
  });
  powers.finish(count, results, [results](std::size_t lane) { return pairAt(results + lane); });
}

void findDecays(const double* a, int count, double* results) {
  Powers powers;
  eachLane(count, [&](std::size_t lane) { powers.set(lane, Power::ofDecay(a[lane])); });
  powers.finish(count, results, [](std::size_t /*lane*/) { return held<Power::factorOfDecay>; });
}

void findLogarithms(const double* x, int count, double* results) {
  using Limits = std::numeric_limits<double>;
  const Logarithms logs(x, count);
  // Runs that have failed leave NaN in their lanes, so the others cannot wait on those.
  alignas(64) Scratch given;
  std::int64_t unusual = 0;
  eachLane(count, [&](std::size_t lane) {
    const double value = given[lane] = x[lane];
    unusual |= value < held<Limits::min()> ? -1 : 0;
    // Infinity and NaN are their own logarithms.
    results[lane] = value < held<Limits::infinity()> ? logs.at(lane) : value;
  });
  for (int lane = 0; unusual != 0 && lane < count; ++lane) {
    if (given[lane] < Limits::min()) {
      results[lane] = logarithm(given[lane]);
    }
  }
}

void findLogsOfSums(const double* a, const double* b, const double* c, int count, double* results) {
  alignas(64) Scratch sums;
  eachLane(count, [&](std::size_t lane) { sums[lane] = held<1.0> + c[lane]; });
  const Logarithms logs(sums.data(), count);
  eachLane(count, [&](std::size_t lane) {
    results[lane] = (a[lane] > b[lane] ? a[lane] : b[lane]) + logs.at(lane, droppedFromOnePlus(c[lane]));
  });
}

} // namespace descent
