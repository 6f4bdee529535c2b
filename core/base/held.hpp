#pragma once

namespace descent {

/// A constant that is read from memory. WebAssembly engines build a literal vector afresh in each turn of a loop,
/// on the units that the arithmetic needs, whereas a load costs them nothing.
template <auto Value> [[gnu::used]] inline auto held = Value; // NOLINT(modernize-use-std-numbers)

} // namespace descent
