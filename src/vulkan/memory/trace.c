// One forward walk that gives each reference an address. GEPs, casts and the resource intrinsics vanish into
// addresses. What remains is a list of merges and a list of sites.
#include "vulkan/memory/model.h"

#include "gen/spirv_enums.h"
#include "ir/cfg.h"
#include "ir/rewrite.h"
#include "pass/alloca_instances.h"

typedef struct Tracer {
  Memory *memory;
  Module *m;
  const Address **addresses; // by value id
} Tracer;

static Address *new_address(Memory *memory, Type *type) {
  Address *address = ARENA_NEW(memory->m->scratch, Address);
  address->source = ARENA_NEW(memory->m->scratch, Source);
  address->source->type = type;
  address->anchor = NO_ANCHOR;
  return address;
}

static Address *root_address(Memory *memory, Root *root, Type *type) {
  Address *address = new_address(memory, type);
  Referent *referent = ARENA_NEW(memory->m->scratch, Referent);
  referent->root = root;
  address->source->referents.items = referent;
  address->source->referents.count = address->source->referents.capacity = 1;
  return address;
}

static Address *copy_address(Memory *memory, const Address *address) {
  return arena_copy(memory->m->scratch, address, sizeof *address);
}

// The sum of offset.h wraps at 32 bits, which is too few for a device address. What is not needed of this is dead code.
// With no index, it adds one stride.
static void add_distance(Builder *b, Address *address, Value *index, uint64_t stride) {
  if (!b || !b->m->options->has_device_addresses) return;
  Value *bytes = const_int(b->m, b->m->i64, stride);
  if (index) bytes = mul(b, build_int_resize(b, index, b->m->i64, true), bytes);
  address->distance = address->distance ? add(b, value_current(address->distance), bytes) : bytes;
}

static bool is_far(int64_t offset) { return offset <= INT32_MIN / 2 || offset >= INT32_MAX / 2; }

// Unless it is inbounds, it may leave its object and come back, or with pointers of 32 bits come round again.
static bool may_wrap(Module *m, const Value *gep, const Offset *offset) {
  if (gep->flags & FLAG_INBOUNDS) return false;
  if (is_far(offset->constant)) return true;
  int64_t lowest, highest;
  if (type_address_int(m, gep->type->address_space) != m->i32 ||
      (offset_bounds(offset, &lowest, &highest) && !is_far(lowest) && !is_far(highest)))
    return false;
  for (uint32_t i = 1; i < gep->count; i++)
    if (!is_constant(operand(gep, i))) return true;
  return false;
}

static const Address *gep_address(Memory *memory, Builder *b, const Value *gep, const Address *base) {
  Module *m = memory->m;
  if (gep->type->kind != TYPE_POINTER) fail_on(m, gep, "a constant vector of addresses cannot be compiled for Vulkan");
  Address *address = copy_address(memory, base);
  Type *type = gep->source_type;
  for (uint32_t i = 1; i < gep->count; i++) {
    Value *index = operand(gep, i);
    if (!b && is_constant_expression(index)) fail_on(m, gep, "a constant address has an index that is not a number");
    if (i > 1 && type->kind == TYPE_STRUCT) {
      offset_add_constant(&address->offset, type_part_offset(m, type, index->bits));
      add_distance(b, address, NULL, type_part_offset(m, type, index->bits));
      type = type->members[index->bits];
    } else {
      if (i > 1) type = type->element;
      offset_add_index(b, &address->offset, index, type_size(m, type), true);
      add_distance(b, address, index, type_size(m, type));
    }
  }
  address->offset.wraps |= may_wrap(m, gep, &address->offset);
  return address;
}

static const Address *derive_constant_address(Memory *memory, Value *constant) {
  Module *m = memory->m;
  switch (constant->op) {
  case OP_GLOBAL: return root_address(memory, root_for_variable(memory, constant), constant->type);
  case OP_GEP: return gep_address(memory, NULL, constant, constant_address(memory, operand(constant, 0)));
  case OP_BITCAST:
  case OP_ADDRSPACECAST: return constant_address(memory, operand(constant, 0));
  case OP_SPIRV: return root_address(memory, root_for_given(memory, constant), constant->type);
  case OP_UNDEF:
  case OP_POISON: return new_address(memory, constant->type);
  case OP_CONST_NULL:
    if (type_is_descriptor(constant->type)) return new_address(memory, constant->type);
    return root_address(memory, memory->roots.items[0], constant->type);
  case OP_CONST_AGGREGATE: {
    Address *address = new_address(memory, constant->type);
    for (uint32_t i = 0; i < constant->count; i++)
      if (type_holds_references(&memory->shapes, operand(constant, i)->type))
        source_include(memory, address->source, constant_address(memory, operand(constant, i)));
    return address;
  }
  case OP_FUNCTION: fail_on(m, constant, "Vulkan has no function pointers");
  case OP_INLINE_ASM: fail_on(m, constant, "Vulkan has no inline assembly");
  default: break;
  }
  // A small number, such as a function's, is an offset from null.
  uint64_t number = 0;
  if (constant->op != OP_INTTOPTR || !const_as_int(operand(constant, 0), &number) || number > INT32_MAX)
    fail_on(m, constant, "this constant address does not point into any variable");
  Address *address = root_address(memory, memory->roots.items[0], constant->type);
  offset_add_constant(&address->offset, number);
  return address;
}

const Address *constant_address(Memory *memory, Value *constant) {
  const Address *address = map_get(&memory->constant_addresses, constant->id);
  if (address) return address;
  address = derive_constant_address(memory, constant);
  map_put(memory->m->scratch, &memory->constant_addresses, constant->id, (void *)address);
  return address;
}

// NULL if the value holds no reference.
static const Address *address_of(Tracer *t, Value *v) {
  if (!type_holds_references(&t->memory->shapes, v->type)) return NULL;
  return is_constant(v) ? constant_address(t->memory, v) : t->addresses[v->id];
}

static uint32_t data_operand_count(const Value *inst) { return inst->count - (called_function(inst) != NULL); }

static const Address **operand_addresses(Tracer *t, const Value *inst) {
  const Address **inputs = ARENA_ARRAY(t->m->scratch, const Address *, inst->count);
  for (uint32_t i = 0; i < data_operand_count(inst); i++) inputs[i] = address_of(t, operand(inst, i));
  return inputs;
}

static Site *add_site(Tracer *t, SiteKind kind, Value *inst) {
  VEC_PUSH(t->m->scratch, &t->memory->sites, (Site){.kind = kind, .inst = inst, .inputs = operand_addresses(t, inst)});
  return &VEC_LAST(&t->memory->sites);
}

// Gives the instruction that address, and lists it for removal: its uses will be rebuilt from the address.
static void dissolve(Tracer *t, Value *inst, const Address *address) {
  t->addresses[inst->id] = address;
  VEC_PUSH(t->m->scratch, &t->memory->obsolete, inst);
}

// Its inputs are read once the whole function has addresses.
static Source *add_merge(Tracer *t, Value *inst) {
  Address *address = new_address(t->memory, inst->type);
  address->source->value = inst;
  address->source->is_merge = true;
  t->addresses[inst->id] = address;
  VEC_PUSH(t->m->scratch, &t->memory->merges, address->source);
  return address->source;
}

// Wraps an index in a copy that is decorated NonUniform. settle_divergent_indices reads the copy and removes it.
static Value *mark_nonuniform(Builder *b, Value *index) {
  if (is_constant(index)) return index;
  Value *marker = build_spirv(b, SpvOpCopyObject, index->type, VALUES(index));
  decorate(b->m, marker, SpvDecorationNonUniform, NO_VALUES);
  return marker;
}

static void trace_handle(Tracer *t, Value *call, ResourceCall kind) {
  Root *root = root_for_descriptor(t->memory, call, kind);
  Address *address = root_address(t->memory, root, call->type);
  Source *source = address->source;
  if (root_is_array(root)) {
    Builder b = builder_before(t->m, call);
    source->index = build_int_resize(&b, operand(call, 3), t->m->i32, false);
    // Before LLVM 22 a flag stands for llvm.spv.resource.nonuniformindex.
    if (operand(call, 4) == const_bool(t->m, true)) source->index = mark_nonuniform(&b, source->index);
    source->referents.items[0].index = source->index->op == OP_CONST_INT ? (int64_t)source->index->bits : INDEX_VARIES;
  }
  if (type_is_descriptor(call->type)) {
    dissolve(t, call, address);
    return;
  }
  // A descriptor of any other type is plain data once loaded.
  Builder b = builder_before(t->m, call);
  Place place = place_of_address(&b, address, source->referents.items);
  value_replace(call, build_descriptor_load(t->memory, &b, &place));
}

// A counter is picked from its array by the index of its buffer, which is known only once sources are solved.
static void trace_counter(Tracer *t, Value *call, ResourceCall kind) {
  Address *address = root_address(t->memory, root_for_descriptor(t->memory, call, kind), call->type);
  const Source *buffer = address_of(t, operand(call, 0))->source;
  address->source->value = call;
  address->source->referents.items[0].index =
      buffer->is_merge || !buffer->referents.count ? INDEX_VARIES : buffer->referents.items[0].index;
  VEC_PUSH(t->m->scratch, &t->memory->merges, address->source);
  dissolve(t, call, address);
}

static Address *element_address(Tracer *t, Value *call) {
  Module *m = t->m;
  Value *handle = operand(call, 0), *index = operand(call, 1);
  Address *address = copy_address(t->memory, address_of(t, handle));
  if (type_is_image(handle->type)) {
    const AttrList *attrs = call_attrs(call);
    address->coordinate = index;
    address->texel_size = attrs && attrs->result.dereferenceable <= 32 ? (uint32_t)attrs->result.dereferenceable : 0;
    // A phi or a select of such pointers will not have the size, so their images keep it too.
    for (uint32_t i = 0; i < address->source->referents.count; i++)
      note_texel_size(address->source->referents.items[i].root, address->texel_size);
    return address;
  }
  Type *content = handle->type->members[0];
  uint64_t member;
  if (index->type->kind == TYPE_INT && (content->kind == TYPE_ARRAY || content->kind == TYPE_VECTOR)) {
    Builder b = builder_before(m, call);
    offset_add_index(&b, &address->offset, index, type_size(m, content->element), false);
  } else if (layout_struct(content) && const_as_int(index, &member) && member < layout_struct(content)->member_count) {
    address->offset.constant = address->anchor = (int64_t)layout_member_offset(m, content, (uint32_t)member);
  } else if (!const_is_zero(index)) {
    fail_on(m, call, "this index picks no part of the buffer's %s", type_text(m, content));
  }
  return address;
}

// Puts an ordinary access in the place of a call. Its pointer operand is the handle, until the site is lowered.
static Value *add_access(Tracer *t, Builder *b, Op op, Type *type, const Address *address, Value *value) {
  Value *inst =
      build(b, op, op == OP_STORE ? t->m->void_type : type, (Value *[]){operand(b->before, 0), value}, value ? 2 : 1);
  if (type->traits & (TRAIT_POINTER | TRAIT_HANDLE | TRAIT_UNSIZED))
    fail_on(t->m, b->before, "a texel cannot hold %s", type_text(t->m, type));
  Site *site = add_site(t, SITE_ACCESS, inst);
  site->type = type;
  site->inputs[0] = address;
  return inst;
}

// Makes it an atomic addition. HLSL wants the count from before an increment, but from after a decrement.
static void trace_counter_update(Tracer *t, Value *call) {
  Builder b = builder_before(t->m, call);
  Value *step = build_int_resize(&b, operand(call, 1), call->type, true);
  Value *old = add_access(t, &b, OP_ATOMIC_RMW, call->type, address_of(t, operand(call, 0)), step);
  old->atomic = (Atomic){.ordering = ORDER_MONOTONIC, .scope = SCOPE_DEVICE, .operation = RMW_ADD};
  Value *fall = build_select(&b, build_compare_int(&b, ICMP_SLT, step, 0), step, const_zero(t->m, call->type));
  value_replace(call, build_binary(&b, OP_ADD, old, fall));
}

static void trace_resource_call(Tracer *t, Value *call, ResourceCall kind) {
  Builder b = builder_before(t->m, call);
  Value *first = operand(call, 0);
  switch (kind) {
  case RESOURCE_HANDLE:
  case RESOURCE_IMPLICIT_HANDLE: trace_handle(t, call, kind); break;
  case RESOURCE_COUNTER:
  case RESOURCE_IMPLICIT_COUNTER: trace_counter(t, call, kind); break;
  case RESOURCE_UPDATE_COUNTER: trace_counter_update(t, call); break;
  case RESOURCE_NONUNIFORM:
    value_replace(call, mark_nonuniform(&b, build_int_resize(&b, first, call->type, false)));
    break;
  case RESOURCE_POINTER: dissolve(t, call, element_address(t, call)); break;
  case RESOURCE_LOAD:
    value_replace(call, add_access(t, &b, OP_LOAD, call->type, element_address(t, call), NULL));
    break;
  case RESOURCE_STORE: {
    Address *texel = element_address(t, call);
    texel->texel_size = (uint32_t)type_store_size(t->m, operand(call, 2)->type);
    add_access(t, &b, OP_STORE, operand(call, 2)->type, texel, operand(call, 2));
    replace_site(t->m, call, NULL);
    break;
  }
  case RESOURCE_LENGTH: add_site(t, SITE_LENGTH, call); break;
  default: dissolve(t, call, address_of(t, first)); break;
  }
}

// The largest type that a parameter is indexed or accessed as is the best guess at what it points to.
static void suggest_pointee(Tracer *t, const Value *pointer, Type *type) {
  if (pointer->op != OP_ARGUMENT || t->addresses[pointer->id]->source->is_merge) return;
  Root *root = t->addresses[pointer->id]->source->referents.items[0].root;
  if (root->is_open && (!root->type || type_size(t->m, type) > type_size(t->m, root->type))) root->type = type;
}

static void trace_access(Tracer *t, Value *inst) {
  Site *site = add_site(t, SITE_ACCESS, inst);
  site->type = inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
  suggest_pointee(t, operand(inst, 0), site->type);
  if (inst->op == OP_STORE && operand(inst, 1)->op == OP_LOAD)
    site->copied = address_of(t, operand(operand(inst, 1), 0));
  if (!type_holds_references(&t->memory->shapes, site->type)) return;
  if (is_atomic_access(inst)) fail_on(t->m, inst, "Vulkan has no atomic operations on pointers");
  if (inst->op == OP_LOAD) site->result = add_merge(t, inst);
}

static void trace_escape(Tracer *t, Value *inst) {
  Shapes *shapes = &t->memory->shapes;
  bool takes_references = false;
  for (uint32_t i = 0; i < data_operand_count(inst); i++) {
    Type *type = operand(inst, i)->type;
    if (!type_holds_references(shapes, type)) continue;
    if (inst->op == OP_RET || !type_is_reference(type))
      fail_on(t->m, inst, "on Vulkan %s cannot be %s", type_text(t->m, type),
              inst->op == OP_RET ? "returned from an exported function" : "passed to code outside the module");
    takes_references = true;
  }
  if (takes_references) add_site(t, SITE_ESCAPE, inst);
  if (type_holds_references(shapes, inst->type))
    t->addresses[inst->id] = root_address(t->memory, root_for_given(t->memory, inst), inst->type);
}

static void trace_instruction(Tracer *t, Value *inst) {
  Memory *memory = t->memory;
  bool gives_references = type_holds_references(&memory->shapes, inst->type);
  switch (inst->op) {
  case OP_ALLOCA: t->addresses[inst->id] = root_address(memory, root_for_variable(memory, inst), inst->type); break;
  case OP_GEP: {
    Builder b = builder_before(t->m, inst);
    if (inst->count > 2) suggest_pointee(t, operand(inst, 0), inst->source_type);
    dissolve(t, inst, gep_address(memory, &b, inst, address_of(t, operand(inst, 0))));
    break;
  }
  case OP_BITCAST:
  case OP_ADDRSPACECAST:
  case OP_FREEZE:
    if (type_is_reference(inst->type))
      dissolve(t, inst, address_of(t, operand(inst, 0)));
    else if (gives_references)
      add_merge(t, inst);
    break;
  case OP_PHI:
  case OP_SELECT:
  case OP_INTTOPTR:
  case OP_INSERT_VALUE:
    if (gives_references) add_merge(t, inst);
    break;
  case OP_EXTRACT_VALUE:
    if (gives_references)
      add_merge(t, inst);
    else if (address_of(t, operand(inst, 0)))
      add_site(t, SITE_VALUE, inst);
    break;
  case OP_ICMP:
  case OP_PTRTOINT:
    if (operand(inst, 0)->type->kind == TYPE_POINTER) add_site(t, SITE_VALUE, inst);
    break;
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: trace_access(t, inst); break;
  case OP_CALL:
  case OP_RET:
  case OP_SPIRV:
  case OP_EXT_INST: {
    ResourceCall kind = resource_call_of(t->m, inst);
    if (is_space_test(inst))
      add_site(t, SITE_VALUE, inst);
    else if (receives_references(handover_function(inst)))
      t->addresses[inst->id] = trace_handover(memory, inst, operand_addresses(t, inst));
    else if (kind == RESOURCE_NONE)
      trace_escape(t, inst);
    else
      trace_resource_call(t, inst, kind);
    break;
  }
  default: break;
  }
}

static void refuse_overlapping_allocas(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Cfg cfg = cfg_build(m, fn);
  const bool *overlaps = find_overlapping_allocas(m, fn, &cfg);
  FOR_BODY (inst, fn)
    if (overlaps[inst->id])
      fail_on(m, inst, "Vulkan has no stack, and this alloca's address may outlive a turn of its loop: hoist it");
  arena_release(m->scratch, mark);
}

static void trace_function(Memory *memory, Function *fn) {
  Module *m = memory->m;
  order_blocks(m, fn);
  if (fn->traits & TRAIT_LATE_ALLOCA) refuse_overlapping_allocas(m, fn);
  Tracer t = {memory, m, ARENA_ARRAY(m->scratch, const Address *, fn->value_count)};
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    Value *argument = fn->arguments[i];
    if (receives_references(fn))
      t.addresses[argument->id] = parameter_address(memory, argument);
    else if (type_holds_references(&memory->shapes, argument->type))
      t.addresses[argument->id] = root_address(memory, root_for_given(memory, argument), argument->type);
  }
  uint32_t first_merge = memory->merges.count;
  FOR_BODY (inst, fn) {
    note_ordering(memory, inst);
    trace_instruction(&t, inst);
  }
  for (uint32_t i = first_merge; i < memory->merges.count; i++)
    memory->merges.items[i]->inputs = operand_addresses(&t, memory->merges.items[i]->value);
}

void trace_references(Memory *memory) {
  Module *m = memory->m;
  FOR_GLOBALS (g, m)
    if (!str_starts_with(value_name(&g->value), "llvm.")) constant_address(memory, &g->value);
  FOR_DEFINITIONS (fn, m) trace_function(memory, fn);
}
