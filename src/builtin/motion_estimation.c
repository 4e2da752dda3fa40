// cl_intel_device_side_avc_motion_estimation. intel_sub_group_avc_ime_set_x is OpSubgroupAvcImeSetXINTEL, so the
// grammar serves as the table. Where only the common "mce" form of an operation exists, conversions wrap it.
#include "builtin/family.h"

#define FUNCTION_PREFIX "intel_sub_group_avc_"
#define OPCODE_PREFIX "OpSubgroupAvc"

// Where the two names differ in more than case. Rows that share a C name differ in their number of arguments.
typedef struct Irregular {
  char name[48];
  uint8_t argument_count; // or 0 for any
  uint16_t opcode;
} Irregular;

#define AVC(name) SpvOpSubgroupAvc##name##INTEL
static const Irregular irregulars[] = {
    {"mce_get_best_inter_distortion", 0, AVC(MceGetBestInterDistortions)},
    {"mce_get_inter_minor_shapes", 0, AVC(MceGetInterMinorShape)},
    {"sic_set_skc_bilinear_filter_enable", 0, AVC(SicSetBilinearFilterEnable)},
    {"sic_configure_ipe", 8, AVC(SicConfigureIpeLuma)},
    {"sic_configure_ipe", 11, AVC(SicConfigureIpeLumaChroma)},
    {"ref_evaluate_with_multi_reference", 5, AVC(RefEvaluateWithMultiReferenceInterlaced)},
    {"sic_evaluate_with_multi_reference", 5, AVC(SicEvaluateWithMultiReferenceInterlaced)},
    {"ime_get_streamout_major_shape_motion_vectors", 2, AVC(ImeGetStreamoutSingleReferenceMajorShapeMotionVectors)},
    {"ime_get_streamout_major_shape_distortions", 2, AVC(ImeGetStreamoutSingleReferenceMajorShapeDistortions)},
    {"ime_get_streamout_major_shape_reference_ids", 2, AVC(ImeGetStreamoutSingleReferenceMajorShapeReferenceIds)},
    {"ime_get_streamout_major_shape_motion_vectors", 3, AVC(ImeGetStreamoutDualReferenceMajorShapeMotionVectors)},
    {"ime_get_streamout_major_shape_distortions", 3, AVC(ImeGetStreamoutDualReferenceMajorShapeDistortions)},
    {"ime_get_streamout_major_shape_reference_ids", 3, AVC(ImeGetStreamoutDualReferenceMajorShapeReferenceIds)},
};

static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

// 0 if there is none. A count of 0 matches any.
static uint32_t opcode_named(Module *m, Str name, uint32_t argument_count) {
  for (const Irregular *row = irregulars; row < irregulars + COUNT_OF(irregulars); row++)
    if (str_is(name, row->name) && (!row->argument_count || !argument_count || row->argument_count == argument_count))
      return row->opcode;
  Buffer text = {.arena = m->scratch};
  buffer_text(&text, OPCODE_PREFIX);
  for (size_t i = 0; i < name.size; i++) {
    char c = name.data[i];
    bool starts_word = i == 0 || name.data[i - 1] == '_';
    if (c != '_') buffer_char(&text, starts_word && c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c);
  }
  buffer_text(&text, "INTEL");
  const GrammarEntry *entry = spirv_op_entry_named(buffer_finish(&text));
  return entry ? entry->value : 0;
}

static Str common_form(Module *m, Str name) {
  str_split(&name, '_');
  return str_format(m->scratch, "mce_%.*s", STR_ARG(name));
}

static bool is_payload(const Type *type) {
  return type->kind == TYPE_TARGET && str_ends_with(type->name, "PayloadINTEL");
}

static Value *convert_state(Call *c, Value *state, Str from, Str to, Type *type) {
  Str name = str_format(c->m->scratch, "%.*s_convert_to_%.*s_%s", STR_ARG(from), STR_ARG(to),
                        is_payload(state->type) ? "payload" : "result");
  uint32_t opcode = opcode_named(c->m, name, 1);
  require_signature(c, opcode && state->type->kind == TYPE_TARGET);
  return build_spirv(&c->b, opcode, type, &state, 1);
}

static Value *build_checked(Call *c, uint32_t opcode, Type *type, Value *const *values, uint32_t count) {
  require_signature(c, opcode && spirv_op_entry(opcode)->operand_count == count + 2 && type->kind != TYPE_VOID &&
                           type->kind != TYPE_POINTER);
  return build_operation(c, opcode, type, values, count);
}

static Value *lower_common_form(Call *c, Str name) {
  Module *m = c->m;
  require_signature(c, c->count > 0);
  Str unit = str_take(name, strlen("ime"));
  Value **values = arena_copy(m->scratch, c->arguments, c->count * sizeof(Value *)), **state = &values[c->count - 1];
  bool updates = is_payload((*state)->type);
  Type *common =
      type_target(m, updates ? STR("spirv.AvcMcePayloadINTEL") : STR("spirv.AvcMceResultINTEL"), NULL, 0, NULL, 0);
  *state = convert_state(c, *state, unit, STR("mce"), common);
  Value *result =
      build_checked(c, opcode_named(m, common_form(m, name), 0), updates ? common : c->type, values, c->count);
  return updates ? convert_state(c, result, STR("mce"), unit, c->type) : result;
}

// An evaluation's one sampler goes with each of its images.
static Value *lower_motion_estimation(Call *c) {
  Module *m = c->m;
  Str name = str_drop(c->builtin->stem, strlen(FUNCTION_PREFIX));
  uint32_t opcode = opcode_named(m, name, c->count);
  if (!opcode) return lower_common_form(c, name);
  Value *sampler = NULL;
  for (uint32_t i = 0; i < c->count; i++)
    if (c->arguments[i]->type->handle == HANDLE_SAMPLER) sampler = c->arguments[i];
  ValueVec values = {0};
  for (uint32_t i = 0; i < c->count; i++) {
    Value *value = c->arguments[i];
    if (sampler && value->type->handle == HANDLE_IMAGE)
      value = build_spirv(&c->b, SpvOpVmeImageINTEL, type_handle_like(m, HANDLE_VME_IMAGE, value->type),
                          VALUES(value, sampler));
    if (value != sampler) VEC_PUSH(m->scratch, &values, value);
  }
  return build_checked(c, opcode, c->type, values.items, values.count);
}

bool resolve_motion_estimation(Module *m, Builtin *builtin) {
  Str name = builtin->stem;
  builtin->lower = lower_motion_estimation;
  return str_eat(&name, FUNCTION_PREFIX) && (opcode_named(m, name, 0) || opcode_named(m, common_form(m, name), 0));
}

static Str function_named_for(Module *m, uint32_t opcode, Str camel) {
  for (const Irregular *row = irregulars; row < irregulars + COUNT_OF(irregulars); row++)
    if (row->opcode == opcode) return str_format(m->scratch, FUNCTION_PREFIX "%s", row->name);
  Buffer text = {.arena = m->scratch};
  buffer_text(&text, FUNCTION_PREFIX);
  for (size_t i = 0; i < camel.size; i++) {
    char c = camel.data[i];
    if (i && is_upper(c)) buffer_char(&text, '_');
    buffer_char(&text, is_upper(c) ? (char)(c - 'A' + 'a') : c);
  }
  return buffer_finish(&text);
}

bool is_motion_estimation(uint32_t opcode) {
  return opcode >= AVC(MceGetDefaultInterBaseMultiReferencePenalty) && opcode <= AVC(SicGetInterRawSads);
}

// Only the offsets of references, and one flag, are signed.
bool is_signed_motion_operand(uint32_t opcode, uint32_t index) {
  switch (opcode) {
  case AVC(ImeSetSingleReference):
  case AVC(ImeAdjustRefOffset): return index == 0;
  case AVC(ImeSetDualReference): return index <= 1;
  case AVC(ImeRefWindowSize): return index == 1;
  default: return false;
  }
}

Value *raise_motion_estimation(Raising *r) {
  Str name = r->inst->op == OP_SPIRV ? str_of(spirv_op_name(r->operation)) : STR("");
  if (!str_eat(&name, OPCODE_PREFIX) || !str_eat_suffix(&name, "INTEL")) return NULL;
  Value *sampler = NULL;
  for (uint32_t i = 0; i < r->count; i++) {
    Value *value = r->operands[i];
    if (is_spirv(value, SpvOpVmeImageINTEL)) {
      sampler = operand(value, 1);
      value = operand(value, 0);
    }
    if (sampler && is_payload(value->type)) pass(r, sampler, false);
    pass(r, value, !is_signed_motion_operand(r->operation, i));
  }
  return call_builtin(r, function_named_for(r->m, r->operation, name), r->type);
}
