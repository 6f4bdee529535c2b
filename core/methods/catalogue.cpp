// The build writes this header, with an include for each file in rules/.
#include "method_headers.hpp"

namespace descent {
namespace {

template <class Rule> constexpr Method entry() {
  return {Rule::info, &Rule::template update<1>, &Rule::template update<blockWidth>};
}

constexpr std::array catalogue{
    entry<rules::GradientDescent>(),
    entry<rules::Momentum>(),
    entry<rules::Nesterov>(),
    entry<rules::AdaGrad>(),
    entry<rules::RmsProp>(),
    entry<rules::Adadelta>(),
    entry<rules::Adam>(),
    entry<rules::AdamW>(),
    entry<rules::AmsGrad>(),
    entry<rules::Adamax>(),
    entry<rules::RAdam>(),
    entry<rules::NAdam>(),
    entry<rules::Lion>(),
    entry<rules::Newton>(),
    entry<rules::Bfgs>(),
    entry<rules::LBfgs>(),
    entry<rules::ConjugateGradient>(),
    entry<rules::LevenbergMarquardt>(),
    entry<rules::NelderMead>(),
    entry<rules::Custom>(),
};

} // namespace

std::span<const Method> methods() { return catalogue; }

} // namespace descent
