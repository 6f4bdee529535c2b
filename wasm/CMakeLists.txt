add_executable(engine bindings.cpp kernels.cpp strtod.cpp)
target_link_libraries(engine PRIVATE descent_core embind)
target_compile_options(engine PRIVATE -Oz)
set_target_properties(engine PROPERTIES SUFFIX .mjs)
target_link_options(
  engine
  PRIVATE
  --emit-tsd=engine.d.mts
  -sMODULARIZE
  -sEXPORT_ES6
  -sENVIRONMENT=web
  -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
  -Oz
  # scripts/split.ts parts the module by its functions' names, and the second part imports from the first.
  --profiling-funcs
  -sEXPORTED_RUNTIME_METHODS=wasmExports
  -Wl,--wrap=strtod
  -sFILESYSTEM=0
  # So that figures are drawn before the page has loaded, which is when a headless browser prints it.
  -sWASM_ASYNC_COMPILATION=0
  -sMALLOC=emmalloc
  -sALLOW_MEMORY_GROWTH
  -sALLOW_TABLE_GROWTH
  -sSTACK_SIZE=2MB
  # A strict Content-Security-Policy forbids generating JavaScript at run time.
  -sDYNAMIC_EXECUTION=0
  -sEMBIND_AOT)
