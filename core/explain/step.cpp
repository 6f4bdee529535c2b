#include "explain/account.hpp"
#include "explain/queries.hpp"
#include "scene/race.hpp"

namespace descent::queries {
namespace {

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

} // namespace descent::queries
