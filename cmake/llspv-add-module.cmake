# llspv_add_module(<name> <source> [TARGET <triple>] [OUTPUT <file>] [FLAGS <flag>...] [CLANG_FLAGS <flag>...])
#
# Adds a target, built by default, that compiles one .cl, .clcpp, .hlsl, .ll or .bc file to SPIR-V. The output is
# <name>.spv in the current build folder unless OUTPUT names another; the target's LLSPV_OUTPUT property has its path.
# Source code goes through clang first: set LLSPV_CLANG to choose which. FLAGS are llspv's.
function(llspv_add_module name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "TARGET;OUTPUT" "FLAGS;CLANG_FLAGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "llspv_add_module: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT ${name}.spv)
  endif()
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(folder "${output}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")

  set(ir "${source}")
  if(source MATCHES "\\.(cl|clcpp|hlsl)$")
    if(NOT arg_TARGET AND source MATCHES "\\.hlsl$")
      set(arg_TARGET spirv1.6-unknown-vulkan1.3-compute)
    elseif(NOT arg_TARGET)
      set(arg_TARGET spirv64-unknown-unknown)
    endif()
    # Clang compiles a kernel for OpenCL, whichever target llspv then gives it.
    set(clang_target ${arg_TARGET})
    if(arg_TARGET MATCHES "vulkan" AND NOT source MATCHES "\\.hlsl$")
      set(clang_target spirv64-unknown-unknown)
    endif()
    find_program(LLSPV_CLANG NAMES clang-23 clang-22 clang-21 clang-20 clang-19 clang REQUIRED)
    set(ir "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
    add_custom_command(
      OUTPUT "${ir}"
      COMMAND "${LLSPV_CLANG}" --target=${clang_target} -O2 -c -emit-llvm ${arg_CLANG_FLAGS} -MD -MF "${ir}.d" "${source}"
              -o "${ir}"
      DEPENDS "${source}"
      DEPFILE "${ir}.d"
      VERBATIM)
  elseif(NOT source MATCHES "\\.(ll|bc)$")
    message(FATAL_ERROR "llspv_add_module: ${source} is not a .cl, .clcpp, .hlsl, .ll or .bc file")
  endif()

  if(arg_TARGET)
    list(PREPEND arg_FLAGS --target=${arg_TARGET})
  endif()
  add_custom_command(
    OUTPUT "${output}"
    COMMAND llspv::command --emit=spv ${arg_FLAGS} "${ir}" -o "${output}"
    DEPENDS "${ir}" llspv::command
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${output}")
  set_target_properties(${name} PROPERTIES LLSPV_OUTPUT "${output}")
endfunction()
