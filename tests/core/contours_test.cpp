#include "landscape/contours.hpp"
#include "landscape/curve.hpp"
#include "landscape/levels.hpp"
#include "support.hpp"

namespace descent::test {
namespace {

using Line = std::vector<std::array<double, 2>>;

std::vector<Line> linesOf(const std::string& text, Window window, int side, const Vector& levels) {
  const auto problem = stated(formula(text)).problem;
  const Contours traced = traceContours({*problem, window, side, side, Vector(2)}, levels, 0.1);
  std::vector<Line> lines;
  for (std::size_t at = 0; const std::uint32_t end : traced.ends) {
    for (lines.emplace_back(); at < end; at += 2) {
      lines.back().push_back({traced.points[at], traced.points[at + 1]});
    }
  }
  return lines;
}

} // namespace

TEST_CASE("a bowl's contours are closed, each in one piece, with higher ground on the left") {
  const auto lines = linesOf("x^2 + y^2", {-2, 2, -2, 2}, 41, {0.25, 1, 3.1});
  REQUIRE(lines.size() == 3);
  for (const Line& line : lines) {
    CHECK(line.front() == line.back());
    CHECK(line[0][0] * line[1][1] - line[0][1] * line[1][0] < 0);
  }
}

TEST_CASE("a saddle cell is joined as the function is, on either side of the saddle's height") {
  // The saddle is off centre, so neither the corners nor the cell's middle give its height.
  for (const double level : {-0.002, 0.002}) {
    const auto lines = linesOf("(x - 0.3)(y - 0.6) + (x - 0.3)^3/3", {0, 1, 0, 1}, 2, {level});
    REQUIRE(lines.size() == 2);
    // The line from the top edge cuts off the high corner above the saddle, and the low one below it.
    for (const Line& line : lines) {
      if (line.front()[1] == 1 || line.back()[1] == 1) {
        CHECK((line.front()[1] == 1 ? line.back() : line.front())[0] == (level > 0 ? 1 : 0));
      }
    }
  }
}

TEST_CASE("a valley thinner than a cell stays unbroken") {
  for (const int side : {40, 64, 101}) {
    CAPTURE(side);
    CHECK(linesOf("(1-x)^2 + 100(y-x^2)^2", {-2, 3, -1, 5}, side, {0.01, 0.1, 1}).size() == 3);
    CHECK(linesOf("-(1-y)^2 - 100(x-y^2)^2", {-1, 5, -2, 3}, side, {-1, -0.1, -0.01}).size() == 3);
  }
}

TEST_CASE("no line follows a pole or a jump, or enters a hole") {
  for (const int side : {40, 41}) {
    for (const Line& line : linesOf("1/(x-y)", {-2, 2, -2, side == 40 ? 2.1 : 2}, side, {-4, -1, 0, 1, 4})) {
      CHECK(std::ranges::all_of(line, [](auto point) { return std::abs(point[0] - point[1]) > 0.2; }));
    }
    CHECK(linesOf("sign(x + y/3 - 0.01)", {-2, 2, -2, 2}, side, {0.5}).empty());
    CHECK(linesOf("1/(x^2+y^2)", {-2, 2, -2, 2}, side, {0.5, 4}).size() == 2);
    const auto branches = linesOf("log(x y)", {-2, 2, -2, 2}, side, {-1, 0});
    CHECK(branches.size() == 4);
    for (const Line& line : branches) {
      CHECK(std::ranges::all_of(line, [](auto point) { return point[0] * point[1] > 0.3; }));
    }
  }
  CHECK(linesOf("sqrt(-1 - x^2)", {-2, 2, -2, 2}, 9, {0, 1}).empty());
}

TEST_CASE("levels are spaced as asked") {
  const auto problem = stated(formula("3 + x^2 + 10y^2")).problem;
  const Vector values = Surface(*problem, {-2, 2, -2, 2}, 65, 65, Vector(2)).values;
  const Vector even = chooseLevels(values, Spacing::Even, 10).values;
  CHECK(even == Vector{5, 10, 15, 20, 25, 30, 35, 40, 45});
  const Vector log = chooseLevels(values, Spacing::Log, 12).values;
  REQUIRE(log.size() >= 9);
  for (std::size_t index = 2; index < log.size(); ++index) {
    CHECK_THAT((log[index] - 3) / (log[index - 1] - 3), WithinRel((log[1] - 3) / (log[0] - 3), 1e-9));
  }
  const Vector quantiles = chooseLevels(values, Spacing::Quantile, 4).values;
  for (std::size_t index = 0; index < quantiles.size(); ++index) {
    const auto below = std::ranges::count_if(values, [&](double value) { return value < quantiles[index]; });
    CHECK_THAT(static_cast<double>(below) / 65 / 65, WithinAbs((static_cast<double>(index) + 0.5) / 4, 0.03));
  }
  for (const Vector& featureless : {Vector(9, 7), Vector(9, NAN), Vector{1e308, -1e308}}) {
    CHECK(chooseLevels(featureless, Spacing::Auto, 10).values.empty());
  }
}

TEST_CASE("a curve breaks at a pole but not on a steep slope") {
  const auto breaks = [](const char* text) {
    const Curve curve = sampleCurve(*stated(formula(text), 1).problem, Vector{0}, Vector{1}, -1, 1.3, 100);
    return std::ranges::count_if(curve.points, [](double value) { return std::isnan(value); });
  };
  CHECK(breaks("1/x") == 1);
  CHECK(breaks("tanh(500x)") == 0);
}

} // namespace descent::test
