// From the text of each option to its value, and whether a route obeys it.
#include "api/compiler.h"
#include "spirv/target.h"

#define SWITCH "off|on"
#define VERSIONS "|1.0|1.1|1.2|1.3|1.4|1.5|1.6"

enum { OLDEST_LLVM = 14 };

// Sets of routes.
enum {
  NONE = 0,
  WITH_SPIRV = IR_TO_SPIRV | SPIRV_TO_IR | SPIRV_TO_SPIRV | SPIRV_TO_REPORT,
  ANY = WITH_SPIRV | IR_TO_IR
};

static const struct {
  char flag[40], title[24], choices[80], neutral[6];
  uint8_t obeyed, harmless;
} rows[OPTION_COUNT] = {
#define OPTION(name, flag, title, choices, obeyed, harmless, neutral) \
  [LLSPV_OPTION_##name] = {flag, title, choices, neutral, obeyed, harmless},
#include "api/option.def"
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

static const char *route_name(Route route) {
  switch (route) {
  case IR_TO_SPIRV: return "from IR to SPIR-V";
  case IR_TO_IR: return "from IR to IR";
  case SPIRV_TO_IR: return "from SPIR-V to IR";
  case SPIRV_TO_SPIRV: return "from SPIR-V to SPIR-V";
  default: return "in a report on SPIR-V";
  }
}

void check_route(llspv_compiler *c, Route route) {
  bool is_strict = choice(c, LLSPV_OPTION_STRICT);
  for (size_t i = 0; i < OPTION_COUNT; i++) {
    const char *value = c->settings[i];
    uint32_t obeyed = rows[i].obeyed, accepted = is_strict ? obeyed : obeyed | rows[i].harmless;
    if (!value || !value[0] || accepted & route || strcmp(value, rows[i].neutral) == 0) continue;
    fail_option(&c->ctx, "%s does nothing %s; it is for the way %s", rows[i].flag, route_name(route),
                route_name(obeyed & IR_TO_SPIRV ? IR_TO_SPIRV : SPIRV_TO_IR));
  }
}
