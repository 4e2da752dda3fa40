/* llspv: a compiler between LLVM IR and SPIR-V.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 *   llspv_compiler *compiler = llspv_create();
 *   llspv_set(compiler, LLSPV_OPTION_TARGET, "spirv64-unknown-unknown");
 *   if (llspv_compile(compiler, "kernel.bc", bytes, size) == LLSPV_OK)
 *     use(llspv_output(compiler), llspv_output_size(compiler));
 *   else
 *     fputs(llspv_diagnostic_at(compiler, 0)->text, stderr);
 *   llspv_destroy(compiler);
 *
 * The library has no global state, and never prints, exits, opens a file or reads the locale. A compiler serves one
 * thread at a time, which needs 512 KiB of stack; any number of them may run at once. Reusing one saves its
 * allocations. The output depends only on the input and the options.
 *
 * Later releases keep every name and number here. They may add options, statuses, kinds of argument, and fields at the
 * end of llspv_diagnostic, llspv_kernel and llspv_argument. */
#ifndef LLSPV_H
#define LLSPV_H

#include <stddef.h>
#include <stdint.h>

#define LLSPV_VERSION_MAJOR 0
#define LLSPV_VERSION_MINOR 1
#define LLSPV_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(_WIN32)
#define LLSPV_API __attribute__((visibility("default")))
#else
#define LLSPV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "0.1.0". */
LLSPV_API const char *llspv_version(void);

/* After any status but LLSPV_OK there is no output, the first diagnostic says why, and the compiler is still usable. */
typedef enum llspv_status {
  LLSPV_OK = 0,
  LLSPV_ERROR_INPUT = 1,  /* ill-formed, past a limit, or more than the target can express */
  LLSPV_ERROR_OPTION = 2, /* unknown, or with a value that it does not take */
  LLSPV_ERROR_MEMORY = 3
} llspv_status;

/* ---- Compilers ---- */

typedef struct llspv_compiler llspv_compiler;

/* With a size of 0 it frees `memory`, which is then not NULL. Otherwise it behaves as realloc. */
typedef void *llspv_reallocate_fn(void *user_data, void *memory, size_t size);

/* These return NULL if there is no memory. The second makes all its allocations through `reallocate`. */
LLSPV_API llspv_compiler *llspv_create(void);
LLSPV_API llspv_compiler *llspv_create_with_allocator(llspv_reallocate_fn *reallocate, void *user_data);
/* Frees the compiler, its output and its diagnostics. It accepts NULL. */
LLSPV_API void llspv_destroy(llspv_compiler *compiler);

/* ---- Options ---- */

/* Every value is text. Where the choices are listed the first is the default; a switch is "off" or "on". */
typedef enum llspv_option {
  /* "auto", "llvm" or "spirv": what the input must be. Its form is always told from its content: LLVM bitcode or
   * text of versions 14 to 23, or SPIR-V as a binary or in the Khronos translator's text format. */
  LLSPV_OPTION_INPUT = 0,
  /* "auto"            "ll" for one SPIR-V input, and otherwise "spv"
   * "spv"             a SPIR-V binary, in the host's byte order
   * "spvasm", "spt"   SPIR-V assembly; the translator's text format
   * "ll", "bc"        LLVM text; LLVM bitcode
   * "explain"         what the module needs, why, and what the host must enable, for people
   * "reflect"         the same and the module's interface, as JSON
   * "specializations" a SPIR-V module's specialisation constants, as llvm-spirv --spec-const-info lists them
   * "summary"         its version, models, capabilities and extensions, as llvm-spirv --spirv-print-report does */
  LLSPV_OPTION_OUTPUT = 1,
  /* "native", "llc", "llvm-spirv" or "clspv": whose defaults to follow where they differ. */
  LLSPV_OPTION_PROFILE = 2,
  /* A triple, such as "spirv64-unknown-unknown" or "spirv1.6-vulkan1.3-compute". By default the module's.
   * SPIR-V input is not rewritten to fit this option and the next four: a module that they rule out is an error. */
  LLSPV_OPTION_TARGET = 3,
  /* "1.0" to "1.6". The first declares just that version; the second the oldest that suffices, up to that one. */
  LLSPV_OPTION_SPIRV_VERSION = 4,
  LLSPV_OPTION_MAX_SPIRV_VERSION = 5,
  /* The extensions that may be used, applied left to right: "+all,-SPV_KHR_fma". The "+" is optional. */
  LLSPV_OPTION_EXTENSIONS = 6,
  /* Capabilities that must not be declared: "Float64,Int64Atomics". */
  LLSPV_OPTION_AVOID_CAPABILITIES = 7,
  /* The form of debug information in SPIR-V: "none", "auto" (the best that the target allows), "lines", "legacy",
   * "ocl-100", "nonsemantic-shader-100" or "nonsemantic-shader-200". LLVM output always keeps it. */
  LLSPV_OPTION_DEBUG_INFO = 8,
  /* Whether multiplications may fuse with additions: "on" (as the IR's flags say), "off" or "fast". */
  LLSPV_OPTION_FP_CONTRACT = 9,
  /* Prefixes of the names of unknown intrinsics that may become imported functions: "llvm.genx.,llvm.foo". */
  LLSPV_OPTION_UNKNOWN_INTRINSICS = 10,
  /* A pass's name, or "all". The IR after it becomes a note. */
  LLSPV_OPTION_PRINT_AFTER = 11,
  /* Switches, for the way to SPIR-V. */
  LLSPV_OPTION_PROMOTE_ALLOCAS = 12,         /* turn a kernel's local variables into values */
  LLSPV_OPTION_EXTRA_DEBUG_EXPRESSIONS = 13, /* allow DWARF operations that the debug formats do not list */
  LLSPV_OPTION_AUXILIARY_DATA = 14,          /* keep attributes and metadata, as NonSemantic.AuxData */
  LLSPV_OPTION_ARGUMENT_TYPE_STRINGS = 15,   /* keep kernel_arg_type metadata, as OpString */
  LLSPV_OPTION_FORCE_WORD_ACCESS = 16,       /* reach all Vulkan memory as words, to rule out a driver's fault */
  LLSPV_OPTION_ALL_NAMES = 17, /* name instructions and blocks too, as debug information and llvm-spirv do */

  /* "14" to "23": the oldest LLVM that must read the output. Below 17, pointers are typed. The default is 14 for
   * bitcode with OpenCL's names, and otherwise 17. */
  LLSPV_OPTION_LLVM_VERSION = 18,
  /* The names of builtins in IR made from SPIR-V: "CL1.2", "CL2.0" or "SPV-IR". */
  LLSPV_OPTION_BUILTIN_NAMES = 19,
  /* "function" or "global": the form of SPV-IR's builtin variables. */
  LLSPV_OPTION_BUILTIN_FORM = 20,
  /* Values for specialisation constants, as id:type:value: "1:i32:7 2:f32:0.5". Only the way from SPIR-V to IR
   * applies them, and compiling anything else but a report on SPIR-V is an error while they are set. */
  LLSPV_OPTION_SPECIALIZATIONS = 21,
  /* Switches, for the way from SPIR-V. */
  LLSPV_OPTION_ARGUMENT_NAME_METADATA = 22, /* write kernel_arg_name */
  LLSPV_OPTION_CODE_ADDRESS_SPACE = 23,     /* put functions in address space 9 */

  /* A switch. An option for one direction has no bearing on the others, so one compiler may hold those of both.
   * With this on, such an option is an error instead, as it is for the command. */
  LLSPV_OPTION_STRICT = 24,

  /* For work on llspv itself: "a,b" runs only these passes, and "none" runs none. The output is the IR as text, in
   * the form that LLSPV_OPTION_PRINT_AFTER gives, and the input may have that form too. Neither the form nor the
   * passes' names are stable. */
  LLSPV_OPTION_PASSES = 25,

  /* "spirv32", "spirv64" or "spirv": replaces the triple's architecture, on the way to SPIR-V. */
  LLSPV_OPTION_ARCHITECTURE = 26,
  /* A switch: llvm.fmuladd becomes a multiplication and an addition, which the driver may still fuse. */
  LLSPV_OPTION_SPLIT_FMULADD = 27,

  /* What the device offers, by Vulkan's or OpenCL's names, with commas or white space between them:
   * "vulkan1.2 shaderInt64" or "cl_khr_fp64 SPIR-V_1.2". The module uses the best of it, and needs no more. The empty
   * list offers nothing, and NULL stands for any device. */
  LLSPV_OPTION_DEVICE_FEATURES = 28,

  /* The kernels or shaders to keep, with what they reach: "blur,sharpen". By default all, and all that is exported. */
  LLSPV_OPTION_ENTRIES = 29,
  /* A switch: a float's quotient and square root are correctly rounded, unless fast-math flags waive that. */
  LLSPV_OPTION_CORRECTLY_ROUNDED_DIVIDE_SQRT = 30,

  /* For kernels on Vulkan. A switch: the host dispatches a launch in regions, which push constants describe. */
  LLSPV_OPTION_NON_UNIFORM_GROUPS = 31,
  /* How many bytes of push constants there are: "128" by default. Values that do not fit go in a buffer. */
  LLSPV_OPTION_PUSH_CONSTANT_BYTES = 32,
  /* Where those values go: "auto", "pushed" (an error if they do not fit) or "uniform" (a uniform buffer). */
  LLSPV_OPTION_KERNEL_VALUES = 33,
  /* A switch: the module describes its kernels in NonSemantic.ClspvReflection. */
  LLSPV_OPTION_CLSPV_REFLECTION = 34,
  /* On Vulkan, the widths of float whose denormals are flushed to zero: "16,32". */
  LLSPV_OPTION_FLUSH_DENORMALS = 35,
  /* The size in bytes that NonSemantic.ClspvReflection states for printf's buffer: "1048576" by default. */
  LLSPV_OPTION_PRINTF_BUFFER_BYTES = 36,
  /* Switches, for faults of Vulkan's drivers. The first avoids OpUMulExtended and OpSMulExtended. With the second, a
   * host binds a kernel's image1d_buffer_t of CL_BGRA and CL_UNORM_INT8 as RGBA, and the shader swaps the channels. */
  LLSPV_OPTION_AVOID_EXTENDED_PRODUCTS = 37,
  LLSPV_OPTION_SWAP_BGRA_TEXEL_BUFFERS = 38,
  /* On Vulkan, a switch: pointers to global and constant memory are buffer device addresses. */
  LLSPV_OPTION_DEVICE_ADDRESSES = 39,

  /* "0" or "1". Level 1 is a quick clean-up for IR that no optimiser has seen, and overrides the attribute optnone. */
  LLSPV_OPTION_OPTIMIZATION_LEVEL = 40
} llspv_option;

/* Sets an option for all later compilations, and copies the value. NULL restores the default. A value that depends
 * on others, such as a triple or an extension, is checked when it is used. */
LLSPV_API llspv_status llspv_set(llspv_compiler *compiler, llspv_option option, const char *value);

/* ---- Compiling ---- */

/* `name` is only for diagnostics, and may be NULL. Neither it nor the input is needed after the call, and the
 * input may have any alignment. It must not be this compiler's own output. */
LLSPV_API llspv_status llspv_compile(llspv_compiler *compiler, const char *name, const void *input, size_t size);

typedef struct llspv_input {
  const char *name; /* for diagnostics; it may be NULL */
  const void *data;
  size_t size;
} llspv_input;

/* Links the inputs by LLVM's rules, and compiles the result. Each may have any form that llspv_compile takes, but
 * SPIR-V must be for OpenCL. With one input, this is llspv_compile. */
LLSPV_API llspv_status llspv_link(llspv_compiler *compiler, const llspv_input *inputs, size_t count);

/* Sets the libraries for all later compilations, in place of any earlier ones; after a failure there are none. A
 * library gives only the definitions that the inputs reach and lack. Bitcode and SPIR-V are indexed here, once.
 * The array and the names are copied. The data is not: it must stay unchanged until the libraries are set again or the
 * compiler is destroyed. Several compilers may share it. */
LLSPV_API llspv_status llspv_set_libraries(llspv_compiler *compiler, const llspv_input *libraries, size_t count);

/* The output and the diagnostics belong to the compiler, and last until it is next given to a function that returns
 * a status, or is destroyed. A binary is aligned for 32-bit words; text is followed by a NUL, which the size leaves
 * out. With no output, these give NULL and 0. */
LLSPV_API const void *llspv_output(const llspv_compiler *compiler);
LLSPV_API size_t llspv_output_size(const llspv_compiler *compiler);

/* ---- Kernels on Vulkan ---- */

/* How a host launches a kernel that was compiled for Vulkan: what "reflect" gives as "kernel", whose rules are in
 * docs/kernels-on-vulkan.md. Ids are those of specialisation constants, of 32 bits. Offsets and sizes are in bytes. A
 * set, a binding, an offset or an id that does not apply is LLSPV_NONE. */
#define LLSPV_NONE UINT32_MAX

typedef enum llspv_argument_kind {
  LLSPV_ARGUMENT_BUFFER = 0,        /* a storage buffer */
  LLSPV_ARGUMENT_PUSHED_VALUE = 1,  /* bytes of the push constants */
  LLSPV_ARGUMENT_STORED_VALUE = 2,  /* bytes of a storage buffer, which the kernel's values share */
  LLSPV_ARGUMENT_UNIFORM_VALUE = 3, /* likewise, of a uniform buffer */
  LLSPV_ARGUMENT_LOCAL = 4,         /* workgroup memory */
  /* Descriptors of these types: */
  LLSPV_ARGUMENT_SAMPLED_IMAGE = 5,
  LLSPV_ARGUMENT_STORAGE_IMAGE = 6,
  LLSPV_ARGUMENT_UNIFORM_TEXEL_BUFFER = 7,
  LLSPV_ARGUMENT_STORAGE_TEXEL_BUFFER = 8,
  LLSPV_ARGUMENT_SAMPLER = 9
} llspv_argument_kind;

typedef struct llspv_argument {
  const char *name; /* empty if it has none */
  llspv_argument_kind kind;
  int is_address; /* whether the value is a buffer's device address */
  uint32_t set, binding;
  uint32_t offset, size; /* of a value; the size of any other argument is 0 */
  uint32_t size_id;      /* of local memory */
  /* Words of the push constants, for an image's format and a sampler's flags, in OpenCL C's numbers. */
  uint32_t channel_order_offset, channel_data_type_offset, mask_offset;
} llspv_argument;

typedef struct llspv_variable {
  const char *name;
  uint32_t offset, size;
} llspv_variable;

typedef struct llspv_format {
  const char *text;     /* for C's printf */
  const uint8_t *sizes; /* of its arguments */
  size_t size_count;
} llspv_format;

typedef struct llspv_kernel {
  const char *name; /* of its entry point */
  const llspv_argument *const *arguments;
  size_t argument_count;
  uint32_t push_constant_bytes;    /* the size of its range, which starts at 0 */
  uint32_t required_local_size[3]; /* or zeros */
  uint32_t subgroup_size;          /* that the host must ask for, or 0 */

  uint32_t local_size_ids[3], global_offset_ids[3], work_dim_id;
  /* With LLSPV_OPTION_NON_UNIFORM_GROUPS, push constants of three words each. */
  uint32_t first_id_offset, first_group_offset;
  uint32_t global_offset_offset, global_size_offset, group_count_offset, enqueued_local_size_offset;

  /* The CLK_* flags of the samplers that the source defines, which are in set 0, by binding. */
  const uint32_t *literal_samplers;
  size_t literal_sampler_count;

  /* The program's variables are in a storage buffer at binding 0. It starts as the initial bytes, and then zeros. */
  uint32_t variable_set, variable_bytes;
  const void *initial_bytes;
  size_t initial_size;
  const llspv_variable *variables;
  size_t variable_count;

  /* printf appends to a storage buffer at binding 0. Each record starts with the index of its format. */
  uint32_t printf_set;
  const llspv_format *formats;
  size_t format_count;
} llspv_kernel;

/* There are none unless kernels were just compiled for Vulkan. They last as long as the output. */
LLSPV_API size_t llspv_kernel_count(const llspv_compiler *compiler);
/* NULL past the last. */
LLSPV_API const llspv_kernel *llspv_kernel_at(const llspv_compiler *compiler, size_t index);

/* ---- Diagnostics ---- */

typedef enum llspv_severity {
  LLSPV_SEVERITY_ERROR = 0,
  LLSPV_SEVERITY_WARNING = 1,
  LLSPV_SEVERITY_NOTE = 2
} llspv_severity;

/* No string is NULL: what is unknown is empty, or 0. */
typedef struct llspv_diagnostic {
  llspv_severity severity;
  const char *text;      /* ready to print: the place, the message, and the line or instruction at fault */
  const char *message;   /* alone */
  const char *file;      /* the program's own source if the IR has debug locations, or else the input's name */
  unsigned line, column; /* in that file, from 1 */
  const char *function;  /* demangled */
} llspv_diagnostic;

LLSPV_API size_t llspv_diagnostic_count(const llspv_compiler *compiler);
/* NULL past the last. */
LLSPV_API const llspv_diagnostic *llspv_diagnostic_at(const llspv_compiler *compiler, size_t index);

#ifdef __cplusplus
}
#endif

#endif
