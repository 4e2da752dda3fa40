# One libFuzzer program for each parser. It needs clang, and instruments the library for the whole build directory.
target_compile_options(llspv_objects PUBLIC -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(llspv_objects INTERFACE -fsanitize=address,undefined)
target_link_options(llspv_static INTERFACE -fsanitize=address,undefined)

foreach(kind bitcode text spirv spt)
  add_executable(fuzz-${kind} fuzz.c)
  target_compile_definitions(fuzz-${kind} PRIVATE FUZZ_KIND=KIND_${kind})
  target_link_libraries(fuzz-${kind} PRIVATE llspv_objects)
  target_link_options(fuzz-${kind} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz-${kind} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
