// From the text of each option to its value, and whether a route obeys it.
#include "api/compiler.h"
#include "spirv/target.h"

enum { OLDEST_LLVM = 14, MOST_CHOICES = 11 };
enum { WITH_SPIRV = IR_TO_SPIRV | SPIRV_TO_IR | SPIRV_TO_SPIRV | SPIRV_TO_REPORT, ANY_ROUTE = WITH_SPIRV | IR_TO_IR };

static const struct {
  char flag[40], noun[24], choices[MOST_CHOICES + 1][24], neutral[6];
  uint8_t obeyed, refused;
} rows[OPTION_COUNT] = {
#define OPTION(name, ...) [LLSPV_OPTION_##name] = {__VA_ARGS__},
#include "base/option.def"
};

static uint32_t find_choice(llspv_compiler *c, llspv_option option, const char *value) {
  uint32_t count = 1; // only the first may be empty
  while (rows[option].choices[count][0]) count++;
  for (uint32_t i = 0; i < count; i++)
    if (strcmp(rows[option].choices[i], value) == 0) return i;
  Buffer list = {.arena = &c->ctx.arena};
  for (uint32_t i = 0; i < count; i++)
    buffer_format(&list, "%s%s", list.size == 0 ? "" : i + 1 < count ? ", " : " or ", rows[option].choices[i]);
  fail_option(&c->ctx, "unknown %s '%s'; use %s", rows[option].noun, value, buffer_finish(&list).data);
}

void check_setting(llspv_compiler *c, llspv_option option, const char *value) {
  if ((unsigned)option >= OPTION_COUNT) fail_option(&c->ctx, "this version of llspv has no option %d", (int)option);
  if (value && rows[option].noun[0]) find_choice(c, option, value);
}

static uint32_t choice(llspv_compiler *c, llspv_option option) {
  return c->settings[option] ? find_choice(c, option, c->settings[option]) : 0;
}

static Str text(const llspv_compiler *c, llspv_option option) {
  return str_of(c->settings[option] ? c->settings[option] : "");
}

static uint32_t version(Str text) {
  bool is_spirv = str_eat(&text, "1.");
  uint64_t number = 0;
  str_eat_number(&text, &number);
  return is_spirv ? SPIRV_VERSION(1, number) : (uint32_t)number;
}

static Profile profile_in(uint32_t column) {
  return (Profile){
#define POLICY(name, ...) .name = (const bool[]){__VA_ARGS__}[column],
#define SPELLING(name, native, llc, llvm_spirv, clspv) \
  .name = column == 0 ? (native) : column == 1 ? (llc) : column == 2 ? (llvm_spirv) : (clspv),
#include "base/profile.def"
  };
}

void apply_settings(llspv_compiler *c) {
  Options *o = &c->ctx.options;
#define TEXT(name, field, ...) o->field = text(c, LLSPV_OPTION_##name);
#define SWITCH(name, field, ...) o->field = choice(c, LLSPV_OPTION_##name);
#define CHOICE(name, Enum, field, ...) o->field = (Enum)choice(c, LLSPV_OPTION_##name);
#define VERSION(name, field, ...) o->field = version(text(c, LLSPV_OPTION_##name));
#include "base/option.def"
  o->profile = profile_in(o->profile_column);
  o->has_device_features = c->settings[LLSPV_OPTION_DEVICE_FEATURES] != NULL;
  o->emits_all_names |= o->debug_format != DEBUG_FORMAT_NONE || o->profile.keeps_all_names;
  if (o->profile.keeps_debug_info_if_allowed && !c->settings[LLSPV_OPTION_DEBUG_INFO] &&
      list_enables(o->extensions, SpvExtensionKHR_non_semantic_info))
    o->debug_format = DEBUG_FORMAT_SHADER100;
  bool is_for_any_llvm = o->output_kind == OUTPUT_BITCODE && o->builtin_dialect != DIALECT_SPIRV;
  if (!o->llvm_version) o->llvm_version = is_for_any_llvm ? OLDEST_LLVM : FIRST_OPAQUE_LLVM;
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
  for (size_t i = 0; i < OPTION_COUNT; i++) {
    const char *value = c->settings[i];
    uint32_t obeyed = rows[i].obeyed, accepted = c->ctx.options.is_strict ? obeyed : ANY_ROUTE & ~rows[i].refused;
    if (!value || !value[0] || accepted & route || strcmp(value, rows[i].neutral) == 0) continue;
    fail_option(&c->ctx, "%s does nothing %s; it is for the way %s", rows[i].flag, route_name(route),
                route_name(obeyed & IR_TO_SPIRV ? IR_TO_SPIRV : SPIRV_TO_IR));
  }
}
