// The JSON reader calls strtod, and Emscripten's works in emulated 128-bit floats. This one takes
// its place at link time, and reads a column of data many times faster.
#include <cstring>
#include <fast_float/fast_float.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses the name.
extern "C" double __wrap_strtod(const char* text, char** end) {
  double value = 0;
  const char* stop = fast_float::from_chars(text, text + std::strlen(text), value).ptr;
  if (end != nullptr) {
    *end = const_cast<char*>(stop);
  }
  return value;
}
