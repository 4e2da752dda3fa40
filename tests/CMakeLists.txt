set(LLSPV_TOOLS ${PROJECT_BINARY_DIR}/tools CACHE PATH "Where tools/install-test-tools put the conda environments")
set(LLSPV_LLVM_TOOLS /usr/lib/llvm-22/bin CACHE PATH "Where lit, FileCheck and LLVM's other tools are")

# The tests' own programs go in one folder, which lit puts on PATH.
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE _XOPEN_SOURCE=700)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# The drivers are not ours, and do not run under the sanitizers.
function(add_driver_program name library)
  add_test_program(${name} drivers/words.c ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endfunction()

find_package(OpenCL)
if(OpenCL_FOUND)
  add_driver_program(run-opencl OpenCL::OpenCL drivers/run_opencl.c)
endif()

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  set(device drivers/vulkan_device.c drivers/vulkan_features.c)
  add_driver_program(run-vulkan Vulkan::Vulkan drivers/run_vulkan.c drivers/vulkan_resource.c ${device})
  add_driver_program(build-pipeline Vulkan::Vulkan drivers/build_pipeline.c ${device})
endif()

find_package(Threads REQUIRED)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  cmake_path(GET source STEM name)
  string(REPLACE _ - name unit-${name})
  add_test_program(${name} ${source})
  target_link_libraries(${name} PRIVATE llspv_objects Threads::Threads)
endforeach()

configure_file(lit.in ${PROJECT_BINARY_DIR}/lit @ONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
