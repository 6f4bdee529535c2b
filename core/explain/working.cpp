#include "explain/account.hpp"
#include "scene/rule.hpp"
#include "scene/run_json.hpp"

namespace descent::queries {
namespace {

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

} // namespace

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

} // namespace descent::queries
