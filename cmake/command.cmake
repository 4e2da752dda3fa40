# llspv::command, and its other names.

file(GLOB sources CONFIGURE_DEPENDS src/cli/*.c)
# It has its own copy of the string helpers: the library shows it nothing but llspv.h.
add_executable(llspv ${sources} src/base/str.c)
add_executable(llspv::command ALIAS llspv)
set_target_properties(llspv PROPERTIES EXPORT_NAME command)
target_include_directories(llspv PRIVATE src)
target_compile_definitions(llspv PRIVATE _XOPEN_SOURCE=700 _DEFAULT_SOURCE)
target_link_libraries(llspv PRIVATE llspv::static)
list(APPEND llspv_targets llspv)

# Loading a shared libc takes a fifth of a small compilation's time, and a third of its memory.
if(LLSPV_STATIC_LIBC AND CMAKE_BUILD_TYPE STREQUAL "Release")
  include(CheckLinkerFlag)
  check_linker_flag(C -static-pie LLSPV_HAS_STATIC_LIBC)
  if(LLSPV_HAS_STATIC_LIBC)
    set_target_properties(llspv PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_options(llspv PRIVATE -static-pie -Wl,--gc-sections)
  endif()
endif()

# They live in a folder of their own, which shadows nothing until it is put on PATH.
set(llspv_other_names llc llvm-spirv clspv)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
foreach(name ${llspv_other_names})
  file(CREATE_LINK ../llspv ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
endforeach()
