#pragma once

#include "base/error.hpp"
#include "base/parameter.hpp"

#include <nlohmann/json.hpp>
#include <span>

namespace descent {

using Json = nlohmann::ordered_json;
using Keys = std::vector<std::string_view>;

/// Parses JSON text, or says where it is broken.
Json parseJson(std::string_view text);

/// "a number above 0", "one of …": what would be right for a parameter.
std::string describeValid(const Parameter& parameter);

/// A place in JSON input, which may be empty. Each accessor refuses anything but what it is asked
/// for, with the path and what would be right.
class Field {
public:
  explicit Field(const Json& value, std::string path = "") : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] bool exists() const { return value_ != nullptr; }
  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  [[noreturn]] void refuse(const std::string& reason) const { throw InputError(path_, reason); }
  [[noreturn]] void expect(const std::string& wanted) const;

  Field operator[](std::string_view key) const;

  /// Refuses anything but an object whose keys are among `keys` and those of `parameters`.
  void allowOnly(Keys keys, std::span<const Parameter> parameters = {}) const;

  [[nodiscard]] std::vector<std::pair<std::string, Field>> entries(const std::string& wanted) const;
  [[nodiscard]] std::vector<Field> items(const std::string& wanted) const;
  [[nodiscard]] double number(Interval range = {}) const;
  [[nodiscard]] double integer(Interval range) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text(const std::string& wanted = "text") const;
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> choices) const;
  [[nodiscard]] std::vector<double> numbers(Interval range = {}, bool whole = false) const;
  [[nodiscard]] std::vector<double> numbersOfLength(std::size_t length, const std::string& why) const;

  /// This field as `parameter`, or its default.
  [[nodiscard]] Setting setting(const Parameter& parameter) const;

  /// This object's fields for each of `parameters`.
  [[nodiscard]] Settings settings(std::span<const Parameter> parameters) const;

private:
  Field(const Json* value, std::string path) : value_(value), path_(std::move(path)) {}

  const Json* value_;
  std::string path_;
};

Keys choicesOf(const Parameter& parameter);

Json toJson(const Parameter& parameter, const Setting& setting);

void writeSettings(Json& object, std::span<const Parameter> parameters, const Settings& settings);

} // namespace descent
