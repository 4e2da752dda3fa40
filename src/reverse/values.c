// Builds values on first use: constants, with specialisation applied, and stand-ins for instructions that come later.
// Also carries over the instructions that LLVM has no form for, whose operands the grammar describes.
#include "base/bits.h"
#include "base/limits.h"
#include "ir/fold.h"
#include "reverse/reader.h"

void reader_enter(SpirvReader *r) {
  if (++r->depth > LIMIT_NESTING) reader_fail(r, "refers to itself, or is nested more than %d deep", LIMIT_NESTING);
}

Value *reader_append_pushed(SpirvReader *r, Op op, Type *type, uint32_t first) {
  uint32_t count = r->operands.count - first;
  r->operands.count = first;
  return reader_append(r, op, type, r->operands.items + first, count);
}

// Constants.

Value *reader_constant(SpirvReader *r, uint32_t id) {
  Value *value = reader_value(r, id);
  if (!is_constant(value)) reader_fail(r, "needs %%%u to be a constant", id);
  return value;
}

Value *literal_number(SpirvReader *r, Type *type, const uint32_t *literal, uint32_t count) {
  if ((type->kind != TYPE_INT && type->kind != TYPE_FLOAT) || count > LIMIT_INTEGER_BITS / 32)
    reader_fail(r, "does not fit its type");
  uint64_t words[LIMIT_INTEGER_BITS / 64];
  for (uint32_t i = 0; i < count; i++) words[i / 2] = i % 2 ? words[i / 2] | (uint64_t)literal[i] << 32 : literal[i];
  return const_words(r->m, type, words, (count + 1) / 2);
}

static Value *read_number(SpirvReader *r, const uint32_t *inst, Type *type) {
  uint64_t bits;
  if (type->handle == HANDLE_ENCODED_FLOAT)
    return const_spirv(r->m, SpvOpConstant, type, VALUES(const_literal(r->m, inst[3])));
  if (spirv_opcode(inst) == SpvOpSpecConstant && find_specialization(r, inst[2], &bits))
    return literal_number(r, type, (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)}, 2);
  return literal_number(r, type, inst + 3, spirv_word_count(inst) - 3);
}

static Value *read_bool(SpirvReader *r, const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  uint64_t bits = opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue;
  if (opcode == SpvOpSpecConstantTrue || opcode == SpvOpSpecConstantFalse) find_specialization(r, inst[2], &bits);
  return const_bool(r->m, bits != 0);
}

static Value *read_aggregate(SpirvReader *r, const uint32_t *inst, Type *type) {
  SpvOp opcode = spirv_opcode(inst);
  bool is_splat = opcode == SpvOpConstantCompositeReplicateEXT || opcode == SpvOpSpecConstantCompositeReplicateEXT;
  uint32_t count, first = r->operands.count;
  const uint32_t *words = reader_joined(r, inst,
                                        opcode == SpvOpConstantComposite ? SpvOpConstantCompositeContinuedINTEL
                                                                         : SpvOpSpecConstantCompositeContinuedINTEL,
                                        &count);
  uint64_t part_count = is_splat && type->kind != TYPE_TARGET ? type_part_count(type) : count - 3;
  if (is_splat && part_count > LIMIT_EXPANDED_ELEMENTS) reader_fail(r, "has over %d elements", LIMIT_EXPANDED_ELEMENTS);
  for (uint32_t i = 0; i < part_count; i++) reader_push(r, stored_constant(r, words[is_splat ? 3 : 3 + i]));
  r->operands.count = first;
  Value **parts = r->operands.items + first;
  if (type->kind == TYPE_TARGET) return const_spirv(r->m, SpvOpCompositeConstruct, type, parts, (uint32_t)part_count);
  return const_aggregate(r->m, type, parts, (uint32_t)part_count);
}

// An array of integers, whose bits follow each other in the instruction's words.
static Value *read_packed_data(SpirvReader *r, const uint32_t *inst, Type *type) {
  uint64_t bits = type->kind == TYPE_ARRAY && type->element->kind == TYPE_INT ? type->element->bits : 0;
  if (!is_power_of_two(bits) || type->length > (spirv_word_count(inst) - 3) * 32 / bits)
    reader_fail(r, "does not fit its type");
  Value **parts = ARENA_ARRAY(r->m->scratch, Value *, type->length);
  for (uint64_t i = 0; i < type->length; i++) {
    const uint32_t *words = inst + 3 + i * bits / 32;
    parts[i] = bits < 32 ? const_int(r->m, type->element, *words >> i * bits % 32)
                         : literal_number(r, type->element, words, (uint32_t)bits / 32);
  }
  return const_aggregate(r->m, type, parts, (uint32_t)type->length);
}

// The operations that have no LLVM instruction to fold.
static Value *read_other_constant_operation(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpCooperativeMatrixLengthKHR) // only the driver knows it
    return const_spirv(m, opcode, reader_type(r, inst[1]), VALUES(const_type(m, reader_type(r, inst[3]))));
  bool only_saturates = reader_decoration(r, inst[2], SpvDecorationSaturatedConversion) &&
                        !reader_decoration(r, inst[2], SpvDecorationFPRoundingMode);
  if (opcode < SpvOpConvertFToU || opcode > SpvOpSConvert || !only_saturates) return NULL;
  return fold_saturated_conversion(m, opcode, reader_constant(r, inst[3]), reader_type(r, inst[1]));
}

// Reads the operation as the instruction that it names, into a block of its own, and folds what that gives.
static Value *read_constant_operation(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  uint32_t count = spirv_word_count(inst) - 1;
  uint32_t *words = arena_copy(m->scratch, inst + 1, count * sizeof *words);
  words[0] = count << SpvWordCountShift | (inst[3] & SpvOpCodeMask);
  words[1] = inst[1];
  words[2] = inst[2];
  if (!r->workbench) {
    r->workbench = function_new(m, STR(""), type_function(m, m->void_type, NULL, 0, false));
    value_remove(&r->workbench->value);
  }
  Builder outer = r->b;
  Block *block = block_new(m, r->workbench);
  r->b = builder_at_end(m, block);
  Value *result = read_arithmetic(r, words);
  if (!result && spirv_opcode(words) != SpvOpCompositeConstruct) result = read_composite_operation(r, words);
  if (!result) result = read_address_operation(r, words);
  if (!result) result = read_other_constant_operation(r, words);
  r->b = outer;
  while (result && block->first) {
    Value *folded = fold_instruction(m, block->first);
    if (!folded) break;
    value_replace(block->first, folded);
  }
  if (!result || !is_constant(value_current(result)))
    reader_fail(r, "cannot be worked out: LLVM has no constant for this %s", spirv_op_name(inst[3]));
  return value_current(result);
}

static Value *read_function_pointer(SpirvReader *r, const uint32_t *inst, Type *type) {
  Value *function = reader_constant(r, inst[3]);
  if (function->op != OP_FUNCTION || type->kind != TYPE_POINTER) reader_fail(r, "needs a function and a pointer type");
  return function->type == type ? function : const_cast(r->m, OP_ADDRSPACECAST, function, type);
}

static Value *read_assembly(SpirvReader *r, const uint32_t *inst) {
  Str text = reader_string(r, inst, 5);
  Str constraints = reader_string(r, inst, 5 + (uint32_t)text.size / 4 + 1);
  Value shape = {
      .op = OP_INLINE_ASM, .type = type_pointer(r->m, 0), .source_type = reader_type(r, inst[3]), .count = 2};
  if (shape.source_type->kind != TYPE_FUNCTION) reader_fail(r, "needs a function type");
  if (reader_decoration(r, inst[2], SpvDecorationSideEffectsINTEL)) shape.flags = FLAG_VOLATILE;
  shape.slots = (Value *[]){const_string(r->m, text), const_string(r->m, constraints)};
  return const_intern(r->m, &shape);
}

static Type *sized_type(SpirvReader *r, uint32_t id) {
  Type *type = reader_type(r, id);
  if ((type->traits & TRAIT_UNSIZED) && type->kind != TYPE_TOKEN) reader_fail(r, "has a type that no value can have");
  return type;
}

// NULL if the instruction is not one that makes an LLVM constant or symbol.
static Value *read_constant(SpirvReader *r, const uint32_t *inst) {
  switch (spirv_opcode(inst)) {
  case SpvOpUndef: return const_undef(r->m, sized_type(r, inst[1]));
  case SpvOpPoisonKHR: return const_poison(r->m, sized_type(r, inst[1]));
  case SpvOpConstantDataKHR:
  case SpvOpSpecConstantDataKHR: return read_packed_data(r, inst, reader_type(r, inst[1]));
  case SpvOpConstantNull: return const_zero(r->m, sized_type(r, inst[1]));
  case SpvOpConstantTrue:
  case SpvOpConstantFalse:
  case SpvOpSpecConstantTrue:
  case SpvOpSpecConstantFalse: return read_bool(r, inst);
  case SpvOpConstant:
  case SpvOpSpecConstant: return read_number(r, inst, reader_type(r, inst[1]));
  case SpvOpConstantComposite:
  case SpvOpSpecConstantComposite:
  case SpvOpConstantCompositeReplicateEXT:
  case SpvOpSpecConstantCompositeReplicateEXT: return read_aggregate(r, inst, sized_type(r, inst[1]));
  case SpvOpSpecConstantOp: return read_constant_operation(r, inst);
  case SpvOpConstantFunctionPointerINTEL: return read_function_pointer(r, inst, reader_type(r, inst[1]));
  case SpvOpAsmINTEL: return read_assembly(r, inst);
  case SpvOpFunction: return declare_function(r, inst);
  default: return NULL;
  }
}

// Instructions without an LLVM form.

enum { FIRST_EXTENDED_OPERAND = 5 };

static bool is_extended(const uint32_t *inst) {
  return spirv_opcode(inst) == SpvOpExtInst || spirv_opcode(inst) == SpvOpExtInstWithForwardRefsKHR;
}

// SpvSetCount for a non-semantic set that is not known, and for an instruction that is not extended.
static inline SpvSet extended_set(const SpirvReader *r, const uint32_t *inst) {
  if (!is_extended(inst)) return SpvSetCount;
  const SpvSet *set = map_get(&r->sets, inst[3]);
  if (!set) reader_fail(r, "names no instruction set");
  return *set;
}

static inline Type *result_type(SpirvReader *r, const uint32_t *inst) {
  bool has_type = reader_is_operation(r, spirv_opcode(inst)) || spirv_op_has_type(spirv_opcode(inst));
  return has_type ? reader_type(r, inst[1]) : r->m->void_type;
}

static Value *unusual_id_operand(SpirvReader *r, uint32_t id, bool state_pointee) {
  if (id < r->id_bound && r->ids[id].is_type) return const_type(r->m, reader_type(r, id));
  Value *value = reader_value(r, id);
  if (state_pointee && r->has_pair_structs) value = pair_for_instruction(r, id, value);
  if (!state_pointee || value->type->kind != TYPE_POINTER || spirv_opcode(reader_definition(r, id)) == SpvOpFunction)
    return value;
  Type *pointee = reader_typed_pointee(r, reader_type_id_of(r, id));
  if (!pointee) return value;
  return build(&r->b, OP_BITCAST, type_pointer_to(r->m, pointee, value->type->address_space), &value, 1);
}

static ALWAYS_INLINE Value *id_operand(SpirvReader *r, uint32_t id, bool state_pointee) {
  if (id < r->id_bound && !r->ids[id].is_type) {
    Value *value = reader_value(r, id);
    if (value->type->kind != TYPE_POINTER && value->type->kind != TYPE_STRUCT) return value;
  }
  return unusual_id_operand(r, id, state_pointee);
}

void reader_push_operands(SpirvReader *r, OperandWalk *walk, bool state_pointees) {
  Module *m = r->m;
  while (spirv_walk_next(walk)) {
    const uint32_t *words = walk->words + walk->at;
    if (walk->kind == SpvKindIdResultType || walk->kind == SpvKindIdResult) continue;
    if (walk->kind == SpvKindIdRef || spirv_kind_category(walk->kind) == KIND_ID)
      reader_push(r, id_operand(r, *words, state_pointees));
    else if (walk->kind == SpvKindLiteralString)
      reader_push(r, const_string(m, spirv_string(m->scratch, words, walk->size)));
    else
      for (uint32_t i = 0; i < walk->size; i++) reader_push(r, const_literal(m, words[i]));
  }
  // Words that the grammar does not describe are kept as literals. In a function they could change a result, so there
  // they are an error.
  if (walk->fault && (state_pointees || walk->is_cut_short)) reader_fail(r, "%s", walk->fault);
  for (uint32_t i = walk->at; i < walk->count; i++) reader_push(r, const_literal(m, walk->words[i]));
}

// The Khronos translator departs from the grammar of the debug sets: it gives DebugImportedEntity an extra
// operand, swaps two of DebugModuleINTEL's, adds operands to others, and writes enumerants and ids that do not exist.
static void push_debug_operands(SpirvReader *r, const uint32_t *inst, SpvSet set) {
  enum { TRANSLATOR = 6 };
  const GrammarEntry *entry = spirv_extended(set, inst[4]);
  uint32_t count = spirv_word_count(inst) - FIRST_EXTENDED_OPERAND;
  bool has_extra = inst[4] == SpvDebugImportedEntity && count == 8;
  bool is_swapped = inst[4] == SpvDebugModuleINTEL && count > 3 && r->words[HEADER_GENERATOR] >> 16 == TRANSLATOR;
  for (uint32_t i = 0; i < count - has_extra; i++) {
    uint32_t word = inst[FIRST_EXTENDED_OPERAND + (has_extra && i >= 2 ? i + 1 : is_swapped && i / 2 == 1 ? i ^ 1 : i)];
    bool is_id = true;
    if (entry && entry->operand_count) {
      SpvKind kind = (SpvKind)spirv_entry_operands(entry)[min_u64(i, entry->operand_count - 1U)].kind;
      is_id = spirv_kind_category(kind) == KIND_ID || spirv_kind_category(kind) == KIND_PAIR;
    }
    bool is_defined = is_id && reader_is_defined(r, word);
    reader_push(r, is_defined ? id_operand(r, word, false) : const_literal(r->m, word));
  }
}

// Whether each operand of the extended instruction is an id. That is the common case, and needs no slow operand walk.
static bool has_only_ids(const uint32_t *inst, SpvSet set) {
  const GrammarEntry *entry = spirv_extended(set, inst[4]);
  if (!entry || entry->operand_count != spirv_word_count(inst) - FIRST_EXTENDED_OPERAND) return false;
  const OperandForm *forms = spirv_entry_operands(entry);
  for (uint32_t i = 0; i < entry->operand_count; i++)
    if (forms[i].kind != SpvKindIdRef) return false;
  return true;
}

// Pushes an instruction's operands, and returns where they start on the stack.
static uint32_t push_all_operands(SpirvReader *r, const uint32_t *inst, SpvSet set, bool in_body) {
  uint32_t first = r->operands.count;
  if (is_extended(inst) && set != SpvSetOpenCL && set != SpvSetGLSL) {
    push_debug_operands(r, inst, set);
  } else if (is_extended(inst) && has_only_ids(inst, set)) {
    for (uint32_t at = FIRST_EXTENDED_OPERAND; at < spirv_word_count(inst); at++)
      reader_push(r, id_operand(r, inst[at], in_body));
  } else {
    OperandWalk walk = spirv_walk(inst);
    walk.set = set;
    while (is_extended(inst) && walk.at < FIRST_EXTENDED_OPERAND - 1) spirv_walk_next(&walk);
    reader_push_operands(r, &walk, in_body);
  }
  return first;
}

// A tenth of a kernel's instructions are from OpenCL.std, and a module has few kinds of them. So one that has the set,
// the number and the length of an earlier one with only ids is read with no look at the grammar.
Value *read_extended_instruction(SpirvReader *r, const uint32_t *inst) {
  uint32_t count = spirv_word_count(inst) - FIRST_EXTENDED_OPERAND, number = inst[4];
  if (inst[3] != r->opencl_set || number >= COUNT_OF(r->opencl_id_counts)) return read_opaque_instruction(r, inst);
  if (count != r->opencl_id_counts[number] || count == 0) {
    if (has_only_ids(inst, SpvSetOpenCL)) r->opencl_id_counts[number] = (uint8_t)count;
    return read_opaque_instruction(r, inst);
  }
  Type *type = reader_type(r, inst[1]);
  Value *operands[UINT8_MAX];
  for (uint32_t i = 0; i < count; i++) operands[i] = id_operand(r, inst[FIRST_EXTENDED_OPERAND + i], true);
  Value *extended = reader_append(r, OP_EXT_INST, type, operands, count);
  extended->spirv.opcode = number;
  extended->spirv.set = SpvSetOpenCL;
  return extended;
}

Value *read_opaque_instruction(SpirvReader *r, const uint32_t *inst) {
  SpvSet set = extended_set(r, inst);
  if (is_extended(inst) && set == SpvSetCount) return NULL;
  Type *type = result_type(r, inst);
  uint32_t first = push_all_operands(r, inst, set, true);
  // The first operand is only the type of the second.
  if (spirv_opcode(inst) == SpvOpAbortKHR && r->operands.count == first + 2)
    r->operands.items[first] = VEC_POP(&r->operands);
  Value *opaque = reader_append_pushed(r, is_extended(inst) ? OP_EXT_INST : OP_SPIRV, type, first);
  opaque->spirv.opcode = is_extended(inst) ? inst[4] : spirv_opcode(inst);
  if (is_extended(inst)) opaque->spirv.set = set;
  return opaque;
}

// Makes a module-level instruction without operands. They may form cycles, so read_module_instruction adds them later.
static Value *declare_root(SpirvReader *r, const uint32_t *inst) {
  Type *type = result_type(r, inst);
  if (is_extended(inst) && extended_set(r, inst) == SpvSetCount) return const_undef(r->m, r->m->void_type);
  if (is_extended(inst)) return const_ext_inst(r->m, extended_set(r, inst), inst[4], type, NO_VALUES);
  return const_spirv_distinct(r->m, spirv_opcode(inst), type, NO_VALUES);
}

static bool is_variable(const uint32_t *inst) {
  return spirv_opcode(inst) == SpvOpVariable || spirv_opcode(inst) == SpvOpUntypedVariableKHR;
}

void read_module_instruction(SpirvReader *r, const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  if (is_extended(inst) && extended_set(r, inst) == SpvSetCount) return;
  if (is_variable(inst)) {
    complete_variable(r, inst);
    return;
  }
  Value *root;
  if (spirv_op_has_result(opcode)) {
    uint32_t id = inst[spirv_op_has_type(opcode) ? 2 : 1];
    if (r->ids[id].is_type) {
      reader_type(r, id);
      return;
    }
    root = reader_value(r, id);
    bool is_own = root->op == OP_EXT_INST ? is_extended(inst) : is_spirv(root, opcode);
    if (!is_own || !is_constant(root)) return;
  } else {
    root = declare_root(r, inst);
  }
  uint32_t first = push_all_operands(r, inst, extended_set(r, inst), false);
  set_operands(r->m, root, r->operands.items + first, r->operands.count - first);
  r->operands.count = first;
  VEC_PUSH(r->m->arena, &r->m->roots, root);
}

// First uses.

static Value *read_value(SpirvReader *r, uint32_t at) {
  const uint32_t *inst = r->words + at;
  Value *constant = read_constant(r, inst);
  if (constant) return constant;
  if (reader_is_in_body(r, at)) return placeholder_new(r->m, result_type(r, inst), false);
  if (at >= r->preamble_size && !is_extended(inst)) reader_fail(r, "is used outside its function");
  return is_variable(inst) ? declare_variable(r, inst) : declare_root(r, inst);
}

// How deeply a constant is nested; fails past the limit. `depth` alone does not bound that, because the parts of a
// constant may have been built earlier.
static uint32_t height_of(SpirvReader *r, const Value *constant) {
  if (is_symbol(constant) || !is_constant(constant) || constant->count == 0) return 0;
  while (r->heights.count <= constant->id) VEC_PUSH(r->m->scratch, &r->heights, 0);
  if (r->heights.items[constant->id]) return r->heights.items[constant->id];
  uint32_t height = 0;
  r->heights.items[constant->id] = 1; // module-level instructions may form a cycle
  reader_enter(r);
  for (uint32_t i = 0; i < constant->count; i++) height = (uint32_t)max_u64(height, height_of(r, operand(constant, i)));
  r->depth--;
  if (height >= LIMIT_NESTING) reader_fail(r, "is nested more than %d deep", LIMIT_NESTING);
  return r->heights.items[constant->id] = height + 1;
}

Value *reader_build_value(SpirvReader *r, uint32_t id) {
  uint32_t at = reader_place(r, id);
  if (r->ids[id].is_type) reader_fail(r, "needs %%%u to be a value", id);
  if (spirv_opcode(r->words + at) == SpvOpLabel && reader_is_in_body(r, at))
    return reader_built(r, id)->value = &block_new(r->m, r->function)->value;
  const uint32_t *user = r->inst;
  reader_enter(r);
  r->inst = r->words + at;
  Value *value = read_value(r, at);
  height_of(r, value);
  r->inst = user;
  r->depth--;
  return reader_built(r, id)->value = value;
}
