// References that pass between the module's own functions. A parameter is a merge of the arguments of all calls, as a
// phi is of its operands, and a result is a merge of all returns. Only the parts that vary are passed:
//
//   define void @set(ptr %p) {                   define void @set(i32 %units) {
//     store i32 1, ptr %p                   ->     store i32 1, (OpAccessChain @table, %units)
//   call void @set(ptr (@table + 4 * %i))        call void @set(i32 %i)
#include "vulkan/memory/model.h"

#include "vulkan/memory/memory.h"

struct Receiver {
  Function *fn;
  Source **parameters; // NULL for one that holds no reference
  Source *result;      // likewise
  uint32_t parameter_count;
};

// Tracing.

static Source *new_merge(Memory *memory, Value *value, Type *type) {
  if (!type_holds_references(&memory->shapes, type)) return NULL;
  Source *source = ARENA_NEW(memory->m->scratch, Source);
  *source = (Source){.value = value, .type = type, .is_merge = true};
  return source;
}

static Receiver *receiver_of(Memory *memory, Function *fn) {
  Arena *scratch = memory->m->scratch;
  Receiver *receiver = MAP_ENSURE(scratch, &memory->receivers, fn->value.id, Receiver);
  if (receiver->fn) return receiver;
  uint32_t count = fn->type->member_count;
  *receiver =
      (Receiver){fn, ARENA_ARRAY(scratch, Source *, count), new_merge(memory, &fn->value, fn->type->element), count};
  for (uint32_t i = 0; i < count; i++)
    receiver->parameters[i] = new_merge(memory, fn->arguments[i], fn->arguments[i]->type);
  return receiver;
}

static const Address *start_of(Memory *memory, Source *source) {
  if (!source) return NULL;
  return arena_copy(memory->m->scratch, &(Address){.source = source, .anchor = NO_ANCHOR}, sizeof(Address));
}

static void add_link(Memory *memory, const Address *from, Source *into) {
  if (into) VEC_PUSH(memory->m->scratch, &memory->links, (Link){from, into});
}

bool receives_references(const Function *fn) {
  return fn && fn->first && !fn->entry_point && linkage_is_local(fn->linkage) && passes_references(fn);
}

const Address *parameter_address(Memory *memory, const Value *parameter) {
  return start_of(memory, receiver_of(memory, parameter->argument->function)->parameters[parameter->argument->index]);
}

const Address *trace_handover(Memory *memory, Value *inst, const Address **inputs) {
  Handover handover = {inst, inputs, receiver_of(memory, handover_function(inst))};
  const Receiver *receiver = handover.receiver;
  if (inst->op == OP_CALL) {
    for (uint32_t i = 0; i < receiver->parameter_count; i++) add_link(memory, inputs[i], receiver->parameters[i]);
    handover.result = new_merge(memory, inst, inst->type);
    add_link(memory, start_of(memory, receiver->result), handover.result);
  } else if (inst->count) {
    add_link(memory, inputs[0], receiver->result);
  }
  VEC_PUSH(memory->m->scratch, &memory->handovers, handover);
  return start_of(memory, handover.result);
}

// Encoding. An aggregate stays one value, with its references encoded as in memory.

static bool is_split(const Source *source) { return source && type_is_reference(source->type); }

// Several parts of a result travel as a struct.
static Type *result_type(Memory *memory, Source *result) {
  Type *types[MOST_PARTS];
  if (!is_split(result)) return type_as_data(&memory->shapes, result->type);
  uint32_t count = choose_parts(memory, result, types);
  return count > 1 ? type_struct(memory->m, types, count, false) : count ? types[0] : memory->m->void_type;
}

// The parts are added as parameters at the end, and then moved to the place of their reference.
static void split_parameters(Memory *memory, const Receiver *receiver) {
  Module *m = memory->m;
  Function *fn = receiver->fn;
  uint32_t old_count = receiver->parameter_count, end = old_count, count = 0;
  Type **types = ARENA_ARRAY(m->scratch, Type *, old_count * (MOST_PARTS + 1));
  uint32_t *part_counts = ARENA_ARRAY(m->scratch, uint32_t, old_count);
  for (uint32_t i = 0; i < old_count; i++) {
    Source *source = receiver->parameters[i];
    types[i] = is_split(source) ? source->type : type_as_data(&memory->shapes, fn->type->members[i]);
    if (is_split(source)) end += part_counts[i] = choose_parts(memory, source, types + end);
  }
  Type *result = receiver->result ? result_type(memory, receiver->result) : fn->type->element;
  function_set_type(m, fn, type_function(m, result, types, end, false));

  Value **kept = ARENA_ARRAY(m->arena, Value *, end), **parts = fn->arguments + old_count;
  Builder b = builder_at_entry(m, fn);
  for (uint32_t i = 0; i < old_count; i++) {
    if (!is_split(receiver->parameters[i])) {
      kept[count++] = fn->arguments[i];
      continue;
    }
    take_parts(memory, &b, receiver->parameters[i], parts);
    for (uint32_t j = 0; j < part_counts[i]; j++) kept[count++] = *parts++;
    VEC_PUSH(m->scratch, &memory->obsolete, fn->arguments[i]);
  }
  for (uint32_t i = 0; i < count; i++) {
    kept[i]->argument->index = i;
    types[i] = kept[i]->type;
  }
  fn->arguments = kept;
  AttrList *attrs = attrs_copy(m, NULL, 0);
  attrs->function = fn->attrs->function;
  fn->attrs = attrs;
  function_set_type(m, fn, type_function(m, result, types, count, false));
}

// The old call stays until the sites that use its result are lowered.
static void split_result(Memory *memory, Handover *handover) {
  Module *m = memory->m;
  Value *old = handover->inst, *parts[MOST_PARTS];
  if (is_split(handover->result)) {
    handover->inst = inst_clone(m, old->block->function, old);
    inst_insert(old->block, old, handover->inst);
    VEC_PUSH(m->scratch, &memory->obsolete, old);
  }
  Value *call = handover->inst;
  call->source_type = handover->receiver->fn->type;
  call->type = call->source_type->element;
  if (has_extra(call)) extra_of(call)->attrs = NULL;
  if (!is_split(handover->result)) return;
  Builder b = builder_before(m, old);
  uint32_t count = choose_parts(memory, handover->result, (Type *[MOST_PARTS]){0});
  for (uint32_t i = 0; i < count; i++) parts[i] = count > 1 ? build_extract(&b, call, i) : call;
  take_parts(memory, &b, handover->result, parts);
}

void receive_references(Memory *memory) {
  FOR_DEFINITIONS (fn, memory->m)
    if (receives_references(fn)) split_parameters(memory, receiver_of(memory, fn));
  for (uint32_t i = 0; i < memory->handovers.count; i++)
    if (memory->handovers.items[i].inst->op == OP_CALL) split_result(memory, &memory->handovers.items[i]);
}

static uint32_t encode_operand(Memory *memory, const Handover *handover, uint32_t index, const Source *into,
                               Value **values) {
  Builder b = builder_before(memory->m, handover->inst);
  if (is_split(into)) return build_parts(memory, &b, handover->inputs[index], into, values);
  Value *given = operand(handover->inst, index);
  *values = into && is_constant(given) ? encode_constant(memory, given) : given;
  return 1;
}

static void hand_over(Memory *memory, const Handover *handover) {
  Module *m = memory->m;
  const Receiver *receiver = handover->receiver;
  Value *inst = handover->inst, **values = ARENA_ARRAY(m->scratch, Value *, inst->count * MOST_PARTS);
  uint32_t count = 0;
  if (inst->op == OP_CALL) {
    for (uint32_t i = 0; i < receiver->parameter_count; i++)
      count += encode_operand(memory, handover, i, receiver->parameters[i], values + count);
    values[count++] = &receiver->fn->value;
  } else if (inst->count) {
    count = encode_operand(memory, handover, 0, receiver->result, values);
    Builder b = builder_before(m, inst);
    if (count > 1) values[0] = build_composite(&b, receiver->fn->type->element, values, count);
    count = count != 0;
  }
  set_operands(m, inst, values, count);
  inst_note(inst);
}

void hand_references_over(Memory *memory) {
  for (uint32_t i = 0; i < memory->handovers.count; i++) hand_over(memory, &memory->handovers.items[i]);
}
