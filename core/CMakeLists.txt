set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB rules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS methods/rules/*.hpp)
list(TRANSFORM rules REPLACE "(.+)" "#include \"\\1\"")
list(JOIN rules "\n" includes)
file(CONFIGURE OUTPUT ${generated}/method_headers.hpp CONTENT "#pragma once\n@includes@\n" @ONLY)

file(GLOB preset_files CONFIGURE_DEPENDS presets/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
foreach(preset_file IN LISTS preset_files)
  file(READ ${preset_file} preset)
  string(REGEX REPLACE "\n *" "" preset "${preset}")
  string(APPEND presets "${separator}${preset}")
  set(separator ",")
endforeach()
file(CONFIGURE OUTPUT ${generated}/presets_text.hpp
     CONTENT "#pragma once\ninline constexpr char embeddedPresets[] = R\"json([@presets@])json\";\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(descent_core STATIC ${sources})
target_include_directories(descent_core PUBLIC . PRIVATE ${generated})
target_link_libraries(descent_core PUBLIC Eigen3::Eigen nlohmann_json::nlohmann_json PRIVATE FastFloat::fast_float)
target_compile_definitions(descent_core PUBLIC EIGEN_NO_IO JSON_NO_IO)

# The script has a size budget, so code that runs once for each edit is built small instead of fast.
if(EMSCRIPTEN)
  file(GLOB cold scene/*.cpp formula/*.cpp explain/*.cpp)
  list(FILTER cold EXCLUDE REGEX "formula/machine")
  set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -Oz)
endif()
