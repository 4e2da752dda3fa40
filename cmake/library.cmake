# llspv::static and llspv::shared. llspv_objects is for the tests, which may call the library's internals.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(llspv_objects OBJECT ${sources})
target_include_directories(llspv_objects PUBLIC include src PRIVATE ${PROJECT_BINARY_DIR}/embedded)

# The bitcode of the built-in library, as lists of numbers for src/legalize/library.c to include.
file(GLOB parts CONFIGURE_DEPENDS src/gen/library/*.bc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
foreach(part ${parts})
  cmake_path(GET part STEM name)
  file(READ ${part} bytes HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\1,0x\\2,0x\\3,0x\\4,\n" bytes "${bytes}")
  file(CONFIGURE OUTPUT embedded/gen/library/${name}.inc CONTENT "${bytes}")
endforeach()

set_target_properties(llspv_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# Nearly all the time goes into the files that see every instruction or every access. The rest is made small, not fast.
set(fast_sources ${sources})
list(FILTER fast_sources INCLUDE REGEX "/src/(base|emit|ir|llvm/bitcode|llvm/text)/")
list(FILTER fast_sources EXCLUDE REGEX "/(print_[^/]*|type_text|layout|debug_node|write_module)\\.c$")
foreach(name builtin/lower builtin/call builtin/call_cache builtin/raise legalize/freeze opencl/pointees opencl/poison
             pass/combine pass/dead_code pass/known_memory pass/peephole pass/promote pass/simplify
             spirv/binary spirv/scan spirv/grammar
             reverse/arithmetic reverse/body reverse/composites reverse/memory reverse/scan reverse/values
             legalize/expand legalize/select pass/inline
             vulkan/derived_inputs vulkan/integer_domains vulkan/narrow_integers vulkan/stage_rules vulkan/textures
             vulkan/floats/domains vulkan/floats/freedom vulkan/floats/rounding vulkan/floats/special_values
             vulkan/kernels/arguments vulkan/kernels/image_handles vulkan/kernels/images
             vulkan/memory/access vulkan/memory/descriptors vulkan/memory/locate vulkan/memory/offset
             vulkan/memory/ordering vulkan/memory/plan vulkan/memory/roots vulkan/memory/sites vulkan/memory/trace)
  list(APPEND fast_sources ${PROJECT_SOURCE_DIR}/src/${name}.c)
endforeach()
list(REMOVE_ITEM sources ${fast_sources})
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endif()
set(objects $<TARGET_OBJECTS:llspv_objects>)

# The objects become one, in which only llspv_* is global, so that the static library cannot clash with a
# program's own names.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  set(whole ${PROJECT_BINARY_DIR}/llspv.o)
  add_custom_command(
    OUTPUT ${whole}
    COMMAND ${CMAKE_C_COMPILER} ${flags} -r -nostdlib -Wl,--force-group-allocation ${objects} -o ${whole}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=llspv_* ${whole}
    DEPENDS llspv_objects ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  set(objects ${whole})
endif()
add_custom_target(llspv_code DEPENDS llspv_objects ${objects})

function(llspv_add_library kind)
  string(TOUPPER ${kind} type)
  add_library(llspv_${kind} ${type} ${objects})
  add_library(llspv::${kind} ALIAS llspv_${kind})
  add_dependencies(llspv_${kind} llspv_code)
  target_include_directories(llspv_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(llspv_${kind} PROPERTIES OUTPUT_NAME llspv EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  set(llspv_targets ${llspv_targets} llspv_${kind} PARENT_SCOPE)
endfunction()

set(llspv_targets)
llspv_add_library(static)
if(LLSPV_SHARED)
  llspv_add_library(shared)
  set_target_properties(llspv_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
