// Turns a stretch of a tape into a WebAssembly module of one loop, which works in this module's memory.
#include "formula/kernel.hpp"

#include <algorithm>
#include <array>
#include <emscripten/em_js.h>
#include <initializer_list>
#include <string>
#include <utility>

// clang-format off
EM_JS_DEPS(kernels, "$wasmTable"); // NOLINT
EM_JS(descent::Kernel, install, (const char* bytes, std::size_t length), { // NOLINT
  try {
    const module = new WebAssembly.Module(HEAPU8.slice(bytes, bytes + length));
    const { f } = new WebAssembly.Instance(module, { e: { m: wasmMemory } }).exports;
    // WebKit cannot call a function that was given to grow().
    const place = wasmTable.grow(1);
    wasmTable.set(place, f);
    return place;
  } catch {
    return 0;
  }
});
// clang-format on

namespace descent {
namespace {

using Bytes = std::string;

// The binary format's codes, by their names in the text format.
enum Code : unsigned char {
  Loop = 0x03,
  End = 0x0B,
  BrIf = 0x0D,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
  I32Load = 0x28,
  Void = 0x40,
  I32Const = 0x41,
  I32LtU = 0x49,
  I32Add = 0x6A,
  I32Shl = 0x74,
  V128 = 0x7B,
  I32 = 0x7F,
  Vector = 0xFD
};
enum VectorCode : unsigned char {
  Load = 0x00,
  Load64Splat = 0x0A,
  Store = 0x0B,
  Eq = 0x47,
  Ne = 0x48,
  Lt = 0x49,
  Ge = 0x4C,
  Or = 0x50,
  Bitselect = 0x52,
  Abs = 0xEC,
  Neg = 0xED,
  Sqrt = 0xEF,
  Add = 0xF0,
  Sub = 0xF1,
  Mul = 0xF2,
  Div = 0xF3
};

/// Each as an unsigned LEB128.
Bytes numbers(std::initializer_list<std::size_t> values) {
  Bytes bytes;
  for (std::size_t value : values) {
    for (; value >= 0x80; value >>= 7U) {
      bytes += static_cast<char>(value | 0x80U);
    }
    bytes += static_cast<char>(value);
  }
  return bytes;
}

Bytes vector(VectorCode code) { return static_cast<char>(Vector) + numbers({code}); }
Bytes sized(const Bytes& content) { return numbers({content.size()}) + content; }

/// A kernel's first locals, of which two are its parameters. After them, each register has a value and an address.
enum Local : unsigned char { Places, Limit, Offset, FirstConstant, FirstValue = FirstConstant + 16 };

/// The numbers that `arithmetic` itself names, each with a local. A kernel loads those that it uses.
struct Constants {
  std::size_t localOf(double value) {
    const auto place = std::ranges::find(values.begin(), values.begin() + count, value) - values.begin();
    values.at(place) = value;
    count = std::max(count, place + 1);
    isUsed[place] = true;
    return FirstConstant + place;
  }

  Bytes takeLoads() {
    Bytes code;
    for (std::size_t place = 0; place < values.size(); ++place) {
      if (std::exchange(isUsed[place], false)) {
        code += numbers({I32Const, 0}) + vector(Load64Splat) +
                numbers({3, reinterpret_cast<std::size_t>(&values[place]), LocalSet, FirstConstant + place});
      }
    }
    return code;
  }

  std::array<double, FirstValue - FirstConstant> values{};
  std::array<bool, FirstValue - FirstConstant> isUsed{};
  std::ptrdiff_t count = 0;
} constants;

/// Code that leaves two lanes on the stack. `arithmetic` computes with these as it does with doubles.
struct Value {
  // NOLINTNEXTLINE(google-explicit-constructor)
  [[gnu::noinline]] Value(double constant) : code(numbers({LocalGet, constants.localOf(constant)})) {}
  explicit Value(Bytes bytes) : code(std::move(bytes)) {}

  Bytes code;
};

[[gnu::noinline]] Value apply(VectorCode code, const Value& a, const Value& b = Value(Bytes())) {
  return Value(a.code + b.code + vector(code));
}
Value operator+(const Value& a, const Value& b) { return apply(Add, a, b); }
Value operator-(const Value& a, const Value& b) { return apply(Sub, a, b); }
Value operator*(const Value& a, const Value& b) { return apply(Mul, a, b); }
Value operator/(const Value& a, const Value& b) { return apply(Div, a, b); }
Value operator-(const Value& a) { return apply(Neg, a); }
Value operator>=(const Value& a, const Value& b) { return apply(Ge, a, b); }
Value operator<(const Value& a, const Value& b) { return apply(Lt, a, b); }
Value operator==(const Value& a, const Value& b) { return apply(Eq, a, b); }
Value operator!=(const Value& a, const Value& b) { return apply(Ne, a, b); }
Value operator||(const Value& a, const Value& b) { return apply(Or, a, b); }
Value abs(const Value& a) { return apply(Abs, a); }
Value sqrt(const Value& a) { return apply(Sqrt, a); }
Value choose(const Value& holds, const Value& a, const Value& b) {
  return apply(Bitselect, Value(a.code + b.code), holds);
}

Value copysign(const Value& size, const Value& sign) { return choose(-Value(0.0), sign, size); }

Bytes functionOf(const Stretch& stretch) {
  const std::size_t registers = stretch.isUniform.size();
  const auto valueOf = [&](std::size_t place) { return FirstValue + place; };
  Bytes before = numbers({3, 1, I32, FirstValue - FirstConstant + registers, V128, registers, I32}) +
                 numbers({LocalGet, Limit, I32Const, 3, I32Shl, LocalSet, Limit});
  Bytes loop;
  std::vector<bool> isFound(registers);
  const auto addressOf = [&](std::size_t place) {
    const std::size_t address = FirstValue + registers + place;
    if (!isFound[place]) {
      isFound[place] = true;
      before += numbers({LocalGet, Places, I32Load, 2, 4 * place, LocalSet, address});
    }
    return numbers({LocalGet, address, LocalGet, Offset, I32Add});
  };
  // Each turn of the loop takes two pairs of lanes, which share its sums of addresses.
  std::vector<bool> isHeld(registers);
  for (const std::size_t pair : {0, 16}) {
    const auto read = [&](std::size_t place) {
      if (!isHeld[place]) {
        isHeld[place] = true;
        const Bytes load = addressOf(place) + vector(Load) + numbers({3, pair, LocalSet, valueOf(place)});
        (stretch.isUniform[place] ? before : loop) += load;
      }
      return Value(numbers({LocalGet, valueOf(place)}));
    };
    for (std::size_t index = 0; index < stretch.instructions.size(); ++index) {
      const auto& [op, result, a, b, c] = stretch.instructions[index];
      const Value value = arithmetic(op, read(a), read(b), read(c));
      loop += value.code + numbers({LocalSet, valueOf(result)});
      isHeld[result] = true;
      if (stretch.isKept[index]) {
        loop += addressOf(result) + read(result).code + vector(Store) + numbers({3, pair});
      }
    }
    for (std::size_t place = 0; place < registers; ++place) {
      isHeld[place] = isHeld[place] && stretch.isUniform[place];
    }
  }
  return before + constants.takeLoads() + numbers({Loop, Void}) + loop +
         numbers(
             {LocalGet, Offset, I32Const, 32, I32Add, LocalTee, Offset, LocalGet, Limit, I32LtU, BrIf, 0, End, End});
}

/// A kernel is shared by all tapes of the same shape. None is ever freed, so their number is bounded.
Kernel kernelOf(const Stretch& stretch) {
  constexpr std::size_t mostKernels = 1000;
  static std::vector<std::pair<Bytes, Kernel>> made;
  const Bytes function = functionOf(stretch);
  for (const auto& [code, kernel] : made) {
    if (code == function) {
      return kernel;
    }
  }
  if (made.size() == mostKernels) {
    return nullptr;
  }
  const Bytes module = numbers({0, 'a', 's', 'm',  1,   0,   0,   0,       // The header.
                                1, 6,   1,   0x60, 2,   I32, I32, 0,       // A type, (i32, i32) → ().
                                2, 8,   1,   1,    'e', 1,   'm', 2, 0, 0, // The memory, imported as e.m.
                                3, 2,   1,   0,                            // A function of that type,
                                7, 5,   1,   1,    'f', 0,   0,            // exported as f,
                                10}) +                                     // and its code.
                       sized(numbers({1}) + sized(function));
  return made.emplace_back(function, install(module.data(), module.size())).second;
}

[[gnu::constructor]] void offerKernels() { makeKernel = kernelOf; }

} // namespace
} // namespace descent
