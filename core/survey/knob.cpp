#include "survey/knob.hpp"

#include "base/decimal.hpp"
#include "formula/mathml.hpp"

namespace descent {
namespace {

using Place = Knob::Place;
using Type = Parameter::Type;

/// The number that a knob stands for, where the setup holds it as it is.
template <class AnySetup> auto& numberIn(AnySetup& setup, const Knob& knob) {
  auto* schedule = std::get_if<Schedule>(&setup.spec.lr);
  switch (knob.place) {
  case Place::OfStepSize:
    return (schedule != nullptr ? schedule->settings : std::get<SearchChoice>(setup.spec.lr).settings)[knob.index]
        .number;
  case Place::OfBeta: return setup.spec.beta->settings[knob.index].number; // NOLINT(bugprone-unchecked-optional-access)
  case Place::Constant: return setup.constants[knob.index];
  case Place::Start: return setup.start[knob.index];
  default: return setup.spec.settings[knob.index].number;
  }
}

const Method& momentum() { return *std::ranges::find(methods(), "momentum", &Method::key); }

} // namespace

double stepSizeOf(const RunSpec& spec) {
  if (const auto* schedule = std::get_if<Schedule>(&spec.lr)) {
    const double ceiling = schedule->kind->ceiling(schedule->settings);
    return ceiling < infinity ? ceiling : schedule->settings[0].number;
  }
  const auto* constant = std::get_if<double>(&spec.lr);
  return constant != nullptr ? *constant : 1;
}

void setStepSize(RunSpec& spec, double value) {
  auto* schedule = std::get_if<Schedule>(&spec.lr);
  const double peak = stepSizeOf(spec);
  if (schedule == nullptr || peak == 0) {
    spec.lr = value;
    return;
  }
  const auto scale = [&](double& level) { level = value * (level / peak); };
  for (std::size_t index = 0; index < schedule->settings.size(); ++index) {
    if (schedule->kind->parameters[index].isLevel) {
      scale(schedule->settings[index].number);
      std::ranges::for_each(schedule->settings[index].list, scale);
    }
  }
}

double Knob::get(const Setup& setup) const {
  switch (place) {
  case Place::StepSize: return stepSizeOf(setup.spec);
  case Place::AddedMomentum: return 0;
  case Place::BatchSize:
    return setup.spec.batch ? std::min<double>(setup.spec.batch->size, parameter.slider.max) : parameter.slider.max;
  default: return parameter.schedulable && setup.spec.beta ? NAN : numberIn(setup, *this);
  }
}

void Knob::set(Setup& setup, double value) const {
  RunSpec& spec = setup.spec;
  switch (place) {
  case Place::StepSize: setStepSize(spec, value); break;
  case Place::AddedMomentum:
    spec.method = &momentum();
    spec.settings.resize(spec.method->parameters.size());
    spec.settings[0].number = value;
    break;
  case Place::BatchSize:
    (spec.batch ? *spec.batch : spec.batch.emplace()).size = static_cast<std::size_t>(value);
    break;
  default:
    numberIn(setup, *this) = value;
    if (parameter.schedulable) {
      spec.beta.reset();
    }
  }
}

std::vector<Knob> knobsOf(const Problem& problem, const Setup& setup, const Names& constantKeys) {
  const RunSpec& spec = setup.spec;
  const auto* search = std::get_if<SearchChoice>(&spec.lr);
  std::vector<Knob> knobs;
  const auto add = [&](std::string key, std::string label, const Parameter& parameter, Place place,
                       std::size_t index = 0) {
    knobs.push_back({std::move(key), std::move(label), parameter, place, index});
  };
  const auto addEach = [&](const std::string& owner, std::span<const Parameter> parameters, Place place) {
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      Parameter parameter = parameters[index];
      const std::string symbol = parameter.symbol.empty() ? "" : " " + nameToText(std::string(parameter.symbol));
      if (parameter.isLevel && place == Place::OfBeta) {
        parameter.range = zeroToBelowOne;
        parameter.slider = {0, 0.99};
      }
      // The step size itself stands for the levels of its schedule.
      const bool isCovered = parameter.isLevel && place == Place::OfStepSize;
      if ((parameter.type == Type::Real || parameter.type == Type::Integer) && !isCovered) {
        add(owner + std::string(parameter.key),
            (place == Place::OfBeta ? "β's " : "") + std::string(parameter.label) + symbol, parameter, place, index);
      }
    }
  };

  const bool takesStepSize = spec.method->stepSize != MethodInfo::StepSize::Own;
  if (takesStepSize) {
    add("lr", "step size η", {.range = positive, .slider = logSlider(1e-4, 1)}, Place::StepSize);
  }
  addEach("", spec.method->parameters, Place::Setting);
  if (spec.method->key == "gd" && search == nullptr) {
    add("beta", "momentum β", momentum().parameters[0], Place::AddedMomentum);
  }
  if (takesStepSize && problem.rowCount > 1) {
    const Parameter size{
        .type = Type::Integer, .range = fromOne, .slider = logSlider(1, static_cast<double>(problem.rowCount))};
    add("batch.size", "batch size B", size, Place::BatchSize);
  }
  if (const auto* schedule = std::get_if<Schedule>(&spec.lr)) {
    addEach("lr.", schedule->kind->parameters, Place::OfStepSize);
  } else if (search != nullptr) {
    addEach("lr.", search->kind->parameters, Place::OfStepSize);
  }
  if (spec.beta) {
    addEach("beta.", spec.beta->kind->parameters, Place::OfBeta);
  }
  for (std::size_t index = 0; index < constantKeys.size(); ++index) {
    add("constants." + constantKeys[index], "constant " + constantKeys[index], {}, Place::Constant, index);
  }
  for (std::size_t index = 0; index < problem.dimension(); ++index) {
    add("start." + problem.variables[index], "start " + nameToText(problem.variables[index]), {}, Place::Start, index);
  }
  return knobs;
}

std::vector<double> spreadOver(const Slider& range, int count, bool isWhole) {
  const auto valueAt = [&](double index) {
    const double share = index / (count - 1);
    switch (range.scale) {
    case Slider::Scale::Log: return std::exp(std::log(range.min) + share * (std::log(range.max) - std::log(range.min)));
    case Slider::Scale::NearOne: return 1 - (1 - range.min) * std::pow((1 - range.max) / (1 - range.min), share);
    default: return range.min + share * (range.max - range.min);
    }
  };
  std::vector<double> values{range.min};
  for (int index = 1; index + 1 < count; ++index) {
    const double value = tidy(valueAt(index), isWhole ? 1 : (valueAt(index + 0.125) - valueAt(index - 0.125)));
    if (value > values.back() && value < range.max) {
      values.push_back(value);
    }
  }
  values.push_back(range.max);
  return values;
}

} // namespace descent
