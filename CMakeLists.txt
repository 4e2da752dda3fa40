cmake_minimum_required(VERSION 3.21)
project(llspv VERSION 0.1.0 LANGUAGES C)

option(LLSPV_WERROR "Treat warnings as errors" OFF)
option(LLSPV_FUZZ "Build the fuzzers, with clang" OFF)
option(LLSPV_TESTS "Build the tests" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                      -Wno-missing-field-initializers $<$<BOOL:${LLSPV_WERROR}>:-Werror>)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(llspv_objects OBJECT ${library_sources})
target_include_directories(llspv_objects PUBLIC include src)

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(llspv ${command_sources})
target_compile_definitions(llspv PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(llspv PRIVATE llspv_objects)

# The other names live in a folder of their own, which shadows nothing until it is put on PATH.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
foreach(name llc llvm-spirv)
  file(CREATE_LINK ../llspv ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
endforeach()

if(LLSPV_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(LLSPV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
