// Finds the functions whose address can arrive at each indirect call. Taking every function of the right signature for
// a callee would make up recursions, which no driver need accept:
//
//   struct Twice : Step { Step *inner; int apply(int x) { return inner->apply(inner->apply(x)); } };
//
// This is Andersen's inclusion analysis. Each value and each word of memory is a node, which holds the addresses that
// it may have, or have bits of. Flows carry those on until nothing changes. The order of instructions plays no part.
#include "extension/callees.h"

#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/typing.h"

enum {
  WORK_LIMIT = 1 << 20, // of nodes, flows, and addresses that are added to a node
  OFFSET_LIMIT = 256,   // of the offsets that are told apart in one object
  WORD_LIMIT = 64,      // of the words that one access is followed through
};

static const uint64_t any_offset = (uint64_t)1 << 63;

typedef struct Node Node;

// A variable or a function, or all the memory that the module does not allocate.
typedef struct Object {
  Value *value; // NULL for that memory
  uint64_t size;
  Map addresses, words;
  Node *stored_anywhere, *all_words;
} Object;

typedef struct Address {
  Object *object;
  uint64_t offset;
  uint32_t id;
} Address;

typedef enum FlowKind { FLOW_COPY, FLOW_LOAD, FLOW_STORE, FLOW_CALL, FLOW_DISPATCH } FlowKind;

// What is done with each address of a node, once `shift` is added to it.
typedef struct Flow {
  FlowKind kind;
  Node *other; // the copy, the loaded or the stored value, or a call's first argument if that is known better
  uint64_t shift, size;
  Value *call;
} Flow;

struct Node {
  uint32_t id, passed_on; // the first addresses have been through all the flows
  VEC(const Address *) addresses;
  VEC(Flow) flows;
};

struct CalleeFlow {
  Module *m;
  Arena *arena;
  uint64_t word_size;
  uint32_t work;                        // also gives ids
  Map nodes, results, objects, callees; // by value
  Map held, copies;                     // sets, of a node with an address or with another node
  Object *outside;
  Node *exposed; // the addresses that have been cast to integers
  VEC(Node *) grown;
  ValueVec unread; // constants that have a node but no flows yet
};

Value *strip_offsets(Module *m, Value *pointer, uint64_t *offset) {
  for (; pointer = strip_pointer_casts(pointer), pointer->op == OP_GEP; pointer = operand(pointer, 0)) {
    uint64_t step;
    if (!gep_constant_offset(m, pointer, &step)) return pointer;
    *offset += step;
  }
  return pointer;
}

Value *dispatching_object(Module *m, const Value *call, uint64_t *distance) {
  const Value *entry = strip_pointer_casts(call_callee(call));
  const Value *table = entry->op == OP_LOAD ? strip_offsets(m, operand(entry, 0), distance) : entry;
  return table->op == OP_LOAD ? strip_pointer_casts(operand(table, 0)) : NULL;
}

static bool holds_address(const Type *type) {
  Module *m = type->module;
  return type->kind == TYPE_POINTER || type == type_address_int(m, SPACE_GLOBAL);
}

static bool may_pass_as(const Type *given, const Type *taken) {
  return given == taken || (holds_address(given) && holds_address(taken));
}

// C programs cast between functions that differ in what their pointers point to, or in a result that is ignored.
// OpenMP's run time passes a region its integers as pointers.
bool signature_may_fit(const Type *call, const Type *function) {
  if (call->member_count != function->member_count || call->flags != function->flags) return false;
  for (uint32_t i = 0; i < call->member_count; i++)
    if (!may_pass_as(call->members[i], function->members[i])) return false;
  return call->element->kind == TYPE_VOID || may_pass_as(function->element, call->element);
}

// The graph. A NULL node stands for a constant that holds no address.

static Node *new_node(CalleeFlow *f) {
  Node *node = ARENA_NEW(f->arena, Node);
  node->id = ++f->work;
  return node;
}

static Node *node_in(CalleeFlow *f, Map *map, uint64_t key) {
  Node *node = map_get(map, key);
  if (!node) map_put(f->arena, map, key, node = new_node(f));
  return node;
}

static Node *node_of(CalleeFlow *f, Value *v) {
  if (is_plain_constant(v) || v->op == OP_BLOCK) return NULL;
  if (is_constant(v) && !map_get(&f->nodes, (uintptr_t)v)) VEC_PUSH(f->arena, &f->unread, v);
  return node_in(f, &f->nodes, (uintptr_t)v);
}

static void revisit(CalleeFlow *f, Node *node, uint32_t first) {
  if (node->passed_on == node->addresses.count) VEC_PUSH(f->arena, &f->grown, node);
  if (first < node->passed_on) node->passed_on = first;
}

static void add_address(CalleeFlow *f, Node *node, Object *object, uint64_t offset) {
  bool is_known = map_get(&object->addresses, offset) || object->addresses.table.count < OFFSET_LIMIT;
  if (!is_known || !object->size) offset = any_offset;
  Address *address = MAP_ENSURE(f->arena, &object->addresses, offset, Address);
  if (!address->id) *address = (Address){object, offset, ++f->work};
  if (!map_add_key(f->arena, &f->held, (uint64_t)node->id << 32 | address->id)) return;
  f->work++;
  revisit(f, node, node->addresses.count);
  VEC_PUSH(f->arena, &node->addresses, address);
}

static void add_flow(CalleeFlow *f, Node *node, Flow flow) {
  if (!node) return;
  f->work++;
  VEC_PUSH(f->arena, &node->flows, flow);
  if (node->passed_on) revisit(f, node, 0);
}

static void add_copy(CalleeFlow *f, Node *from, Node *into) {
  if (from && map_add_key(f->arena, &f->copies, (uint64_t)from->id << 32 | into->id))
    add_flow(f, from, (Flow){FLOW_COPY, into});
}

static void add_blurred_copy(CalleeFlow *f, Node *from, Node *into) {
  add_flow(f, from, (Flow){FLOW_COPY, into, any_offset});
}

static Object *new_object(CalleeFlow *f, Value *value, uint64_t size) {
  Object *object = ARENA_NEW(f->arena, Object);
  *object = (Object){value, size, .stored_anywhere = new_node(f)};
  object->all_words = new_node(f);
  add_copy(f, object->stored_anywhere, object->all_words);
  return object;
}

// HIP's __constant__ variables are constants that the host writes.
static bool host_may_write(const Global *g) {
  return !global_initializer(g) || g->externally_initialized || (!g->is_constant && !linkage_is_local(g->linkage));
}

// Its words are told apart only if its size is known.
static Object *object_of(CalleeFlow *f, Value *v) {
  if (v->op == OP_GLOBAL && host_may_write(as_global(v))) return f->outside;
  Object *object = map_get(&f->objects, (uintptr_t)v);
  if (object) return object;
  Type *type = v->op == OP_GLOBAL ? as_global(v)->value_type : v->op == OP_ALLOCA && !v->count ? v->source_type : NULL;
  object = new_object(f, v, type ? type_size(f->m, type) : 0);
  map_put(f->arena, &f->objects, (uintptr_t)v, object);
  return object;
}

static Node *word_of(CalleeFlow *f, Object *object, uint64_t index) {
  Node *word = map_get(&object->words, index);
  if (word) return word;
  word = node_in(f, &object->words, index);
  add_copy(f, object->stored_anywhere, word);
  add_copy(f, word, object->all_words);
  return word;
}

static void link_words(CalleeFlow *f, FlowKind kind, Object *object, uint64_t offset, uint64_t size, Node *data) {
  if (offset == any_offset || !object->size || size > WORD_LIMIT * f->word_size) {
    add_copy(f, kind == FLOW_LOAD ? object->all_words : data, kind == FLOW_LOAD ? data : object->stored_anywhere);
    return;
  }
  for (uint64_t i = offset / f->word_size; offset < object->size && i * f->word_size < offset + size; i++) {
    Node *word = word_of(f, object, i);
    add_copy(f, kind == FLOW_LOAD ? word : data, kind == FLOW_LOAD ? data : word);
  }
}

static void add_call(CalleeFlow *f, Value *call, Function *callee, Node *first_argument);

// The object that a virtual call finds its callee in is also that callee's `this`, so each object is taken alone.
static void dispatch(CalleeFlow *f, Value *call, const Address *address) {
  uint64_t distance = 0;
  dispatching_object(f->m, call, &distance);
  Node *object = new_node(f), *table = new_node(f), *entry = new_node(f);
  add_address(f, object, address->object, address->offset);
  add_flow(f, object, (Flow){FLOW_LOAD, table, 0, f->word_size});
  add_flow(f, table, (Flow){FLOW_LOAD, entry, distance, f->word_size});
  add_flow(f, entry, (Flow){FLOW_CALL, object, .call = call});
}

static void pass_on(CalleeFlow *f, const Address *address, Flow flow) {
  Object *object = address->object;
  Value *v = object->value;
  uint64_t offset =
      address->offset == any_offset || flow.shift == any_offset ? any_offset : address->offset + flow.shift;
  bool is_function = v && v->op == OP_FUNCTION;
  bool is_writable = !is_function && !(v && v->op == OP_GLOBAL && as_global(v)->is_constant);
  if (flow.kind == FLOW_COPY) {
    add_address(f, flow.other, object, offset);
  } else if (flow.kind == FLOW_LOAD || (flow.kind == FLOW_STORE && is_writable)) {
    link_words(f, flow.kind, object, offset, flow.size, flow.other);
  } else if (flow.kind == FLOW_DISPATCH) {
    if (map_add_key(f->arena, &f->held, (uint64_t)flow.other->id << 32 | address->id)) dispatch(f, flow.call, address);
  } else if (flow.kind == FLOW_CALL && is_function && signature_may_fit(flow.call->source_type, as_function(v)->type)) {
    map_add_key(f->arena, MAP_ENSURE(f->arena, &f->callees, (uintptr_t)flow.call, Map), v->id);
    add_call(f, flow.call, as_function(v), flow.other);
  }
}

// From the module to the graph.

static void add_access(CalleeFlow *f, FlowKind kind, Value *pointer, uint64_t shift, uint64_t size, Node *data) {
  if (data) add_flow(f, node_of(f, pointer), (Flow){kind, data, shift, size});
}

static void add_memory_copy(CalleeFlow *f, const Value *call) {
  uint64_t size = 0;
  bool is_short = const_as_int(operand(call, 2), &size) && size <= WORD_LIMIT * f->word_size;
  for (uint64_t at = 0; at < (is_short ? size : 1); at += f->word_size) {
    Node *word = new_node(f);
    uint64_t part = is_short && size - at < f->word_size ? size - at : f->word_size;
    add_access(f, FLOW_LOAD, operand(call, 1), is_short ? at : any_offset, part, word);
    add_access(f, FLOW_STORE, operand(call, 0), is_short ? at : any_offset, part, word);
  }
}

// A builtin may give, or store, anything that it is given or can load. A new pointer or handle is to outside memory.
static void add_unknown_operation(CalleeFlow *f, Value *inst) {
  Node *mixed = node_of(f, inst);
  if (inst->type->traits & (TRAIT_POINTER | TRAIT_HANDLE)) add_address(f, mixed, f->outside, any_offset);
  for (uint32_t i = 0; i < inst->count - (inst->op == OP_CALL); i++) {
    Value *v = operand(inst, i);
    add_blurred_copy(f, node_of(f, v), mixed);
    if (!(v->type->traits & (TRAIT_POINTER | TRAIT_HANDLE))) continue;
    add_access(f, FLOW_LOAD, v, any_offset, 0, mixed);
    add_access(f, FLOW_STORE, v, any_offset, 0, mixed);
  }
}

static void add_builtin_call(CalleeFlow *f, Value *call, const Function *callee) {
  switch (callee->intrinsic) {
  case INTRINSIC_MEMCPY:
  case INTRINSIC_MEMCPY_INLINE:
  case INTRINSIC_MEMMOVE: add_memory_copy(f, call); break;
  case INTRINSIC_MEMSET:
  case INTRINSIC_MEMSET_INLINE:
    add_access(f, FLOW_STORE, operand(call, 0), any_offset, 0, node_of(f, operand(call, 1)));
    break;
  case INTRINSIC_LIFETIME_START:
  case INTRINSIC_LIFETIME_END: break;
  default: add_unknown_operation(f, call);
  }
}

static void add_call(CalleeFlow *f, Value *call, Function *callee, Node *first_argument) {
  if (function_is_declaration(callee)) {
    if (map_add_key(f->arena, &f->copies, node_of(f, call)->id)) add_builtin_call(f, call, callee);
    return;
  }
  for (uint32_t i = 0; i < callee->type->member_count; i++) {
    Node *argument = !i && first_argument ? first_argument : node_of(f, operand(call, i));
    add_copy(f, argument, node_of(f, callee->arguments[i]));
  }
  Node *result = node_in(f, &f->results, callee->value.id);
  add_copy(f, result, node_of(f, call));
}

static void add_any_call(CalleeFlow *f, Value *call) {
  uint64_t distance = 0;
  Value *object = is_indirect_call(call) && call->count > 1 ? dispatching_object(f->m, call, &distance) : NULL;
  if (called_function(call)) {
    add_call(f, call, called_function(call), NULL);
  } else if (!is_indirect_call(call)) {
    add_unknown_operation(f, call);
  } else if (object && object == strip_pointer_casts(operand(call, 0))) {
    Node *dispatched = new_node(f);
    add_flow(f, node_of(f, object), (Flow){FLOW_DISPATCH, dispatched, .call = call});
  } else {
    add_flow(f, node_of(f, call_callee(call)), (Flow){FLOW_CALL, .call = call});
  }
}

static void add_offset(CalleeFlow *f, Value *gep) {
  uint64_t shift = 0;
  Value *base = strip_offsets(f->m, gep, &shift);
  Node *node = node_of(f, gep);
  if (base == gep) base = operand(gep, 0), shift = any_offset;
  if (is_plain_constant(base)) add_blurred_copy(f, f->exposed, node); // an integer in disguise
  add_flow(f, node_of(f, base), (Flow){FLOW_COPY, node, shift});
}

// For an instruction or a constant.
static void add_value(CalleeFlow *f, Value *v) {
  Module *m = f->m;
  if (op_in(v->op, OPS_COMPARISON) || (is_terminator(v) && (v->op != OP_RET || !v->count))) return;
  Node *node = v->op == OP_RET ? node_in(f, &f->results, v->block->function->value.id) : node_of(f, v);
  switch (v->op) {
  case OP_ALLOCA:
  case OP_GLOBAL:
  case OP_FUNCTION: add_address(f, node, object_of(f, v), 0); return;
  case OP_GEP: add_offset(f, v); return;
  case OP_LOAD: add_access(f, FLOW_LOAD, operand(v, 0), 0, type_store_size(m, v->type), node); return;
  case OP_STORE:
    add_access(f, FLOW_STORE, operand(v, 0), 0, type_store_size(m, operand(v, 1)->type), node_of(f, operand(v, 1)));
    return;
  case OP_CALL: add_any_call(f, v); return;
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG:
  case OP_SPIRV:
  case OP_EXT_INST: add_unknown_operation(f, v); return;
  case OP_PTRTOINT: add_copy(f, node, f->exposed); break;
  case OP_INTTOPTR: add_blurred_copy(f, f->exposed, node); break;
  default: break;
  }
  for (uint32_t i = 0; i < v->count; i++)
    (op_in(v->op, OPS_INT_BINARY) ? add_blurred_copy : add_copy)(f, node_of(f, operand(v, i)), node);
}

static void add_initializer(CalleeFlow *f, Object *object, Value *constant, uint64_t offset) {
  if (is_plain_constant(constant) || ++f->work > WORK_LIMIT) return;
  if (constant->op != OP_CONST_AGGREGATE || !type_is_aggregate(constant->type))
    link_words(f, FLOW_STORE, object, offset, type_store_size(f->m, constant->type), node_of(f, constant));
  else
    for (uint32_t i = 0; i < constant->count; i++)
      add_initializer(f, object, operand(constant, i), offset + type_part_offset(f->m, constant->type, i));
}

// The host may move anything that it can see to anywhere else that it can see.
static void add_module(CalleeFlow *f) {
  Node *seen_by_host = f->outside->all_words;
  add_address(f, seen_by_host, f->outside, any_offset);
  FOR_GLOBALS (g, f->m) {
    if (!global_initializer(g) || is_llvm_own(g) || g->linkage == LINKAGE_APPENDING) continue;
    Object *object = object_of(f, &g->value);
    add_initializer(f, object, global_initializer(g), 0);
    if (!linkage_is_local(g->linkage)) add_copy(f, object->all_words, seen_by_host);
  }
  FOR_DEFINITIONS (fn, f->m) {
    for (uint32_t i = 0; fn->entry_point && i < fn->type->member_count; i++)
      add_copy(f, seen_by_host, node_of(f, fn->arguments[i]));
    FOR_BODY (inst, fn)
      if (f->work <= WORK_LIMIT) add_value(f, inst);
  }
  while (f->unread.count) add_value(f, VEC_POP(&f->unread));
}

CalleeFlow *follow_function_addresses(Module *m) {
  CalleeFlow *f = ARENA_NEW(m->scratch, CalleeFlow);
  *f = (CalleeFlow){m, m->scratch, type_size(m, type_pointer(m, SPACE_GLOBAL))};
  f->outside = new_object(f, NULL, 0);
  f->exposed = new_node(f);
  add_module(f);
  for (uint64_t steps = 0; f->grown.count || f->unread.count;) {
    while (f->unread.count) add_value(f, VEC_POP(&f->unread));
    for (Node *node = f->grown.count ? VEC_POP(&f->grown) : NULL; node && node->passed_on < node->addresses.count;) {
      const Address *address = node->addresses.items[node->passed_on++];
      for (uint32_t i = 0; i < node->flows.count; i++) pass_on(f, address, node->flows.items[i]);
      if (f->work > WORK_LIMIT || (steps += node->flows.count) > 16 * WORK_LIMIT) return NULL;
    }
  }
  return f->work > WORK_LIMIT ? NULL : f;
}

bool flows_to_call(const CalleeFlow *flow, const Function *fn, const Value *call) {
  const Map *callees = map_get(&flow->callees, (uintptr_t)call);
  return callees && map_get(callees, fn->value.id);
}
