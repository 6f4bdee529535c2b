#include "base/limits.hpp"
#include "explain/queries.hpp"
#include "scene/catalogue.hpp"
#include "scene/data_json.hpp"
#include "scene/expression_queries.hpp"
#include "scene/inquiry.hpp"
#include "scene/plane_queries.hpp"
#include "scene/problem_queries.hpp"
#include "scene/race.hpp"
#include "scene/race_queries.hpp"
#include "scene/suggestions.hpp"
#include "survey/survey.hpp"

#include <emscripten/bind.h>
#include <emscripten/emscripten.h>
#include <malloc.h>

namespace descent {
namespace {

using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(Answer); // NOLINT

/// A copy, since growing the heap detaches any view of it.
template <class Number> val copyOut(std::span<const Number> numbers) {
  return val(emscripten::typed_memory_view(numbers.size(), numbers.data())).template call<val>("slice");
}

val toJavaScript(const Reply& reply) {
  const val object = val::global("JSON").call<val>("parse", reply.fields.dump());
  for (const Reply::Array& array : reply.arrays) {
    val owner = object;
    const std::size_t dot = array.path.find('.');
    if (dot != std::string::npos) {
      const std::string group = array.path.substr(0, dot);
      if (owner[group].isUndefined()) {
        owner.set(group, val::object());
      }
      owner = owner[group];
    }
    owner.set(array.path.substr(dot + 1), array.whole ? copyOut(*array.whole) : copyOut(array.numbers()));
  }
  return object;
}

val refusal(const InputError& error) {
  Json json;
  json["message"] = error.what();
  json["path"] = error.path;
  json["reason"] = error.reason;
  if (error.range) {
    json["range"] = {error.range->from, error.range->to};
  }
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  val object = val::object();
  object.set("refusal", val::global("JSON").call<val>("parse", text));
  return object;
}

void copyIn(const val& from, std::vector<double>& numbers) {
  numbers.resize(from["length"].as<std::size_t>());
  val(emscripten::typed_memory_view(numbers.size(), numbers.data())).call<void>("set", from);
}

/// Puts back the `columns` that `encodeApart` took out. Each has its path, as JSON, and then its numbers.
void restore(Json& request, const val& columns) {
  std::vector<double> numbers;
  for (int index = 0; !columns[index].isUndefined(); index += 2) {
    Json* place = &request;
    std::string path;
    for (const Json& key : parseJson(columns[index].as<std::string>())) {
      place = &(*place)[key.get<std::string>()];
      path += (path.empty() ? "" : ".") + key.get<std::string>();
    }
    // Before it is copied, which could take all the memory that there is.
    if (columns[index + 1]["length"].as<double>() > limits::rows) {
      throw InputError(path, "A list can hold at most " + std::to_string(limits::rows) + " numbers.");
    }
    copyIn(columns[index + 1], numbers);
    *place = numbers;
  }
}

/// Faults cross the boundary as values: an exception thrown through it would leak the stack.
Answer answer(const std::string& request, const std::function<Reply(const Field&)>& work,
              const val* columns = nullptr) {
  try {
    Json json = parseJson(request);
    if (columns != nullptr) {
      restore(json, *columns);
    }
    return Answer(toJavaScript(work(Field(json))));
  } catch (const InputError& error) {
    return Answer(refusal(error));
  } catch (const std::bad_alloc&) {
    return Answer(refusal({"", "This needs more memory than there is. Use fewer steps, rows or variables."}));
  }
}

struct ProblemHandle {
  Answer open(const std::string& request, const val& columns) {
    return answer(
        request,
        [&](const Field& field) {
          stated = readProblem(field["problem"], static_cast<std::size_t>(field["dimension"].integer(nonNegative)));
          return queries::facts(stated, field);
        },
        &columns);
  }

  Answer derive(const std::string& request, const val& columns, const ProblemHandle& from) {
    return answer(
        request,
        [&](const Field& field) {
          stated = queries::derive(from.stated, field);
          return queries::facts(stated, field);
        },
        &columns);
  }

  template <auto Query> Answer ask(const std::string& request) {
    return answer(request, [&](const Field& field) { return Query(stated, field); });
  }

  template <auto Query> Answer askOfMany(const std::string& request, const val& columns) {
    return answer(request, [&](const Field& field) { return Query(stated, field); }, &columns);
  }

  StatedProblem stated;
};

struct RaceHandle {
  Answer open(const std::string& scene, const val& columns, const std::string& options, const ProblemHandle& known) {
    return answer(
        scene,
        [&](const Field& field) {
          const Json parsed = parseJson(options);
          race = std::make_unique<Race>(readScene(field, known.stated.problem ? &known.stated : nullptr),
                                        Field(parsed, "options"));
          return Reply(race->scene.complete);
        },
        &columns);
  }

  template <auto Query> Answer ask(const std::string& request) {
    return answer(request, [&](const Field& field) { return Query(*race, field); });
  }

  std::unique_ptr<Race> race;
};

struct SurveyHandle {
  Answer open(const std::string& request, const val& columns, const ProblemHandle& known) {
    return answer(
        request,
        [&](const Field& field) {
          const Json& subject = field["subject"].json();
          inquiry = std::make_unique<Inquiry>(field["kind"].text(), Field(subject), field["options"],
                                              known.stated.problem ? &known.stated : nullptr);
          return inquiry->plan;
        },
        &columns);
  }

  /// Works for so many `milliseconds` on a stretch of cells, which it begins if it is given a `count`.
  Answer work(const std::string& request) const {
    return answer(request, [&](const Field& field) {
      Survey& survey = *inquiry->survey;
      const auto cells = static_cast<double>(survey.cellCount);
      if (field["count"].exists()) {
        const double first = field["first"].integer({.low = 0, .high = cells});
        survey.begin(first, field["count"].integer({.low = 1, .high = cells - first}));
      }
      const double deadline = emscripten_get_now() + field["milliseconds"].number();
      bool goesOn = survey.advance();
      while (goesOn && emscripten_get_now() < deadline) {
        goesOn = survey.advance();
      }
      Reply reply;
      reply.fields["progress"] = survey.progress();
      if (!goesOn) {
        reply.lend("records", survey.records);
      }
      return reply;
    });
  }

  Answer accept(const std::string& request, const val& records) {
    return answer(request, [&](const Field& field) {
      Survey& survey = *inquiry->survey;
      copyIn(records, received);
      const std::size_t count = received.size() / survey.recordWidth;
      const auto first = static_cast<std::size_t>(field["first"].integer(
          {.low = 0, .high = static_cast<double>(survey.cellCount) - static_cast<double>(count)}));
      std::exchange(inquiry->prepare, [] {})();
      for (std::size_t cell = 0; cell < count; ++cell) {
        survey.accept(first + cell, &received[cell * survey.recordWidth]);
      }
      return Reply();
    });
  }

  Answer result(const std::string& request) const {
    return answer(request, [&](const Field&) { return inquiry->result(); });
  }

  Answer setup(const std::string& request) const {
    return answer(request, [&](const Field& field) { return Reply(inquiry->setup(field)); });
  }

  std::unique_ptr<Inquiry> inquiry;
  std::vector<double> received;
};

Reply advance(Race& race, const Field& request) {
  return Json{{"goesOn", race.advance(static_cast<int>(request["count"].integer(fromOne)))}};
}

Reply catalogue(const Field& /*request*/) { return describeCatalogue(); }

Reply formula(const Field& request) {
  Names columns;
  for (const Field& column : request["columns"].items("a list of names")) {
    columns.push_back(column.text());
  }
  return describeFormula(request["text"].text(), columns);
}

template <auto Query> Answer ask(const std::string& request) {
  return answer(request, [](const Field& field) { return Reply(Query(field)); });
}

Answer prepare(const std::string& request, const val& columns) { return answer(request, prepareData, &columns); }

} // namespace

EMSCRIPTEN_BINDINGS(descent) { // NOLINT
  emscripten::register_type<Answer>("object");

  emscripten::function("memoryInUse", +[] { return static_cast<double>(mallinfo().uordblks); });
  emscripten::function("catalogue", &ask<catalogue>);
  emscripten::function("formula", &ask<formula>);
  emscripten::function("assignment", &ask<queries::assignment>);
  emscripten::function("method", &ask<describeRule>);
  emscripten::function("prepare", &prepare);
  emscripten::function("rule", &ask<suggestRule>);

  emscripten::class_<ProblemHandle>("ProblemHandle")
      .constructor()
      .function("open", &ProblemHandle::open)
      .function("derive", &ProblemHandle::derive)
      .function("evaluate", &ProblemHandle::ask<queries::evaluate>)
      .function("sample", &ProblemHandle::askOfMany<queries::sample>)
      .function("contours", &ProblemHandle::ask<queries::contours>)
      .function("curve", &ProblemHandle::ask<queries::curve>)
      .function("expressions", &ProblemHandle::ask<queries::expressions>)
      .function("landmarks", &ProblemHandle::ask<queries::landmarks>)
      .function("relief", &ProblemHandle::askOfMany<queries::relief>)
      .function("curvature", &ProblemHandle::ask<queries::curvature>);

  emscripten::class_<SurveyHandle>("SurveyHandle")
      .constructor()
      .function("open", &SurveyHandle::open)
      .function("work", &SurveyHandle::work)
      .function("accept", &SurveyHandle::accept)
      .function("result", &SurveyHandle::result)
      .function("setup", &SurveyHandle::setup);

  emscripten::class_<RaceHandle>("RaceHandle")
      .constructor()
      .function("open", &RaceHandle::open)
      .function("advance", &RaceHandle::ask<advance>)
      .function("result", &RaceHandle::ask<queries::result>)
      .function("suggest", &RaceHandle::ask<queries::suggest>)
      .function("plane", &RaceHandle::ask<queries::plane>)
      .function("frame", &RaceHandle::ask<queries::frame>)
      .function("outcome", &RaceHandle::ask<queries::outcome>)
      .function("remedy", &RaceHandle::ask<queries::remedy>)
      .function("series", &RaceHandle::ask<queries::series>)
      .function("step", &RaceHandle::ask<queries::step>)
      .function("line", &RaceHandle::ask<queries::line>)
      .function("memory", &RaceHandle::ask<queries::memory>)
      .function("modes", &RaceHandle::ask<queries::modes>);
}

} // namespace descent
