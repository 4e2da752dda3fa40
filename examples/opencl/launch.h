// Runs a SPIR-V kernel with one buffer argument on the first OpenCL device, and prints the buffer.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", step, status);
  exit(1);
}

static cl_device_id first_device(void) {
  cl_platform_id platform;
  cl_device_id device;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  return device;
}

// When a build fails, only its log says why.
static void build(cl_program program, cl_device_id device) {
  cl_int status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  static char log[1 << 16];
  if (status != CL_SUCCESS &&
      clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL) == CL_SUCCESS)
    fprintf(stderr, "%s\n", log);
  check(status, "building the module");
}

static void launch(const void *spirv, size_t size, const char *name) {
  enum { COUNT = 8 };
  cl_int status;
  cl_device_id device = first_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "creating a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "creating a queue");

  cl_program program = clCreateProgramWithIL(context, spirv, size, &status);
  check(status, "loading the module");
  build(program, device);
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "finding the kernel");

  float results[COUNT];
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof results, NULL, &status);
  check(status, "creating the buffer");
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "setting the argument");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL), "launching");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL), "reading");
  for (int i = 0; i < COUNT; i++) printf("%g%c", results[i], i + 1 < COUNT ? ' ' : '\n');

  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}
