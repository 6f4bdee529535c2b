#include "formula/exponential.hpp"
#include "formula/logarithm.hpp"
#include "formula/sine.hpp"
#include "formula/tanh.hpp"
#include "support.hpp"

#include <numbers>

namespace descent::test {
namespace {

InputError refusalOf(const std::string& text) {
  try {
    stated(formula(text));
  } catch (const InputError& error) {
    return error;
  }
  return {"", "It was not refused."};
}

std::string randomFormula(Random& random, int depth) {
  if (depth == 0) {
    return std::array{"x", "y", "z", "1.3", "0.4"}.at(random.below(5));
  }
  constexpr std::array forms{"(#+#)",
                             "(#-#)",
                             "(#*#)",
                             "(#/(2+#^2))",
                             "sin(#)",
                             "cos(#)",
                             "tanh(#)",
                             "atan(#)",
                             "exp(-#^2)",
                             "log(1+#^2)",
                             "sqrt(1+#^2)",
                             "sigmoid(#)",
                             "softplus(#)",
                             "(1/(1+exp(#)))",
                             "log(exp(#)+exp(#))",
                             "((2+sin(#))^cos(#))",
                             "sinh(sin(#))",
                             "cosh(cos(#))",
                             "asin(sin(#)/2)",
                             "acos(cos(#)/2)",
                             "tan(sin(#))",
                             "cbrt(2+sin(#))",
                             "((sin(#)-2)^(2/3))",
                             "((sin(#)-2)^(-1/5))",
                             "log2(2+sin(#))",
                             "log10(2+sin(#))",
                             "(exp(#)/(2+exp(#))^2)"};
  std::string text;
  for (const char character : std::string_view(forms.at(random.below(forms.size())))) {
    text += character == '#' ? "(" + randomFormula(random, depth - 1) + ")" : std::string(1, character);
  }
  return text;
}

} // namespace

TEST_CASE("a formula means the same however it is typed or pasted") {
  const auto spellings = std::to_array<std::array<const char*, 2>>({
      {"-x^2", "0-(x^2)"},
      {"2^x^y", "2^(x^y)"},
      {"2**-x*y", "(2^(0-x))*y"},
      {"1/2x^2", "0.5*x*x"},
      {"2pixy", "2*pi*x*y"},
      {"x y/2 x", "((x*y)/2)*x"},
      {"2e-x", "2*e-x"},
      {"2e-1x", "0.2*x"},
      {"sinx cosy", "sin(x)*cos(y)"},
      {"SIN(x)+ArcTan(y)", "sin(x)+atan(y)"},
      {"sin x^2", "sin(x^2)"},
      {"sin(x)^2", "sin(x)*sin(x)"},
      {"cos²(x)", "cos(x)^2"},
      {"√2x", "sqrt(2)*x"},
      {"√x^4", "x^2"},
      {"√(x+3)", "sqrt(x+3)"},
      {"x⁻¹·y³ ÷ 2 − π", "y^3/x/2-pi"},
      {"||x|-3|+|y||x|", "abs(abs(x)-3)+abs(y)*abs(x)"},
      {"[x+1]*{y}", "(x+1)*y"},
      {"z = x\u00A0+\u00A0y", "x+y"},
      {"f(x, y) := x y", "x*y"},
      {"np.power(x,2)+Math.PI*torch.exp(y)+math.e", "x^2+pi*exp(y)+e"},
      {R"($\frac12 x^{2} \cdot \sqrt{y^2} + \sin x + \sqrt[3]{y}$)", "x^2/2*abs(y)+sin(x)+cbrt(y)"},
      {R"(J(\theta_1,\theta_2) = \left(\theta_{1}-1\right)^2 + \theta_2)", "(x-1)^2+y"},
      {R"(\left|x\right| + \mathrm{e}^{y} + \log_{2} x)", "abs(x)+exp(y)+log2(x)"},
      {"x_1x₂ + x_{2}", "x*y+y"},
      {"θ1 θ₂", "x*y"},
      {"w1+2w2", "x+2*y"},
      {"σ(w+b)", "sigmoid(x+y)"},
      {"max(0,5)x", "5*x"},
      {"½𝑥² + 𝑦𝜋", "x^2/2+y*pi"},
  });
  for (const auto& [typed, plain] : spellings) {
    CAPTURE(typed);
    const Evaluation got = at(typed, {0.7, -1.3});
    const Evaluation expected = at(plain, {0.7, -1.3});
    CHECK_THAT(got.value, WithinRel(expected.value, 1e-14));
    CHECK_THAT(got.gradient[0], WithinRel(expected.gradient[0], 1e-14));
    CHECK_THAT(got.gradient[1], WithinRel(expected.gradient[1], 1e-14));
  }
}

TEST_CASE("a refusal names the cause and points at its characters") {
  struct Case {
    const char* text;
    const char* says;
    std::size_t from;
    std::size_t to;
  };
  for (const auto& [text, says, from, to] : std::to_array<Case>({
           {"x + (y", "never closed", 4, 5},
           {"(x + y]", "never closed", 0, 1},
           {"x + y)", "closes no bracket", 5, 6},
           {"x +", "missing after", 2, 3},
           {"x * / y", "missing before", 4, 5},
           {"θ₁² + foo(x)", "\"foo\"", 6, 9},
           {"sec(x)", "1/cos(x)", 0, 3},
           {"asinh(x)", "not a known function", 0, 5},
           {"cot x", "1/tan(x)", 0, 3},
           {"cos 2πx", "cos(2pi x)", 0, 7},
           {"1,000x", "1000 for thousands", 0, 5},
           {"log(x, 10)", "log10", 0, 10},
           {"log1p(x)", "not a known function", 0, 5},
           {"x + 0,5y", "decimal", 4, 7},
           {"sin(0,5)", "decimal", 4, 7},
           {"0{,}5x", "decimal", 0, 4},
           {"sin 2x", "sin(2x)", 0, 6},
           {"sin2x", "sin(2x)", 0, 5},
           {"sin^-1(x)", "asin(x)", 0, 6},
           {"sin^{-1} x", "asin(x)", 0, 8},
           {"x + q", "\"q\" is unknown", 4, 5},
           {"kx", "\"k\" is unknown", 0, 1},
           {"x[0]^2", "x1", 0, 4},
           {"x 2", "operator is missing", 0, 3},
           {"max(x)", "two or more", 0, 6},
           {"x^2 + y^2 = 1", "not an equation", 10, 11},
           {"😀+x", "no meaning", 0, 2},
           {"\\int x", "\\int", 0, 4},
           {"1e999x", "too large", 0, 5},
           {"x + sin", "needs an argument", 4, 7},
       })) {
    CAPTURE(text);
    const InputError error = refusalOf(text);
    CHECK_THAT(error.reason, ContainsSubstring(says));
    CHECK(error.path == "formula");
    CHECK(error.range.value_or(TextRange{}).from == from);
    CHECK(error.range.value_or(TextRange{}).to == to);
  }
}

TEST_CASE("formulas past the limits are refused, and long ones within them work") {
  CHECK_THAT(refusalOf(std::string(5000, '(') + "x").reason, ContainsSubstring("nested"));
  CHECK_THAT(refusalOf(std::string(5000, '-') + "x").reason, ContainsSubstring("nested"));
  CHECK_THAT(refusalOf(std::string(100'001, ' ')).reason, ContainsSubstring("longer"));
  std::string sum = "x";
  for (int term = 1; term < 5000; ++term) {
    sum += "+x";
  }
  CHECK(at(sum, {2}).gradient[0] == 5000);
}

TEST_CASE("derivatives agree with finite differences on random formulas") {
  Random random(11);
  for (int round = 0; round < 150; ++round) {
    const std::string text = randomFormula(random, 3);
    CAPTURE(text);
    const auto problem = stated(formula(text), 3).problem;
    const Vector point{uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
    const Evaluation exact = evaluate(*problem, point);
    for (std::size_t i = 0; i < 3; ++i) {
      const double h = 1e-5;
      Vector above = point;
      Vector below = point;
      above[i] += h;
      below[i] -= h;
      const Evaluation high = evaluate(*problem, above, false);
      const Evaluation low = evaluate(*problem, below, false);
      REQUIRE_THAT(exact.gradient[i], WithinAbs((high.value - low.value) / (2 * h), 1e-6));
      for (std::size_t j = 0; j < 3; ++j) {
        REQUIRE_THAT(exact.hessian[i * 3 + j], WithinAbs((high.gradient[j] - low.gradient[j]) / (2 * h), 1e-5));
      }
    }
  }
}

TEST_CASE("a constant may have a name that would otherwise be a variable's") {
  Json problem = formula("(y - x)^2");
  problem["constants"]["x"] = 3;
  CHECK(evaluate(*stated(problem).problem, Vector{100, 1}).gradient == Vector{0, -4});
}

TEST_CASE("kinks and odd roots follow the conventions") {
  CHECK(at("relu(x) + sign(x) + abs(x)", {0}).gradient == Vector{0});
  CHECK(at("sqrt(relu(x))", {-1}).gradient == Vector{0});
  CHECK(at("sqrt((x^2 + 3y^2)/2)", {0, 0}).hessian == Vector(4));
  CHECK(at("(x^2 + y^2)^1.5", {0, 0}).hessian == Vector(4));
  CHECK(at("max(x, y)", {1, 1}).gradient == Vector{0.5, 0.5});
  CHECK(at("min(x, y, z)", {2, 1, 1}).gradient == Vector{0, 0.5, 0.5});
  for (const double share : at("max(x, y, z)", {1, 1, 1}).gradient) {
    CHECK_THAT(share, WithinRel(1.0 / 3, 1e-15));
  }
  CHECK(at("x^(1/3)", {-8}).value == -2);
  CHECK_THAT(at("x^(2/3)", {-8}).value, WithinRel(4.0, 1e-15));
  CHECK(at("x^17", {-2}).value == -131072);
  for (const char* undefined : {"x^(1/2)", "x^0.3", "max(0, log(x))", "sign(sqrt(x))", "0 log(x)"}) {
    CHECK(std::isnan(at(undefined, {-8}).value));
    CHECK(std::isnan(at(undefined, {-8}).gradient[0]));
  }
}

TEST_CASE("the logistic function and its kin stay finite however they are written") {
  for (const char* text :
       {"1/(1+e^-x)", "exp(x)/(1+exp(x))", "3/(2+5exp(-2x))", "(1+exp(-x))^-1", "exp(-x)/(1+exp(-x))^2", "ln(e^x+1)",
        "log(exp(x)+2exp(y)+exp(-x))", "log2(1+exp(x))", "-log(1/(1+exp(-x)))", "log(1-1/(1+exp(-x)))",
        "x exp(x)/(exp(x)+exp(y))", "(e^x-e^-x)/(e^x+e^-x)", "log(sigmoid(x))", "tanh(x)"}) {
    for (const double x : {-800.0, 800.0}) {
      CAPTURE(text, x);
      const Evaluation far = at(text, {x, 790});
      CHECK(std::isfinite(far.value + far.gradient[0] + far.gradient[1] + far.hessian[0]));
    }
  }
  CHECK_THAT(at("log(exp(x)+exp(y))", {800, 800}).value, WithinRel(800 + std::numbers::ln2, 1e-15));
  CHECK_THAT(at("sigmoid(x)", {50}).gradient[0], WithinRel(std::exp(-50.0), 1e-14));
}

TEST_CASE("the logarithm is within one unit in the last place, from the least double to the greatest") {
  Random random(4);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double small = std::pow(10, uniform(random, -20, 0));
    for (const double x : {std::exp(uniform(random, -744, 709)), uniform(random, 0.3, 3), 1 + small}) {
      REQUIRE_THAT(logarithm(x), Catch::Matchers::WithinULP(std::log(x), 1));
    }
    for (const double c : {small, uniform(random, 0, 1)}) {
      REQUIRE_THAT(logOfOnePlus(c), Catch::Matchers::WithinULP(std::log1p(c), 1));
    }
  }
  CHECK(logarithm(1) == 0);
  CHECK(logarithm(std::numbers::e) == 1);
  CHECK(logarithm(0) == -infinity);
  CHECK(logarithm(infinity) == infinity);
  CHECK(std::isnan(logarithm(-1)));
  CHECK(std::isnan(logarithm(NAN)));
  CHECK(std::isnan(logOfOnePlus(NAN)));
}

TEST_CASE("the sine and cosine are within one unit in the last place, at any size and beside their zeros") {
  Random random(5);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double anywhere = uniform(random, -1, 1) * std::pow(10, uniform(random, -9, 9));
    for (const double x : {anywhere, random.below(600'000) * std::numbers::pi / 2}) {
      REQUIRE_THAT(sine(x), Catch::Matchers::WithinULP(std::sin(x), 1));
      REQUIRE_THAT(cosine(x), Catch::Matchers::WithinULP(std::cos(x), 1));
    }
  }
  CHECK(sine(0) == 0);
  CHECK(cosine(0) == 1);
  CHECK(sine(std::numbers::pi / 2) == 1);
  CHECK(std::isnan(sine(infinity)));
  CHECK(std::isnan(cosine(NAN)));
}

TEST_CASE("tanh is within two units in the last place, near 0 too") {
  Random random(7);
  for (int trial = 0; trial < 20'000; ++trial) {
    for (const double x : {uniform(random, -2, 2), uniform(random, -1, 1) * std::pow(10, uniform(random, -20, 3))}) {
      const auto exact = static_cast<double>(std::tanh(static_cast<long double>(x)));
      REQUIRE_THAT(hyperbolicTangent(x, decayOf(2 * x)), Catch::Matchers::WithinULP(exact, 2));
    }
  }
  CHECK(at("tanh(x)", {-1e308}).value == -1);
}

TEST_CASE("a sigmoid's decay has the bits of the exponential that it stands for") {
  Random random(6);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double x = uniform(random, -760, 760);
    REQUIRE(decayOf(x) == exponential(-std::abs(x)));
  }
  CHECK(decayOf(infinity) == 0);
  CHECK(std::isnan(decayOf(NAN)));
}

TEST_CASE("the exponential is within one unit in the last place, to both ends of its range") {
  Random random(5);
  for (int round = 0; round < 20'000; ++round) {
    const double x = round % 2 == 0 ? uniform(random, -746, 709.7) : uniform(random, -2, 2);
    REQUIRE_THAT(exponential(x), Catch::Matchers::WithinULP(std::exp(x), 1));
  }
  CHECK(exponential(0) == 1);
  CHECK(exponential(1) == std::numbers::e);
  CHECK(exponential(709.79) == infinity);
  CHECK(exponential(infinity) == infinity);
  CHECK(exponential(-infinity) == 0);
  CHECK(std::isnan(exponential(NAN)));
}

TEST_CASE("the page sorts a formula's names into variables and constants") {
  const auto sorted = [](const char* text) {
    const Json names = describeFormula(text, {});
    std::string brief = names["variables"].dump();
    for (const auto& [name, label] : names["constants"].items()) {
      brief += " " + name;
    }
    return brief;
  };
  CHECK(sorted("ax^2 + bx + c") == R"(["x"] a b c)");
  CHECK(sorted("y^2") == R"(["x","y"])");
  CHECK(sorted("(w - 1)^2 + b^2") == R"(["w","b"])");
  CHECK(sorted("x1^2 + b x3") == R"(["x1","x2","x3"] b)");
  CHECK(sorted("κx² + scale*y + ac + a + c") == R"(["x","y"] kappa scale a c)");
  CHECK(sorted("a^2 + b^2") == R"(["a","b"])");
  CHECK(sorted("θ₀^2 + k θ₁^2") == R"(["theta0","theta1"] k)");
  CHECK(sorted("u^2 + v^2") == R"(["u","v"])");
}

} // namespace descent::test
