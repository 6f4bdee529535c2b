#include "explain/local.hpp"
#include "explain/queries.hpp"
#include "landscape/curve.hpp"
#include "scene/race.hpp"
#include "scene/rule.hpp"
#include "scene/run_json.hpp"

#include <numbers>

namespace descent::queries {
namespace {

int readStep(const Field& request, const Run& run) {
  return static_cast<int>(request["step"].integer({.low = 0, .high = static_cast<double>(run.pointCount()) - 1}));
}

bool applies(const RuleLine& line, const Json& settings, const Trace& trace) {
  const std::size_t equals = line.when.find('=');
  if (equals == std::string_view::npos) {
    return line.when.empty() || trace.find(Role::Branch, line.when) != nullptr;
  }
  const Json& value = settings[line.when.substr(0, equals)];
  return (value.is_string() ? value.get<std::string>() : value.dump()) == line.when.substr(equals + 1);
}

/// A line of the rule in symbols, then with the values that its names had at that moment.
Json workedLine(const RuleLine& line, Trace& trace, Names& assigned) {
  const Assignment assignment(line.text);
  Json worked;
  worked["text"] = line.text;
  worked["caption"] = line.caption;
  worked["target"] = nameToMathml(assignment.target);
  worked["symbols"] = assignment.print();
  worked["inputs"] = Json::object();
  const Terms numbers = assignment.print([&](const Syntax& part) -> std::optional<std::string> {
    const Note* old = contains(assigned, part.text) ? nullptr : trace.find(Role::Before, part.text);
    const Note* note = old != nullptr ? old : trace.find(Role::After, part.text);
    if (note == nullptr) {
      return {};
    }
    worked["inputs"][part.text] = note->values;
    return numbersToMathml(note->values, note->columns);
  });
  worked["numbers"] = numbers;
  // A typed rule's result becomes the name's value from this line on.
  if (const auto own = std::ranges::find(trace.notes, Role::Line, &Note::role); own != trace.notes.end()) {
    own->role = Role::Branch;
    trace.notes.push_back({Role::After, assigned.emplace_back(assignment.target), Vector(own->values)});
  }
  const Note& result = *trace.find(Role::After, assignment.target);
  worked["result"] = numbersToMathml(result.values, result.columns);
  worked["values"] = result.values;
  assigned.push_back(assignment.target);
  return worked;
}

Json workedLines(const RunSpec& spec, Trace trace) {
  const Json settings = toJson(spec);
  Json lines = Json::array();
  Names assigned;
  assigned.reserve(2 * spec.method->rule.size() + 1); // Notes refer to these.
  for (const RuleLine& line : spec.method->rule) {
    if (applies(line, settings, trace)) {
      lines.push_back(workedLine(line, trace, assigned));
    }
    const Note* followed = line.text.starts_with("s =") ? trace.find(Role::Direction) : nullptr;
    if (followed != nullptr && contains(assigned, "s") && followed->values != trace.find(Role::After, "s")->values) {
      trace.notes.push_back({Role::After, "s", followed->values});
      lines.push_back(workedLine({"s = -g", "that direction is no good, so go straight downhill"}, trace, assigned));
    }
  }
  return lines;
}

Vector inverseOf(const Vector& matrix) {
  const Axes axes(matrix);
  Vector inverse(matrix.size());
  for (std::size_t k = 0, n = axes.values.size(); k < n; ++k) {
    for (std::size_t entry = 0; entry < inverse.size(); ++entry) {
      inverse[entry] += axes.vectors[k][entry / n] * axes.vectors[k][entry % n] / axes.values[k];
    }
  }
  return inverse;
}

/// The step's model as a quadratic problem, with the levels that lead from θ to its flat point.
Json modelOf(const Replay& replay) {
  const Note* direct = replay.trace.find(Role::Model);
  const Note* inverse = replay.trace.find(Role::InverseModel);
  constexpr std::size_t mostVariables = 60;
  if ((direct == nullptr && inverse == nullptr) || replay.before("theta").size() > mostVariables) {
    return nullptr;
  }
  const Vector matrix = direct != nullptr ? direct->values : inverseOf(inverse->values);
  const Vector& theta = replay.before("theta");
  const Vector& g = replay.before("gradient");
  const double loss = replay.before("loss")[0];
  Json model;
  Vector pull;
  for (std::size_t i = 0, n = theta.size(); i < n; ++i) {
    Vector row(n);
    std::ranges::generate(row, [&, j = std::size_t{0}]() mutable {
      const std::size_t column = j++;
      return matrix[std::min(i, column) * n + std::max(i, column)];
    });
    pull.push_back(inner(row, theta));
    model["problem"]["Q"].push_back(row);
  }
  const double constant = inner(g, theta) - loss - inner(pull, theta) / 2;
  const double fall = -inner(g, replay.direction()) / 2;
  model["problem"]["kind"] = "quadratic";
  model["problem"]["b"] = moved(pull, -1, g);
  model["problem"]["c"] = constant;
  model["levels"] = {loss, loss - fall * 5 / 9, loss - fall * 8 / 9};
  model["aim"] = moved(theta, 1, replay.direction());
  return std::isfinite(constant) && std::isfinite(fall) ? model : nullptr;
}

/// The gradients that other batches of this size would have given, on the scale of this one's.
Json fanOf(const Run& run, const BatchSpec& batch, const Replay& replay) {
  const int fanSize = affordable(workOfEvaluation(run.problem(), run.spec()), 10, 1, 32);
  const std::uint64_t seed = 0;
  BatchSpec spec = batch;
  spec.size = replay.batch.size();
  spec.dropsRemainder = true;
  spec.order = batch.order == BatchSpec::Order::Sequential ? BatchSpec::Order::Shuffle : batch.order;
  Batches batches(spec, run.problem().rowCount, {&seed, 1});
  const auto objective = run.problem().objective<1>();
  const Points<1> theta = spread<1>(replay.before("theta"));
  Points<1> gradient = theta;
  Lanes<1> unused;
  Json fan;
  for (int draw = 0; draw < fanSize; ++draw) {
    batches.deal();
    objective->gradient(theta, batches.rows(), unused, gradient);
    fan["draws"].push_back(laneOf<1>(gradient, 0));
  }
  const double share = run.problem().sumsRows ? replay.rows.weight * static_cast<double>(spec.size) /
                                                    static_cast<double>(run.problem().rowCount)
                                              : 1;
  objective->gradient(theta, {.weight = share}, unused, gradient);
  fan["mean"] = laneOf<1>(gradient, 0);
  return fan;
}

void addDescentTest(Json& json, const Vector& direction, const Vector& gradient) {
  const double slope = inner(direction, gradient);
  json["direction"] = direction;
  json["gradient"] = gradient;
  json["slope"] = slope;
  json["angle"] =
      std::acos(std::clamp(-slope / lengthOf(direction) / lengthOf(gradient), -1.0, 1.0)) * 180 / std::numbers::pi;
}

Json acceptableIntervals(const Run& run, const Replay& replay, const Conditions& conditions, double reach) {
  const int samples = affordable(workOfEvaluation(run.problem(), run.spec()), 20, 2, 400);
  const Vector& theta = replay.before("theta");
  const Vector s = replay.direction();
  const Trial origin{0, replay.before("loss")[0], inner(replay.before("gradient"), s)};
  const auto alphaAt = [&](std::size_t index) { return reach * static_cast<double>(index + 1) / samples; };
  const auto place = [&](std::size_t index, auto& point, int lane) {
    for (std::size_t i = 0; i < theta.size(); ++i) {
      point[i][lane] = theta[i] + alphaAt(index) * s[i];
    }
  };
  Json intervals = Json::array();
  bool isInside = false;
  Sampler(run.problem(), theta, replay.rows)
      .sample(samples, true, place, [&](auto index, double value, auto& gradient, int lane) {
        const Trial trial{alphaAt(index), value, inner(laneOf<blockWidth>(gradient, lane), s)};
        const bool passes = conditions.decreasesEnough(origin, trial) && conditions.flattensEnough(origin, trial);
        if (passes && !isInside) {
          intervals.push_back({index == 0 ? 0 : trial.alpha, 0});
        }
        if (passes) {
          intervals.back()[1] = trial.alpha;
        }
        isInside = passes;
      });
  return intervals;
}

void addSearch(Json& json, const Run& run, const Replay& replay, double reach) {
  for (const Trial& trial : replay.trace.trials) {
    json["trials"].push_back({{"alpha", trial.alpha}, {"value", trial.value}});
  }
  const auto* search = std::get_if<SearchChoice>(&run.spec().lr);
  if (search != nullptr && search->kind->conditions != nullptr) {
    const Conditions conditions = search->kind->conditions(search->settings);
    json["armijoEnd"] =
        json["loss"].get<double>() + conditions.decrease.value_or(0) * reach * json["slope"].get<double>();
    json["acceptable"] = acceptableIntervals(run, replay, conditions, reach);
  }
}

} // namespace

Reply step(Race& race, const Field& request) {
  Run& run = race.run(request);
  const Replay replay(run, readStep(request, run));
  const Vector& theta = replay.before("theta");
  Json json;
  json["wasTaken"] = replay.wasTaken;
  json["from"] = theta;
  json["move"] = moved(replay.after("theta"), -1, theta);
  json["lr"] = replay.lr();
  json["lines"] = replay.runner.step().stuck[0] ? Json::array() : workedLines(run.spec(), replay.trace);
  addDescentTest(json, replay.direction(), evaluate(run.problem(), theta, false).gradient);
  constexpr std::size_t mostCorners = 12;
  json["parts"] = Json::array();
  for (const Note& note : replay.trace.notes) {
    if (note.role == Role::Part) {
      json["parts"].push_back({{"name", note.name}, {"move", note.values}});
    } else if (note.role == Role::Probe) {
      json["probe"]["name"] = note.name;
      json["probe"]["move"] = moved(note.values, -1, theta);
    } else if (note.role == Role::ProbeGradient) {
      json["probe"]["gradient"] = note.values;
    } else if (note.role == Role::Outline || note.role == Role::Trial) {
      Json& added = json[note.role == Role::Outline ? "outlines" : "tried"].emplace_back();
      added["name"] = note.name;
      for (std::size_t first = 0; first < std::min(note.values.size(), mostCorners * theta.size());
           first += theta.size()) {
        added["moves"].push_back(moved(std::span(note.values).subspan(first, theta.size()), -1, theta));
      }
    } else if (note.role == Role::Rates) {
      json["rates"] = note.values;
    }
  }
  if (Json model = modelOf(replay); !model.is_null()) {
    json["model"] = std::move(model);
  }
  if (const auto& batch = run.spec().batch; batch && !replay.batch.empty()) {
    json["batch"] = fanOf(run, *batch, replay);
    json["batch"]["rows"] = replay.batch;
    json["batch"]["gradient"] = replay.before("gradient");
  }
  return json;
}

Reply line(Race& race, const Field& request) {
  Run& run = race.run(request);
  const Replay replay(run, readStep(request, run));
  const Vector& theta = replay.before("theta");
  // A run's step sees only its batch, but a chosen direction is tried on the whole landscape.
  const bool isChosen = request["angle"].exists();
  const Evaluation here = isChosen ? descent::evaluate(run.problem(), theta, false)
                                   : Evaluation{replay.before("loss")[0], replay.before("gradient"), {}};
  Vector s = replay.direction();
  double reach = 2.5 * (replay.lr() > 0 ? replay.lr() : 1);
  if (isChosen) {
    const double degrees = request["angle"].number();
    const double angle = degrees * std::numbers::pi / 180;
    s.assign(s.size(), 0);
    s[0] = std::copysign(1, std::cos(angle));
    if (s.size() > 1) {
      // Along an axis, the rounding of π would leave 6e-17 in place of 0.
      const auto exact = [&](double part) { return std::fmod(degrees, 90) == 0 ? std::round(part) + 0.0 : part; };
      s[0] = exact(std::cos(angle));
      s[1] = exact(std::sin(angle));
    }
    reach = request["reach"].number(positive);
  } else {
    // Early trials can be so far out that showing them would hide the choice.
    for (const Trial& trial : replay.trace.trials) {
      reach = trial.alpha < 9 * replay.lr() ? std::max(reach, 1.1 * trial.alpha) : reach;
    }
  }
  const int samples = affordable(run.problem().work(isChosen ? 0 : replay.rows.count), 20, 5, 301);
  Curve curve = sampleCurve(run.problem(), theta, s, 0, reach, samples, isChosen ? Rows{} : replay.rows);
  Reply reply;
  Json& json = reply.fields;
  addDescentTest(json, s, here.gradient);
  json["loss"] = here.value;
  json["reach"] = reach;
  json["tangentEnd"] = here.value + reach * inner(s, here.gradient);
  json["low"] = curve.low;
  json["high"] = curve.high;
  json["trials"] = json["acceptable"] = Json::array();
  if (!isChosen) {
    Lanes<1> value;
    run.problem().objective<1>()->value(spread<1>(replay.after("theta")), replay.rows, value);
    json["choice"] = {{"alpha", replay.lr()}, {"value", value[0]}};
    addSearch(json, run, replay, reach);
  }
  reply.add("points", std::move(curve.points));
  return reply;
}

Reply memory(Race& race, const Field& request) {
  Run& run = race.run(request);
  const int longest = affordable(workOfStep(run.problem(), run.spec()), 100, 1, 40);
  const int last = readStep(request, run);
  Runner<1> runner = run.rewindTo(std::max(0, last + 1 - longest));
  Vector inBuffer;
  Vector inStep;
  for (int index = runner.stepsTaken(); index <= last; ++index) {
    Trace trace;
    runner.advance(trace);
    const Note* note = trace.find(Role::Memory);
    if (note == nullptr) {
      break;
    }
    std::array<double, 5> numbers{};
    std::ranges::copy(note->values, numbers.begin());
    const auto [carry, gain, now, fresh, earlier] = numbers;
    inStep = scaled(now * carry + earlier, inBuffer);
    inStep.insert(inStep.begin(), now * gain + fresh);
    inBuffer = scaled(carry, inBuffer);
    inBuffer.insert(inBuffer.begin(), gain);
  }
  Reply reply;
  reply.fields["total"] = std::accumulate(inStep.begin(), inStep.end(), 0.0);
  reply.add("weights", std::move(inStep));
  return reply;
}

} // namespace descent::queries
