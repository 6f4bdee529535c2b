add_executable(native_run native_run.cpp)
target_link_libraries(native_run PRIVATE descent_core)
