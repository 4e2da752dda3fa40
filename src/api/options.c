// From the text of each option to its value.
#include "api/compiler.h"
#include "spirv/target.h"

#define SWITCH "off|on"
#define VERSIONS "|1.0|1.1|1.2|1.3|1.4|1.5|1.6"

enum { OLDEST_LLVM = 14 };

// The choices are in the order of their enums. With none, any text will do.
static const struct {
  char title[32];
  char choices[80];
} rows[OPTION_COUNT] = {
    [LLSPV_OPTION_INPUT] = {"input", "auto|llvm|spirv"},
    [LLSPV_OPTION_OUTPUT] = {"output", "auto|spv|spvasm|spt|ll|bc|explain|reflect|specializations"},
    [LLSPV_OPTION_PROFILE] = {"profile", "native|llc|llvm-spirv"},
    [LLSPV_OPTION_SPIRV_VERSION] = {"SPIR-V version", VERSIONS},
    [LLSPV_OPTION_MAX_SPIRV_VERSION] = {"SPIR-V version", VERSIONS},
    [LLSPV_OPTION_DEBUG_INFO] = {"debug format",
                                 "none|auto|lines|legacy|ocl-100|nonsemantic-shader-100|nonsemantic-shader-200"},
    [LLSPV_OPTION_FP_CONTRACT] = {"contraction mode", "on|off|fast"},
    [LLSPV_OPTION_PROMOTE_ALLOCAS] = {"setting", SWITCH},
    [LLSPV_OPTION_EXTRA_DEBUG_EXPRESSIONS] = {"setting", SWITCH},
    [LLSPV_OPTION_AUXILIARY_DATA] = {"setting", SWITCH},
    [LLSPV_OPTION_ARGUMENT_TYPE_STRINGS] = {"setting", SWITCH},
    [LLSPV_OPTION_FORCE_WORD_ACCESS] = {"setting", SWITCH},
    [LLSPV_OPTION_ALL_NAMES] = {"setting", SWITCH},
    [LLSPV_OPTION_LLVM_VERSION] = {"LLVM version", "|14|15|16|17|18|19|20|21|22|23"},
    [LLSPV_OPTION_BUILTIN_NAMES] = {"set of builtin names", "CL1.2|CL2.0|SPV-IR"},
    [LLSPV_OPTION_BUILTIN_FORM] = {"builtin form", "function|global"},
    [LLSPV_OPTION_ARGUMENT_NAME_METADATA] = {"setting", SWITCH},
    [LLSPV_OPTION_CODE_ADDRESS_SPACE] = {"setting", SWITCH},
};

static uint32_t find_choice(llspv_compiler *c, llspv_option option, const char *value) {
  Str rest = str_of(rows[option].choices);
  for (uint32_t index = 0; rest.size; index++)
    if (str_is(str_split(&rest, '|'), value)) return index;
  Buffer list = {.arena = &c->ctx.arena};
  for (rest = str_of(rows[option].choices); rest.size;) {
    Str choice = str_split(&rest, '|');
    buffer_format(&list, "%s%.*s", list.size == 0 ? "" : rest.size ? ", " : " or ", STR_ARG(choice));
  }
  fail_option(&c->ctx, "unknown %s '%s'; use %s", rows[option].title, value, buffer_finish(&list).data);
}

void check_setting(llspv_compiler *c, llspv_option option, const char *value) {
  if ((unsigned)option >= OPTION_COUNT) fail_option(&c->ctx, "this version of llspv has no option %d", (int)option);
  if (value && rows[option].choices[0]) find_choice(c, option, value);
}

static uint32_t choice(llspv_compiler *c, llspv_option option) {
  return c->settings[option] ? find_choice(c, option, c->settings[option]) : 0;
}

static Str text(const llspv_compiler *c, llspv_option option) {
  return str_of(c->settings[option] ? c->settings[option] : "");
}

static uint32_t spirv_version(llspv_compiler *c, llspv_option option) {
  return choice(c, option) ? SPIRV_VERSION(1, choice(c, option) - 1) : 0;
}

static uint32_t llvm_version(llspv_compiler *c) {
  if (choice(c, LLSPV_OPTION_LLVM_VERSION)) return OLDEST_LLVM + choice(c, LLSPV_OPTION_LLVM_VERSION) - 1;
  bool is_for_any_llvm = c->output_kind == OUTPUT_BITCODE && choice(c, LLSPV_OPTION_BUILTIN_NAMES) != DIALECT_SPIRV;
  return is_for_any_llvm ? OLDEST_LLVM : FIRST_OPAQUE_LLVM;
}

void apply_settings(llspv_compiler *c) {
  c->input_kind = (InputKind)choice(c, LLSPV_OPTION_INPUT);
  c->output_kind = (OutputKind)choice(c, LLSPV_OPTION_OUTPUT);
  c->ctx.options = (Options){
      .profile = (Profile)choice(c, LLSPV_OPTION_PROFILE),
      .triple = text(c, LLSPV_OPTION_TARGET),
      .spirv_version = spirv_version(c, LLSPV_OPTION_SPIRV_VERSION),
      .max_spirv_version = spirv_version(c, LLSPV_OPTION_MAX_SPIRV_VERSION),
      .extensions = text(c, LLSPV_OPTION_EXTENSIONS),
      .avoided_capabilities = text(c, LLSPV_OPTION_AVOID_CAPABILITIES),
      .print_after = text(c, LLSPV_OPTION_PRINT_AFTER),
      .debug_format = (DebugFormat)choice(c, LLSPV_OPTION_DEBUG_INFO),
      .fp_contract = (FpContract)choice(c, LLSPV_OPTION_FP_CONTRACT),
      .unknown_intrinsics = text(c, LLSPV_OPTION_UNKNOWN_INTRINSICS),
      .allow_extra_debug_expressions = choice(c, LLSPV_OPTION_EXTRA_DEBUG_EXPRESSIONS),
      .preserve_auxiliary_data = choice(c, LLSPV_OPTION_AUXILIARY_DATA),
      .argument_types_as_strings = choice(c, LLSPV_OPTION_ARGUMENT_TYPE_STRINGS),
      .promote_allocas = choice(c, LLSPV_OPTION_PROMOTE_ALLOCAS),
      .force_word_access = choice(c, LLSPV_OPTION_FORCE_WORD_ACCESS),
      .emits_all_names = choice(c, LLSPV_OPTION_ALL_NAMES) || choice(c, LLSPV_OPTION_DEBUG_INFO) != DEBUG_FORMAT_NONE ||
                         choice(c, LLSPV_OPTION_PROFILE) == PROFILE_LLVM_SPIRV,
      .llvm_version = llvm_version(c),
      .builtin_dialect = (BuiltinDialect)choice(c, LLSPV_OPTION_BUILTIN_NAMES),
      .builtins_as_globals = choice(c, LLSPV_OPTION_BUILTIN_FORM),
      .argument_name_metadata = choice(c, LLSPV_OPTION_ARGUMENT_NAME_METADATA),
      .function_pointer_space = choice(c, LLSPV_OPTION_CODE_ADDRESS_SPACE),
      .specializations = text(c, LLSPV_OPTION_SPECIALIZATIONS),
  };
}
