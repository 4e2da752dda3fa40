#include "report/index.h"

#include "base/bits.h"
#include "base/limits.h"

static const uint32_t no_instruction[] = {1U << SpvWordCountShift | SpvOpNop};

Str inst_string(const SpirvIndex *index, const uint32_t *inst, uint32_t at) {
  if (at >= spirv_word_count(inst)) return STR("");
  return spirv_string(&index->ctx->arena, inst + at, spirv_word_count(inst) - at);
}

IdFacts *id_facts(const SpirvIndex *index, uint32_t id) {
  IdFacts *facts = map_get(&index->ids, id);
  return facts ? facts : index->undefined;
}

IdFacts *id_at(const SpirvIndex *index, const uint32_t *inst, uint32_t at) {
  IdFacts *facts = id_facts(index, spirv_word(inst, at));
  return inst != no_instruction && facts->inst != no_instruction && facts->inst < inst ? facts : index->undefined;
}

const uint32_t *id_decoration(const IdFacts *facts, SpvDecoration kind) {
  for (uint32_t i = 0; i < facts->decorations.count; i++)
    if (spirv_word(facts->decorations.items[i], 2) == (uint32_t)kind) return facts->decorations.items[i];
  return NULL;
}

Member id_member(const IdFacts *facts, uint32_t member) {
  const Member *found = map_get(&facts->members, member);
  return found ? *found : (Member){0};
}

uint64_t id_number(const IdFacts *facts) {
  if (id_opcode(facts) != SpvOpConstant && id_opcode(facts) != SpvOpSpecConstant) return 0;
  return (uint64_t)spirv_word(facts->inst, 4) << 32 | spirv_word(facts->inst, 3);
}

uint32_t decoration_number(const IdFacts *facts, SpvDecoration kind) {
  const uint32_t *decoration = id_decoration(facts, kind);
  return decoration ? spirv_word(decoration, 3) : 0;
}

IdFacts *variable_pointee(const SpirvIndex *index, const uint32_t *variable) {
  return id_at(index, id_at(index, variable, 1)->inst, 3);
}

IdFacts *variable_element(const SpirvIndex *index, const IdFacts *variable) {
  IdFacts *type = variable_pointee(index, variable->inst);
  for (uint32_t depth = 0; depth < LIMIT_NESTING; depth++) {
    if (id_opcode(type) != SpvOpTypeArray && id_opcode(type) != SpvOpTypeRuntimeArray) break;
    type = id_at(index, type->inst, 2);
  }
  return type;
}

uint32_t member_count(const IdFacts *type) {
  return id_opcode(type) == SpvOpTypeStruct ? spirv_word_count(type->inst) - 2 : 0;
}

IdFacts *last_member(const SpirvIndex *index, const IdFacts *type) {
  return id_at(index, type->inst, spirv_word_count(type->inst) - 1);
}

// Follows loads, access chains and sampled images back. All three have their source in word 3.
IdFacts *source_variable(const SpirvIndex *index, IdFacts *image) {
  for (uint32_t steps = 0; steps < LIMIT_NESTING && image != index->undefined; steps++) {
    if (id_opcode(image) == SpvOpVariable) return image;
    image = id_at(index, image->inst, 3);
  }
  return index->undefined;
}

const uint32_t *entry_mode(const EntryFacts *entry, SpvExecutionMode mode) {
  for (uint32_t i = 0; i < entry->function->modes.count; i++)
    if (spirv_word(entry->function->modes.items[i], 2) == (uint32_t)mode) return entry->function->modes.items[i];
  return NULL;
}

const uint32_t *entry_workgroup_size(const SpirvIndex *index, const EntryFacts *entry, uint64_t size[3]) {
  const uint32_t *inst = entry_mode(entry, SpvExecutionModeLocalSize);
  if (!inst) inst = entry_mode(entry, SpvExecutionModeLocalSizeId);
  // A constant that is the built-in overrides the modes.
  if (index->workgroup_size && spirv_word(entry->inst, 1) == SpvExecutionModelGLCompute) inst = index->workgroup_size;
  for (uint32_t i = 0; inst && i < 3; i++) {
    uint32_t word = spirv_word(inst, 3 + i);
    size[i] = spirv_opcode(inst) == SpvOpExecutionMode ? word : id_number(id_facts(index, word));
  }
  return inst;
}

// Variables that are blocks overlap, so the largest counts. The others are laid out as in std430, in any order, so each
// may come after some padding.
uint64_t entry_workgroup_memory(const SpirvIndex *index, const EntryFacts *entry) {
  uint64_t largest_block = 0, total = 0, count = 0, least_alignment = UINT32_MAX;
  for (uint32_t i = 0; i < entry->variables.count; i++) {
    if (variable_storage(entry->variables.items[i]) != SpvStorageClassWorkgroup) continue;
    const IdFacts *type = variable_pointee(index, entry->variables.items[i]->inst);
    if (id_decoration(type, SpvDecorationBlock)) {
      largest_block = max_u64(largest_block, type->layout.size);
      continue;
    }
    uint64_t alignment = max_u64(type->layout.alignment[RULES_STORAGE], 1);
    total += alignment + align_up(type->layout.size, alignment);
    least_alignment = min_u64(least_alignment, alignment);
    count++;
  }
  return largest_block + total - count * least_alignment;
}

const char *descriptor_type(const SpirvIndex *index, const IdFacts *variable) {
  if (!id_decoration(variable, SpvDecorationDescriptorSet) || !id_decoration(variable, SpvDecorationBinding))
    return NULL;
  const IdFacts *type = variable_element(index, variable);
  uint32_t storage = variable_storage(variable);
  if (storage == SpvStorageClassStorageBuffer || id_decoration(type, SpvDecorationBufferBlock)) return "STORAGE_BUFFER";
  if (storage == SpvStorageClassUniform) return "UNIFORM_BUFFER";
  uint32_t dim = image_field(type->inst, IMAGE_DIM);
  bool is_storage = image_field(type->inst, IMAGE_SAMPLED) == IMAGE_USE_STORAGE;
  switch (id_opcode(type)) {
  case SpvOpTypeSampler: return "SAMPLER";
  case SpvOpTypeSampledImage: return "COMBINED_IMAGE_SAMPLER";
  case SpvOpTypeAccelerationStructureKHR: return "ACCELERATION_STRUCTURE_KHR";
  case SpvOpTypeImage:
    if (dim == SpvDimSubpassData) return "INPUT_ATTACHMENT";
    if (dim == SpvDimBuffer) return is_storage ? "STORAGE_TEXEL_BUFFER" : "UNIFORM_TEXEL_BUFFER";
    return is_storage ? "STORAGE_IMAGE" : "SAMPLED_IMAGE";
  default: return NULL;
  }
}

uint64_t descriptor_count(const SpirvIndex *index, const IdFacts *variable) {
  IdFacts *whole = variable_pointee(index, variable->inst), *element = variable_element(index, variable);
  uint64_t count = 1;
  for (const IdFacts *array = whole; array != element; array = id_at(index, array->inst, 2))
    count *= id_number(id_at(index, array->inst, 3));
  return count;
}

Str descriptor_key(const SpirvIndex *index, const IdFacts *variable) {
  return str_format(&index->ctx->arena, "%u %u %s", decoration_number(variable, SpvDecorationDescriptorSet),
                    decoration_number(variable, SpvDecorationBinding), descriptor_type(index, variable));
}

uint32_t descriptor_access(const SpirvIndex *index, const IdFacts *variable) {
  const IdFacts *type = variable_element(index, variable);
  uint32_t access = id_opcode(type) == SpvOpTypeStruct ? type->member_access : ACCESS_READ | ACCESS_WRITE;
  if (id_decoration(variable, SpvDecorationNonWritable)) access &= ACCESS_READ;
  if (id_decoration(variable, SpvDecorationNonReadable)) access &= ACCESS_WRITE;
  return access;
}

static IdFacts *ensure_facts(SpirvIndex *index, uint32_t id) {
  IdFacts *facts = MAP_ENSURE(&index->ctx->arena, &index->ids, id, IdFacts);
  if (!facts->inst) *facts = (IdFacts){.id = id, .inst = no_instruction};
  return facts;
}

// For an OpMemberName or an OpMemberDecorate.
static Member *ensure_member(SpirvIndex *index, const uint32_t *inst) {
  return MAP_ENSURE(&index->ctx->arena, &ensure_facts(index, spirv_word(inst, 1))->members, spirv_word(inst, 2),
                    Member);
}

static void decorate_member(Member *member, const uint32_t *inst) {
  switch (spirv_word(inst, 3)) {
  case SpvDecorationOffset:
    member->offset = spirv_word(inst, 4);
    member->has_offset = true;
    break;
  case SpvDecorationMatrixStride: member->matrix_stride = spirv_word(inst, 4); break;
  case SpvDecorationLocation: member->location = inst; break;
  case SpvDecorationBuiltIn: member->builtin = inst; break;
  case SpvDecorationRowMajor: member->is_row_major = true; break;
  case SpvDecorationNonWritable: member->is_read_only = true; break;
  case SpvDecorationNonReadable: member->is_write_only = true; break;
  default: break;
  }
}

// Only the first of each kind is kept, so that the lists stay short; of a parameter's attributes, only ByVal.
static void add_decoration(SpirvIndex *index, IdFacts *facts, const uint32_t *decoration) {
  uint32_t kind = spirv_word(decoration, 2);
  if (kind == SpvDecorationFuncParamAttr && spirv_word(decoration, 3) != SpvFunctionParameterAttributeByVal) return;
  if (spirv_enumerant(SpvKindDecoration, kind) && !id_decoration(facts, (SpvDecoration)kind))
    VEC_PUSH(&index->ctx->arena, &facts->decorations, decoration);
}

static void apply_group(SpirvIndex *index, const uint32_t *inst) {
  const IdFacts *group = id_facts(index, spirv_word(inst, 1));
  for (uint32_t at = 2; at < spirv_word_count(inst); at++)
    for (uint32_t i = 0; i < group->decorations.count; i++)
      add_decoration(index, ensure_facts(index, inst[at]), group->decorations.items[i]);
}

static void note_type(const SpirvIndex *index, IdFacts *type) {
  lay_out_spirv_type(index, type);
  const IdFacts *part = id_at(index, type->inst, 2);
  uint64_t locations = type->layout.size > 16 ? 2 : 1;
  switch (id_opcode(type)) {
  case SpvOpTypeFloat: // one with an encoding, such as bfloat16, is outside the float controls
    if (spirv_word_count(type->inst) == 3 && is_power_of_two(type->inst[2])) type->float_widths = type->inst[2];
    break;
  case SpvOpTypeVector: type->float_widths = part->float_widths; break;
  case SpvOpTypeMatrix:
  case SpvOpTypeArray: {
    uint64_t length =
        id_opcode(type) == SpvOpTypeMatrix ? spirv_word(type->inst, 3) : id_number(id_at(index, type->inst, 3));
    type->float_widths = part->float_widths;
    locations = length * part->locations;
    break;
  }
  case SpvOpTypeStruct: locations = 0; break;
  default: break;
  }
  for (uint32_t i = 0; i < member_count(type); i++) {
    Member member = id_member(type, i);
    type->member_access |= (member.is_write_only ? 0U : ACCESS_READ) | (member.is_read_only ? 0U : ACCESS_WRITE);
    type->float_widths |= id_at(index, type->inst, 2 + i)->float_widths;
    locations += id_at(index, type->inst, 2 + i)->locations;
  }
  type->locations = (uint32_t)min_u64(locations, UINT32_MAX);
}

static void note_declaration(SpirvIndex *index, const uint32_t *inst) {
  Arena *arena = &index->ctx->arena;
  uint32_t subject = spirv_word(inst, 1);
  switch (spirv_opcode(inst)) {
  case SpvOpName: ensure_facts(index, subject)->name = inst_string(index, inst, 2); break;
  case SpvOpMemberName: ensure_member(index, inst)->name = inst_string(index, inst, 3); break;
  case SpvOpDecorate: add_decoration(index, ensure_facts(index, subject), inst); break;
  case SpvOpGroupDecorate: apply_group(index, inst); break;
  case SpvOpMemberDecorate: decorate_member(ensure_member(index, inst), inst); break;
  case SpvOpMemoryModel:
    index->addressing = subject;
    index->is_kernel = spirv_word(inst, 2) == SpvMemoryModelOpenCL;
    break;
  case SpvOpVariable: VEC_PUSH(arena, &index->variables, id_facts(index, spirv_result(inst))); break;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId: {
    IdFacts *function = ensure_facts(index, subject);
    VEC_PUSH(arena, &function->modes, inst);
    break;
  }
  case SpvOpEntryPoint: {
    EntryFacts entry = {inst, inst_string(index, inst, 3), ensure_facts(index, spirv_word(inst, 2)), {0}, {0}};
    VEC_PUSH(arena, &index->entry_points, entry);
    break;
  }
  case SpvOpConstantComposite:
  case SpvOpSpecConstantComposite: {
    const uint32_t *builtin = id_decoration(id_facts(index, spirv_result(inst)), SpvDecorationBuiltIn);
    if (builtin && spirv_word(builtin, 3) == SpvBuiltInWorkgroupSize) index->workgroup_size = inst;
    break;
  }
  case SpvOpSpecConstant:
  case SpvOpSpecConstantTrue:
  case SpvOpSpecConstantFalse: VEC_PUSH(arena, &index->specializations, id_facts(index, spirv_result(inst))); break;
  default:
    if (!spirv_op_has_type(spirv_opcode(inst)) && id_facts(index, subject)->inst == inst)
      note_type(index, id_facts(index, subject));
  }
}

static bool is_global_variable(const SpirvIndex *index, const IdFacts *facts) {
  return id_opcode(facts) == SpvOpVariable && facts->inst < index->words.items + index->code;
}

static void note_sign_extension(const SpirvIndex *index, const uint32_t *inst) {
  source_variable(index, id_at(index, inst, spirv_opcode(inst) == SpvOpImageWrite ? 1 : 3))->is_sign_extended = true;
}

static void note_references(SpirvIndex *index, IdFacts *function, const uint32_t *inst) {
  Arena *arena = &index->ctx->arena;
  if (spirv_opcode(inst) == SpvOpFunctionCall) VEC_PUSH(arena, &function->references, spirv_word(inst, 3));
  if (spirv_op_has_type(spirv_opcode(inst))) function->float_widths |= id_at(index, inst, 1)->float_widths;
  for (OperandWalk walk = spirv_walk(inst); spirv_walk_next(&walk);) {
    if (walk.kind == SpvKindIdRef && is_global_variable(index, id_facts(index, inst[walk.at])))
      VEC_PUSH(arena, &function->references, inst[walk.at]);
    if (walk.kind == SpvKindImageOperands && inst[walk.at] & SpvImageOperandsSignExtendMask)
      note_sign_extension(index, inst);
  }
}

static void find_variables(SpirvIndex *index, EntryFacts *entry, uint32_t mark) {
  Arena *arena = &index->ctx->arena;
  WordVec pending = {0};
  for (OperandWalk walk = spirv_walk(entry->inst); spirv_walk_next(&walk);)
    if (walk.kind == SpvKindIdRef) VEC_PUSH(arena, &pending, entry->inst[walk.at]);
  for (uint32_t i = 0; i < pending.count; i++) {
    IdFacts *facts = id_facts(index, pending.items[i]);
    if (facts->mark == mark) continue;
    facts->mark = mark;
    if (is_global_variable(index, facts)) VEC_PUSH(arena, &entry->variables, facts);
    if (id_opcode(facts) == SpvOpFunction) VEC_PUSH(arena, &entry->functions, facts);
    for (uint32_t r = 0; r < facts->references.count; r++) VEC_PUSH(arena, &pending, facts->references.items[r]);
  }
}

SpirvIndex spirv_index_build(Context *ctx, WordVec module) {
  if (module.items[3] > LIMIT_ID_BOUND + 1U) fail(ctx, "the module's id bound is over SPIR-V's limit");
  SpirvIndex index = {.ctx = ctx, .words = module, .body = SPIRV_HEADER_WORDS, .code = module.count};
  index.undefined = ARENA_NEW(&ctx->arena, IdFacts);
  index.undefined->inst = no_instruction;
  IdFacts *function = NULL;
  FOR_SPIRV(inst, &index, SPIRV_HEADER_WORDS) {
    SpvOp opcode = spirv_opcode(inst);
    uint32_t at = (uint32_t)(inst - module.items);
    if (at == index.body && (opcode == SpvOpCapability || opcode == SpvOpExtension))
      index.body += spirv_word_count(inst);
    if (spirv_result(inst) && id_facts(&index, spirv_result(inst))->inst == no_instruction)
      ensure_facts(&index, spirv_result(inst))->inst = inst;
    if (opcode == SpvOpFunction) {
      if (!function) index.code = at;
      function = ensure_facts(&index, spirv_result(inst));
      VEC_PUSH(&ctx->arena, &index.functions, function);
    }
    if (function)
      note_references(&index, function, inst);
    else
      note_declaration(&index, inst);
  }
  for (uint32_t i = 0; i < index.entry_points.count; i++) find_variables(&index, &index.entry_points.items[i], i + 1);
  return index;
}
