// Runs kernels of SPIR-V modules on the first OpenCL device, and prints what they wrote.
//
//   run-opencl WORD...
//
//   FILE.spv             builds this module for the launches after it; FILE.cl is built from source instead
//   script=FILE          reads more words from FILE: those after each "LAUNCH:", to the end of its line
//   options=TEXT         adds an option for the builds after it
//   queue                creates the default queue on the device, for enqueue_kernel
//   clock                ends the launch, and prints the CPU milliseconds since the last clock
//   kernel=NAME          starts a launch, which the words up to the next launch or module describe
//   global=X[,Y[,Z]]     the number of work-items, 1 by default; local= and offset= are alike
//   timed=N              makes the launch N times, and prints the clock after each
//
// Every other word is the kernel's next argument:
//   TYPE:VALUES          a scalar, vector or struct by value
//   in:TYPE:VALUES       a buffer
//   inout:TYPE:VALUES    a buffer that is printed
//   out:TYPE:COUNT       likewise, filled with the byte 0xcd
//   local:BYTES          local memory
//   null                 a null buffer
//   image:SHAPE:SIZE:TYPE:VALUES    an RGBA image; SHAPE is 1d, 2d, 3d, 1darray or 2darray, and SIZE is as for global=
//   outimage:SHAPE:SIZE:TYPE        one that is printed
//   sampler:N,ADDRESSING,FILTER     N is 1 for normalised coordinates; the rest count from CL_ADDRESS_NONE and
//                                   CL_FILTER_NEAREST
//   pipe:BYTES,PACKETS   a new pipe; "pipe" alone is the last one again
//
// words.h describes TYPE and VALUES. Each printed argument is one line: "KERNEL[INDEX]: VALUE VALUE...".
// The exit code is 1 if the driver fails, 2 for a wrong word, and 3 if there is no device.
#include "words.h"

#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 128, CHANNELS = 4 };

typedef struct Argument {
  Data data;
  cl_mem memory;
  cl_sampler sampler;
  bool is_printed, is_image;
  size_t region[3];
} Argument;

typedef struct Launch {
  cl_kernel kernel;
  char name[256];
  cl_uint dimensions, argument_count;
  size_t global[3], local[3], offset[3], timed_count;
  Argument arguments[MAX_ARGUMENTS];
} Launch;

typedef struct Runner {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue, device_queue;
  cl_program program;
  cl_mem pipe;
  char options[1024];
  Launch launch;
} Runner;

static void check(cl_int status, const char *action) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "run-opencl: %s failed with %d\n", action, status);
  exit(EXIT_DRIVER);
}

static void open_device(Runner *r) {
  cl_platform_id platform = NULL;
  cl_int status = CL_SUCCESS;
  if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &r->device, NULL) != CL_SUCCESS)
    stop(EXIT_NO_DEVICE, "no OpenCL device", "set OCL_ICD_VENDORS to a driver's vendors folder");
  r->context = clCreateContext(NULL, 1, &r->device, NULL, NULL, &status);
  check(status, "clCreateContext");
  r->queue = clCreateCommandQueue(r->context, r->device, 0, &status);
  check(status, "clCreateCommandQueue");
}

static void build_program(Runner *r, const char *path) {
  size_t size = 0;
  cl_int status = CL_SUCCESS;
  char *contents = read_file(path, &size);
  if (r->program) clReleaseProgram(r->program);
  r->program = ends_with(path, ".cl")
                   ? clCreateProgramWithSource(r->context, 1, (const char **)&contents, NULL, &status)
                   : clCreateProgramWithIL(r->context, contents, size, &status);
  free(contents);
  check(status, "creating the program");
  if (clBuildProgram(r->program, 1, &r->device, r->options, NULL, NULL) == CL_SUCCESS) return;
  check(clGetProgramBuildInfo(r->program, r->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size), "reading the log");
  char *log = memset(resize(NULL, size + 1), 0, size + 1);
  check(clGetProgramBuildInfo(r->program, r->device, CL_PROGRAM_BUILD_LOG, size, log, NULL), "reading the log");
  stop(EXIT_DRIVER, "the driver did not build the module", log);
}

static void create_buffer(Runner *r, Argument *argument) {
  cl_int status = CL_SUCCESS;
  const Data *data = &argument->data;
  argument->memory =
      clCreateBuffer(r->context, CL_MEM_COPY_HOST_PTR, data->count * data->item_size, data->bytes, &status);
  check(status, "clCreateBuffer");
}

static cl_channel_type channel_type(const Data *data) {
  cl_channel_type narrowest = data->kind == 'i' ? CL_SIGNED_INT8 : CL_UNSIGNED_INT8;
  return data->kind == 'f' ? CL_FLOAT : narrowest + (cl_channel_type)(data->item_size / 2);
}

static void create_image(Runner *r, Argument *argument, const char *text) {
  cl_image_desc shape = {0};
  shape.image_type = eat(&text, "1d:")        ? CL_MEM_OBJECT_IMAGE1D
                     : eat(&text, "2d:")      ? CL_MEM_OBJECT_IMAGE2D
                     : eat(&text, "3d:")      ? CL_MEM_OBJECT_IMAGE3D
                     : eat(&text, "1darray:") ? CL_MEM_OBJECT_IMAGE1D_ARRAY
                     : eat(&text, "2darray:") ? CL_MEM_OBJECT_IMAGE2D_ARRAY
                                              : 0;
  if (!shape.image_type) stop(EXIT_USAGE, "expected an image's shape", text);
  size_t *region = argument->region;
  region[0] = region[1] = region[2] = 1;
  shape.image_array_size = region[eat_sizes(&text, region) - 1];
  shape.image_width = region[0];
  shape.image_height = region[1];
  shape.image_depth = region[2];
  eat(&text, ":");

  size_t count = CHANNELS * region[0] * region[1] * region[2];
  argument->is_image = true;
  argument->data = argument->is_printed ? eat_type(&text) : parse_data(text);
  if (argument->is_printed) fill_unwritten(&argument->data, count);
  if (argument->data.count != count) stop(EXIT_USAGE, "an image needs four values for each texel", text);
  cl_image_format format = {CL_RGBA, channel_type(&argument->data)};
  cl_int status = CL_SUCCESS;
  argument->memory = clCreateImage(r->context, CL_MEM_COPY_HOST_PTR, &format, &shape, argument->data.bytes, &status);
  check(status, "clCreateImage");
}

static void create_sampler(Runner *r, Argument *argument, const char *text) {
  size_t fields[3] = {0};
  cl_int status = CL_SUCCESS;
  eat_sizes(&text, fields);
  argument->sampler = clCreateSampler(r->context, (cl_bool)fields[0], CL_ADDRESS_NONE + (cl_uint)fields[1],
                                      CL_FILTER_NEAREST + (cl_uint)fields[2], &status);
  check(status, "clCreateSampler");
}

static void create_pipe(Runner *r, const char *text) {
  size_t fields[3] = {0};
  cl_int status = CL_SUCCESS;
  eat_sizes(&text, fields);
  if (r->pipe) clReleaseMemObject(r->pipe);
  r->pipe = clCreatePipe(r->context, 0, (cl_uint)fields[0], (cl_uint)fields[1], NULL, &status);
  check(status, "clCreatePipe");
}

static void add_argument(Runner *r, const char *word) {
  Launch *launch = &r->launch;
  if (launch->argument_count == MAX_ARGUMENTS) stop(EXIT_USAGE, "too many arguments", word);
  Argument *argument = &launch->arguments[launch->argument_count];
  const char *text = word;
  const void *value = &argument->memory;
  size_t size = sizeof(cl_mem);
  argument->is_printed = strncmp(word, "out", 3) == 0 || strncmp(word, "inout:", 6) == 0;
  if (eat(&text, "in:") || eat(&text, "inout:")) {
    argument->data = parse_data(text);
    create_buffer(r, argument);
  } else if (eat(&text, "out:")) {
    argument->data = eat_type(&text);
    fill_unwritten(&argument->data, (size_t)eat_integer(&text, 10));
    create_buffer(r, argument);
  } else if (eat(&text, "image:") || eat(&text, "outimage:")) {
    create_image(r, argument, text);
  } else if (eat(&text, "sampler:")) {
    create_sampler(r, argument, text);
    value = &argument->sampler;
  } else if (eat(&text, "pipe")) {
    if (eat(&text, ":")) create_pipe(r, text);
    value = &r->pipe;
  } else if (eat(&text, "local:")) {
    size = (size_t)eat_integer(&text, 10);
    value = NULL;
  } else if (strcmp(text, "null") != 0) {
    argument->data = parse_data(text);
    size = argument->data.count * argument->data.item_size;
    value = argument->data.bytes;
  }
  check(clSetKernelArg(launch->kernel, launch->argument_count++, size, value), word);
}

static void print_argument(Runner *r, cl_uint index) {
  Argument *argument = &r->launch.arguments[index];
  Data *data = &argument->data;
  const size_t origin[3] = {0};
  check(argument->is_image ? clEnqueueReadImage(r->queue, argument->memory, CL_TRUE, origin, argument->region, 0, 0,
                                                data->bytes, 0, NULL, NULL)
                           : clEnqueueReadBuffer(r->queue, argument->memory, CL_TRUE, 0, data->count * data->item_size,
                                                 data->bytes, 0, NULL, NULL),
        "reading a result");
  printf("%s[%u]:", r->launch.name, index);
  print_data(data);
}

static void enqueue(const Runner *r, const Launch *launch) {
  check(clEnqueueNDRangeKernel(r->queue, launch->kernel, launch->dimensions, launch->offset, launch->global,
                               launch->local[0] ? launch->local : NULL, 0, NULL, NULL),
        launch->name);
  check(clFinish(r->queue), launch->name);
}

static void finish_launch(Runner *r) {
  Launch *launch = &r->launch;
  if (!launch->kernel) return;
  if (!launch->timed_count) enqueue(r, launch);
  for (size_t i = 0; i < launch->timed_count; i++) {
    enqueue(r, launch);
    print_clock();
  }
  for (cl_uint i = 0; i < launch->argument_count; i++) {
    Argument *argument = &launch->arguments[i];
    if (argument->is_printed) print_argument(r, i);
    if (argument->memory) clReleaseMemObject(argument->memory);
    if (argument->sampler) clReleaseSampler(argument->sampler);
    free(argument->data.bytes);
  }
  fflush(stdout);
  clReleaseKernel(launch->kernel);
  memset(launch, 0, sizeof *launch);
}

static void start_launch(Runner *r, const char *name) {
  cl_int status = CL_SUCCESS;
  if (!r->program) stop(EXIT_USAGE, "a module must come before the kernel", name);
  r->launch.kernel = clCreateKernel(r->program, name, &status);
  check(status, name);
  snprintf(r->launch.name, sizeof r->launch.name, "%s", name);
  r->launch.dimensions = 1;
  r->launch.global[0] = 1;
}

static void create_device_queue(Runner *r) {
  const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
  cl_int status = CL_SUCCESS;
  if (!r->device_queue)
    r->device_queue = clCreateCommandQueueWithProperties(r->context, r->device, properties, &status);
  check(status, "creating the device's queue");
}

static void run_word(void *runner, const char *word) {
  Runner *r = runner;
  if (eat(&word, "script=")) {
    run_script(word, run_word, r);
  } else if (strcmp(word, "clock") == 0) {
    finish_launch(r);
    print_clock();
  } else if (strcmp(word, "queue") == 0) {
    create_device_queue(r);
  } else if (eat(&word, "options=")) {
    size_t used = strlen(r->options);
    snprintf(r->options + used, sizeof r->options - used, "%s ", word);
  } else if (ends_with(word, ".spv") || ends_with(word, ".cl")) {
    finish_launch(r);
    build_program(r, word);
  } else if (eat(&word, "kernel=")) {
    finish_launch(r);
    start_launch(r, word);
  } else if (!r->launch.kernel) {
    stop(EXIT_USAGE, "expected a module or kernel=NAME", word);
  } else if (eat(&word, "global=")) {
    r->launch.dimensions = eat_sizes(&word, r->launch.global);
  } else if (eat(&word, "timed=")) {
    r->launch.timed_count = (size_t)eat_integer(&word, 10);
  } else if (eat(&word, "local=")) {
    eat_sizes(&word, r->launch.local);
  } else if (eat(&word, "offset=")) {
    eat_sizes(&word, r->launch.offset);
  } else {
    add_argument(r, word);
  }
}

int main(int argc, char **argv) {
  static Runner runner;
  open_device(&runner);
  for (int i = 1; i < argc; i++) run_word(&runner, argv[i]);
  finish_launch(&runner);
  if (runner.program) clReleaseProgram(runner.program);
  if (runner.pipe) clReleaseMemObject(runner.pipe);
  if (runner.device_queue) clReleaseCommandQueue(runner.device_queue);
  clReleaseCommandQueue(runner.queue);
  clReleaseContext(runner.context);
  return 0;
}
