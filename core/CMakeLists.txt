set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB rules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS methods/rules/*.hpp)
list(TRANSFORM rules REPLACE "(.+)" "#include \"\\1\"")
list(JOIN rules "\n" includes)
file(CONFIGURE OUTPUT ${generated}/method_headers.hpp CONTENT "#pragma once\n@includes@\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(descent_core STATIC ${sources})
target_include_directories(descent_core PUBLIC . PRIVATE ${generated})
target_link_libraries(descent_core PUBLIC Eigen3::Eigen nlohmann_json::nlohmann_json)
target_compile_definitions(descent_core PUBLIC EIGEN_NO_IO JSON_NO_IO)

# Most of the time that a file takes goes on reading Eigen and JSON, so a folder is compiled as one unit.
set_target_properties(descent_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder explain landscape problems run scene steps survey)
  file(GLOB members ${folder}/*.cpp)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# The script has a size budget, so only inner loops are built for speed.
if(EMSCRIPTEN)
  target_compile_definitions(descent_core PUBLIC EIGEN_UNROLLING_LIMIT=16)
  # Lanes that straddle cache lines take far longer to load and store.
  target_compile_definitions(descent_core PUBLIC EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16)
  target_compile_options(descent_core PRIVATE -Oz)
  set_source_files_properties(
    landscape/chain.cpp landscape/contours.cpp landscape/mesh.cpp landscape/probe.cpp landscape/surface.cpp
    methods/catalogue.cpp problems/fit.cpp problems/formula.cpp problems/perceptron.cpp problems/problem.cpp
    problems/quadratic.cpp run/run.cpp run/runner.cpp
    PROPERTIES COMPILE_OPTIONS "-O2;-fno-unroll-loops")
  set_source_files_properties(formula/machine.cpp formula/transcendental.cpp PROPERTIES COMPILE_OPTIONS -O2)
  set_source_files_properties(base/spectrum.cpp landscape/levels.cpp problems/network.cpp problems/spectral.cpp survey/basins.cpp survey/fleet.cpp
                              survey/outcomes.cpp survey/sweep.cpp PROPERTIES COMPILE_OPTIONS -Os)
endif()
