// Writes IR at run time, compiles it in memory and runs it. One compiler serves every kernel.
#include "../opencl/launch.h"

#include <llspv.h>
#include <string.h>

#define KERNEL                                                      \
  "define spir_kernel void @apply(ptr addrspace(1) %%out) {\n"      \
  "  %%i = call spir_func i64 @_Z13get_global_idj(i32 0)\n"         \
  "  %%x = uitofp i64 %%i to float\n"                               \
  "  %%y = %s float %%x, 4.0\n"                                     \
  "  %%at = getelementptr float, ptr addrspace(1) %%out, i64 %%i\n" \
  "  store float %%y, ptr addrspace(1) %%at\n"                      \
  "  ret void\n"                                                    \
  "}\n"                                                             \
  "declare spir_func i64 @_Z13get_global_idj(i32)\n"

// Tells the compiler the device's versions of SPIR-V, its extensions and its OpenCL C features.
static llspv_status set_device(llspv_compiler *compiler, cl_device_id device) {
  static char list[1 << 15];
  static cl_name_version features[256];
  size_t size = 0;
  check(clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, 1024, list, NULL), "asking for versions");
  check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 1 << 13, strchr(strcat(list, " "), 0), NULL),
        "asking for extensions");
  clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, sizeof features, features, &size); // from OpenCL 3.0 on
  for (size_t i = 0; i < size / sizeof *features; i++) strcat(strcat(list, " "), features[i].name);
  return llspv_set(compiler, LLSPV_OPTION_DEVICE_FEATURES, list);
}

int main(void) {
  llspv_compiler *compiler = llspv_create();
  if (!compiler || llspv_set(compiler, LLSPV_OPTION_TARGET, "spirv64-unknown-unknown") != LLSPV_OK) return 1;

  const char *operations[] = {"fadd", "fmul", "frem"};
  llspv_status status = set_device(compiler, first_device());
  for (int i = 0; i < 3 && status == LLSPV_OK; i++) {
    char ir[1024];
    int size = snprintf(ir, sizeof ir, KERNEL, operations[i]);
    status = llspv_compile(compiler, operations[i], ir, (size_t)size);
    if (status == LLSPV_OK)
      launch(llspv_output(compiler), llspv_output_size(compiler), "apply");
    else
      fputs(llspv_diagnostic_at(compiler, 0)->text, stderr);
  }
  llspv_destroy(compiler);
  return status != LLSPV_OK;
}
