# A project of its own, which uses llspv as yours would:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=<where llspv is installed>
# or, to fetch and build llspv too, with -DLLSPV_REPOSITORY=<git URL> -DLLSPV_REVISION=<tag or commit>.
cmake_minimum_required(VERSION 3.21)
project(llspv_examples C)

if(LLSPV_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(llspv GIT_REPOSITORY ${LLSPV_REPOSITORY} GIT_TAG ${LLSPV_REVISION})
  FetchContent_MakeAvailable(llspv)
else()
  find_package(llspv 0.1 REQUIRED)
endif()

add_executable(to-llvm reverse/to_llvm.c)
target_link_libraries(to-llvm llspv::shared)
llspv_add_module(saxpy saxpy.ll)

find_package(OpenCL)
if(OpenCL_FOUND)
  llspv_add_module(squares opencl/squares.cl)
  add_executable(run-squares opencl/run_squares.c)
  target_link_libraries(run-squares OpenCL::OpenCL)

  add_executable(jit jit/jit.c)
  target_link_libraries(jit llspv::static OpenCL::OpenCL)
endif()

# This one needs clang 23: name it with -DLLSPV_CLANG if it is not on PATH.
find_package(Vulkan)
if(Vulkan_FOUND)
  llspv_add_module(sum vulkan/sum.hlsl CLANG_FLAGS -I${PROJECT_SOURCE_DIR} -Xclang -finclude-default-header)
  add_executable(run-sum vulkan/run_sum.c)
  target_link_libraries(run-sum Vulkan::Vulkan)

  llspv_add_module(squares-for-vulkan opencl/squares.cl TARGET spirv1.6-unknown-vulkan1.3-compute)
  add_executable(run-kernel vulkan/run_kernel.c)
  target_link_libraries(run-kernel Vulkan::Vulkan)
endif()
