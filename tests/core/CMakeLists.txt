find_package(Catch2 3 REQUIRED)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(core_tests ${tests})
target_link_libraries(core_tests PRIVATE descent_core Catch2::Catch2WithMain)
add_test(NAME core COMMAND core_tests)

add_executable(native_run native_run.cpp)
target_link_libraries(native_run PRIVATE descent_core)
