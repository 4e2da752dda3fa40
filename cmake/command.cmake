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

# They live in a folder of their own, which shadows nothing until it is put on PATH.
set(llspv_other_names llc llvm-spirv)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
foreach(name ${llspv_other_names})
  file(CREATE_LINK ../llspv ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
endforeach()
