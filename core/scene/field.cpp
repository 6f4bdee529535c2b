#include "scene/field.hpp"

#include "base/text.hpp"

namespace descent {
namespace {

using Type = Parameter::Type;

std::string describeRange(Interval range, bool whole) {
  const std::string noun = whole ? "a whole number" : "a number";
  const std::string low = show(range.low, 16);
  const std::string high = show(range.high, 16);
  if (range.high == infinity) {
    return range.low == -infinity ? "a finite number" : noun + (range.excludesLow ? " above " : " of at least ") + low;
  }
  if (!range.excludesLow && !range.excludesHigh) {
    return noun + " from " + low + " to " + high;
  }
  return noun + (range.excludesLow ? " above " : " of at least ") + low +
         (range.excludesHigh ? " and below " : " and at most ") + high;
}

std::string describeChoices(std::span<const std::string_view> choices) {
  std::vector<std::string> quoted;
  std::ranges::transform(choices, std::back_inserter(quoted), inQuotes);
  return listed(quoted, "or");
}

bool fits(const Json& value, Interval range, bool whole) {
  const double number = value.is_number() ? value.get<double>() : NAN;
  return std::isfinite(number) && range.contains(number) && (!whole || number == std::floor(number));
}

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::generate(row, [length = 0U]() mutable { return length++; });
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced =
          diagonal + (std::tolower(static_cast<unsigned char>(letter)) == std::tolower(b[j]) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

std::string guessFrom(std::string_view typed, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view word) { return editDistance(typed.substr(0, 40), word); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  return nearest != known.end() && distance(*nearest) <= typed.size() / 3 ? " Did you mean " + inQuotes(*nearest) + "?"
                                                                          : "";
}

Json wholeOrReal(double number) {
  return number == std::floor(number) && std::abs(number) < 1e15 ? Json(static_cast<std::int64_t>(number))
                                                                 : Json(number);
}

} // namespace

Json parseJson(std::string_view text) {
  // Copying and printing JSON recurse, so depth is bounded here.
  const auto boundDepth = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    constexpr int deepest = 32;
    return depth <= deepest ? true
                            : throw InputError("", "The JSON is nested over " + std::to_string(deepest) + " deep.");
  };
  try {
    return Json::parse(text, boundDepth);
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw InputError("", "This is not valid JSON: " + message.substr(message.find("] ") + 2));
  }
}

Keys choicesOf(const Parameter& parameter) {
  return {parameter.choices.begin(), std::ranges::find(parameter.choices, std::string_view())};
}

std::string describeValid(const Parameter& parameter) {
  switch (parameter.type) {
  case Type::Flag: return "true or false";
  case Type::Choice: return describeChoices(choicesOf(parameter));
  case Type::Reals:
  case Type::Integers: return "a list, each item " + describeRange(parameter.range, parameter.type == Type::Integers);
  default: return describeRange(parameter.range, parameter.type == Type::Integer);
  }
}

void Field::expect(const std::string& wanted) const {
  if (!exists()) {
    refuse("This is missing. It must be " + wanted + ".");
  }
  constexpr std::size_t longestQuote = 60;
  const std::string found = value_->is_number() ? show(value_->get<double>(), 15) : value_->dump();
  const std::string kind = value_->is_array() ? "a list" : "a long " + std::string(value_->type_name());
  refuse((path_.empty() ? "The input must be " : "Must be ") + wanted + ", not " +
         (found.size() > longestQuote ? kind : found) + ".");
}

Field Field::operator[](std::string_view key) const {
  if (!exists() || !value_->is_object()) {
    expect("an object");
  }
  const auto found = value_->find(key);
  return {found == value_->end() ? nullptr : &*found, path_ + (path_.empty() ? "" : ".") + std::string(key)};
}

void Field::allowOnly(Keys keys, std::span<const Parameter> parameters) const {
  std::ranges::transform(parameters, std::back_inserter(keys), &Parameter::key);
  for (const auto& [key, field] : entries("an object")) {
    if (std::ranges::find(keys, key) == keys.end()) {
      field.refuse("This key is unknown." + guessFrom(key, keys) + " The keys here are " + listed(keys, "and") + ".");
    }
  }
}

std::vector<std::pair<std::string, Field>> Field::entries(const std::string& wanted) const {
  if (!exists() || !value_->is_object()) {
    expect(wanted);
  }
  std::vector<std::pair<std::string, Field>> found;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    found.emplace_back(key, Field(value, path_ + (path_.empty() ? "" : ".") + key));
  }
  return found;
}

std::vector<Field> Field::items(const std::string& wanted) const {
  if (!exists() || !value_->is_array()) {
    expect(wanted);
  }
  std::vector<Field> found;
  for (const Json& item : *value_) {
    found.emplace_back(item, path_ + "[" + std::to_string(found.size()) + "]");
  }
  return found;
}

double Field::number(Interval range) const {
  if (!exists() || !fits(*value_, range, false)) {
    expect(describeRange(range, false));
  }
  return value_->get<double>();
}

double Field::integer(Interval range) const {
  if (!exists() || !fits(*value_, range, true)) {
    expect(describeRange(range, true));
  }
  return value_->get<double>();
}

bool Field::flag() const {
  if (!exists() || !value_->is_boolean()) {
    expect("true or false");
  }
  return value_->get<bool>();
}

std::string Field::text(const std::string& wanted) const {
  if (!exists() || !value_->is_string()) {
    expect(wanted);
  }
  return value_->get<std::string>();
}

std::size_t Field::choice(std::span<const std::string_view> choices) const {
  const std::string typed = text(describeChoices(choices));
  const auto found = std::ranges::find(choices, typed);
  if (found == choices.end()) {
    refuse(inQuotes(typed) + " is unknown." + guessFrom(typed, choices) + " It must be " + describeChoices(choices) +
           ".");
  }
  return found - choices.begin();
}

std::vector<double> Field::numbers(Interval range, bool whole) const {
  if (!exists() || !value_->is_array()) {
    expect("a list of numbers");
  }
  std::vector<double> found;
  found.reserve(value_->size());
  for (const Json& item : *value_) {
    if (!fits(item, range, whole)) {
      Field(item, path_ + "[" + std::to_string(found.size()) + "]").expect(describeRange(range, whole));
    }
    found.push_back(item.get<double>());
  }
  return found;
}

std::vector<double> Field::numbersOfLength(std::size_t length, const std::string& why) const {
  std::vector<double> found = numbers();
  if (found.size() != length) {
    refuse("Must hold " + std::to_string(length) + (length == 1 ? " number, " : " numbers, ") + why + ", not " +
           std::to_string(found.size()) + ".");
  }
  return found;
}

Setting Field::setting(const Parameter& parameter) const {
  if (!exists() && parameter.fallback) {
    return {*parameter.fallback};
  }
  switch (parameter.type) {
  case Type::Real: return {number(parameter.range)};
  case Type::Integer: return {integer(parameter.range)};
  case Type::Flag: return {flag() ? 1.0 : 0.0};
  case Type::Choice: return {static_cast<double>(choice(choicesOf(parameter)))};
  default: return {0, numbers(parameter.range, parameter.type == Type::Integers)};
  }
}

Settings Field::settings(std::span<const Parameter> parameters) const {
  Settings found;
  for (const Parameter& parameter : parameters) {
    found.push_back((*this)[parameter.key].setting(parameter));
  }
  return found;
}

Json toJson(const Parameter& parameter, const Setting& setting) {
  switch (parameter.type) {
  case Type::Flag: return setting.number != 0;
  case Type::Choice: return parameter.choices[static_cast<std::size_t>(setting.number)];
  case Type::Reals:
  case Type::Integers: return setting.list;
  default: return wholeOrReal(setting.number);
  }
}

void writeSettings(Json& object, std::span<const Parameter> parameters, const Settings& settings) {
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    object[parameters[index].key] = toJson(parameters[index], settings[index]);
  }
}

} // namespace descent
