#pragma once

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formula/parser.hpp"
#include "scene/field.hpp"

/// Reading the names that a problem declares and its formula uses.
namespace descent {

inline void checkDimension(const Field& field, std::size_t count) {
  if (count < 1 || count > limits::dimension) {
    field.refuse("A problem has 1 to " + std::to_string(limits::dimension) + " variables, not " +
                 std::to_string(count) + ".");
  }
}

/// Adds a name to those `declared` so far, and returns its canonical spelling.
inline std::string declare(const Field& field, const std::string& typed, Names& declared) {
  const auto name = canonicalName(typed);
  if (!name) {
    field.refuse(inQuotes(typed) + " cannot be a name in a formula. Use letters, then digits if you like.");
  }
  if (contains(declared, *name)) {
    field.refuse("The name " + inQuotes(typed) + " is used twice.");
  }
  return declared.emplace_back(*name);
}

inline Names readVariables(const Field& field, Names& declared) {
  const std::vector<Field> items = field.items("a list of names");
  checkDimension(field, items.size());
  Names names;
  for (const Field& item : items) {
    names.push_back(declare(item, item.text("a name"), declared));
  }
  return names;
}

inline Names freeNames(const Syntax& syntax, const Names& declared) {
  Names names;
  for (const Syntax* name : namesIn(syntax)) {
    if (!contains(declared, name->text) && !numberNamed(name->text)) {
      names.push_back(name->text);
    }
  }
  return names;
}

/// Runs `read`, placing any fault in a formula at `field`.
template <class Read> auto within(const Field& field, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw error.path.empty() ? error.at(field.path()) : error;
  }
}

} // namespace descent
