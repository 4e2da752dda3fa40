// Works in rounds, since promoting a variable that holds an address frees the variable at that address. A round takes
// each alloca whose address does not escape one step further:
//   - memcpy and memset become loads and stores of its leaves;
//   - or else it is split into an alloca for each leaf that is used;
//   - or else, being one leaf that is only loaded and stored whole, it becomes SSA values, if their phis are few
//   enough.
//
//   %v = alloca i32
//   store i32 %x, ptr %v
//   ret i32 (load i32, ptr %v)  ->  ret i32 %x
#include "base/bits.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/ssa.h"
#include "pass/leaves.h"
#include "pass/passes.h"
#include "pass/simplify.h"

enum {
  MOST_ROUNDS = 64,
  MOST_LEAVES = 256, // in one access: anything larger is better off in memory
};

typedef struct VariableAccess {
  Value *inst;
  uint64_t offset;
  struct VariableAccess *next;
} VariableAccess;

typedef struct Candidate {
  Value *alloca;
  Type *type;
  VariableAccess *first, *last; // in the function's order, with the instructions that derive addresses
  bool must_stay;
  bool is_whole;             // it is only loaded and stored as its own type
  bool is_filled, is_copied; // by memory intrinsics, into it and out of it
  bool moves_spare_bits;     // those also cover bits that are in no value
  Map leaves;                // allocas, by offset
  Value *declaration;        // the debug record that says which variable of the source it is
} Candidate;

typedef struct VariableAddress {
  Candidate *variable;
  uint64_t offset;
} VariableAddress;

typedef struct Promoter {
  Module *m;
  Function *fn;
  Cfg cfg;
  Ssa *ssa;
  VEC(VariableAddress) addresses; // by value id, for the values that the round began with
  VEC(Candidate *) variables;
} Promoter;

static VariableAddress address_of(const Promoter *p, const Value *v) {
  return is_instruction(v) && v->id < p->addresses.count ? p->addresses.items[v->id] : (VariableAddress){0};
}

static bool is_sized(const Type *type) { return type && !(type->traits & (TRAIT_UNSIZED | TRAIT_INEXPRESSIBLE)); }

static Type *allocated_type(const Value *inst) {
  if (inst->op == OP_ALLOCA) return inst->count ? NULL : inst->source_type;
  bool is_structured = intrinsic_of(inst) == INTRINSIC_STRUCTURED_ALLOCA && call_attrs(inst);
  return is_structured ? call_attrs(inst)->result.type : NULL;
}

// Adds the offset of the part that operands `first` to `end` pick in `type`, if they are all constant.
static bool add_path_offset(Module *m, const Value *inst, uint32_t first, uint32_t end, Type *type, uint64_t *offset) {
  for (uint32_t i = first; i < end; i++) {
    const Value *index = operand(inst, i);
    if (index->op != OP_CONST_INT || index->type->bits > 64) return false;
    if (type->kind == TYPE_STRUCT && index->bits < type->member_count)
      *offset += type_part_offset(m, type, index->bits);
    else if (type->kind == TYPE_ARRAY || (type->kind == TYPE_VECTOR && fills_its_bytes(m, type)))
      *offset += (uint64_t)sign_extend(index->bits, index->type->bits) * type_size(m, type->element);
    else
      return false;
    type = type_part(type, index->bits);
  }
  return true;
}

// Whether the result is operand 0 plus a constant, which is added to `offset`.
static bool derives_address(Module *m, const Value *inst, uint64_t *offset) {
  if (inst->type->kind != TYPE_POINTER) return false;
  if (inst->op == OP_BITCAST || inst->op == OP_ADDRSPACECAST) return true;
  if (inst->op == OP_GEP)
    return is_sized(inst->source_type) &&
           add_path_offset(m, inst, 1, inst->count, &(Type){TYPE_ARRAY, .element = inst->source_type}, offset);
  if (intrinsic_of(inst) != INTRINSIC_STRUCTURED_GEP) return false;
  Type *type = attrs_of_parameter(call_attrs(inst), 0)->type;
  return is_sized(type) && add_path_offset(m, inst, 1, call_argument_count(inst), type, offset);
}

static void find_addresses(Promoter *p) {
  Module *m = p->m;
  p->addresses.count = p->variables.count = 0;
  VEC_RESERVE(m->scratch, &p->addresses, p->fn->value_count);
  p->addresses.count = p->fn->value_count;
  memset(p->addresses.items, 0, p->addresses.count * sizeof(VariableAddress));
  FOR_BODY (inst, p->fn) {
    if (inst->type->kind != TYPE_POINTER) continue;
    Type *type = allocated_type(inst);
    VariableAddress address = inst->count ? address_of(p, operand(inst, 0)) : (VariableAddress){0};
    if (is_sized(type)) {
      Candidate *variable = ARENA_NEW(m->scratch, Candidate);
      *variable = (Candidate){inst, type, .is_whole = !type_is_aggregate(type)};
      VEC_PUSH(m->scratch, &p->variables, variable);
      p->addresses.items[inst->id].variable = variable;
    } else if (address.variable && derives_address(m, inst, &address.offset)) {
      p->addresses.items[inst->id] = address;
    }
  }
}

// Whether a value of this type at this offset is made of the variable's leaves and their lanes.
static bool fits_leaves(Module *m, const Candidate *variable, uint64_t offset, Type *type, uint32_t *budget) {
  LeafPart part;
  if (!*budget || !is_sized(type)) return false;
  --*budget;
  if (type->handle == HANDLE_PADDING ||
      (!type_is_aggregate(type) && find_leaf_part(m, variable->type, offset, type, &part)))
    return true;
  if (!type_is_aggregate(type) && (type->kind != TYPE_VECTOR || !fills_its_bytes(m, type))) return false;
  for (uint64_t i = 0; i < type_part_count(type); i++)
    if (!fits_leaves(m, variable, offset + type_part_offset(m, type, i), type_part(type, i), budget)) return false;
  return true;
}

static bool is_copy(Intrinsic intrinsic) { return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMMOVE; }
static bool is_fill(Intrinsic intrinsic) {
  return intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE;
}

// The leaf at an offset, or its lane if the leaf is not all within the range. False if neither starts there and fits.
static bool next_piece(Module *m, const Candidate *variable, uint64_t offset, uint64_t end, Leaf *piece) {
  *piece = leaf_at(m, variable->type, offset);
  bool is_cut = piece->offset != offset || offset + type_store_size(m, piece->type) > end;
  if (is_cut && piece->type->kind == TYPE_VECTOR && fills_its_bytes(m, piece->type)) {
    piece->type = piece->type->element;
    piece->offset += (offset - piece->offset) / type_size(m, piece->type) * type_size(m, piece->type);
  }
  return piece->offset == offset && offset + type_store_size(m, piece->type) <= end;
}

static bool can_expand(Module *m, Candidate *variable, const Value *call, uint64_t offset) {
  uint64_t size, byte = 0, total = type_size(m, variable->type);
  if (!const_as_int(operand(call, 2), &size) || !const_is_zero(operand(call, 3))) return false;
  if (offset > total || size > total - offset) return false;
  if (is_fill(intrinsic_of(call)) && !const_as_int(operand(call, 1), &byte)) return false;
  uint32_t budget = MOST_LEAVES;
  Leaf piece;
  for (uint64_t end = offset + size; offset < end; offset += type_store_size(m, piece.type)) {
    if (!budget-- || !next_piece(m, variable, offset, end, &piece) || !fills_its_bytes(m, piece.type)) return false;
    if (byte && (piece.type->traits & (TRAIT_POINTER | TRAIT_HANDLE | TRAIT_ODD_INT))) return false;
    variable->moves_spare_bits = variable->moves_spare_bits || piece.is_padding;
  }
  return true;
}

static bool can_promote_use(Promoter *p, VariableAddress address, const Value *inst, uint32_t index) {
  Candidate *variable = address.variable;
  if (inst->op == OP_LOAD || inst->op == OP_STORE) {
    if (index != 0 || (inst->flags & FLAG_VOLATILE) || inst->atomic.ordering) return false;
    Type *type = inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
    if (address.offset == 0 && type == variable->type && !type_is_aggregate(type)) return true;
    variable->is_whole = false;
    return fits_leaves(p->m, variable, address.offset, type, &(uint32_t){MOST_LEAVES});
  }
  if (address_of(p, inst).variable) return index == 0;
  if (is_lifetime_marker(inst)) return true;
  Intrinsic intrinsic = intrinsic_of(inst);
  if (!is_copy(intrinsic) && !is_fill(intrinsic)) return false;
  *(index == 0 ? &variable->is_filled : &variable->is_copied) = true;
  return can_expand(p->m, variable, inst, address.offset);
}

static void add_access(Module *m, Candidate *variable, Value *inst, uint64_t offset) {
  VariableAccess *access = ARENA_NEW(m->scratch, VariableAccess);
  *access = (VariableAccess){inst, offset};
  *(variable->last ? &variable->last->next : &variable->first) = access;
  variable->last = access;
}

// Only a record with no expression says that the alloca simply holds the variable.
static void find_declarations(Promoter *p) {
  FOR_BODY (inst, p->fn) {
    if (inst->op != OP_DEBUG_RECORD || inst->record != RECORD_DECLARE) continue;
    const Value *address = md_value(md_item(inst->metadata, 0));
    const Md *expression = md_item(inst->metadata, 2);
    Candidate *variable = address && address->op == OP_ALLOCA ? address_of(p, address).variable : NULL;
    if (variable && variable->alloca == address && expression && !expression->count) variable->declaration = inst;
  }
}

static void find_accesses(Promoter *p) {
  FOR_BODY (inst, p->fn)
    for (uint32_t i = 0; i < inst->count; i++) {
      VariableAddress address = address_of(p, operand(inst, i));
      if (!address.variable || address.variable->must_stay) continue;
      if (can_promote_use(p, address, inst, i))
        add_access(p->m, address.variable, inst, address.offset);
      else
        address.variable->must_stay = true;
    }
}

static Value *repeated_byte(Module *m, Type *type, uint64_t byte) {
  return byte ? const_words(m, type, &(uint64_t){byte * (UINT64_MAX / UINT8_MAX)}, 1) : const_zero(m, type);
}

// What is known of the alignment of an address within a memory intrinsic's operand.
static uint64_t alignment_within(const Value *call, uint32_t index, uint64_t offset) {
  return alignment_at(max_u64(attrs_of_parameter(call_attrs(call), index)->alignment, 1), offset);
}

// All the loads come before the stores, since the ranges may overlap.
static void expand_intrinsic(Module *m, const Candidate *variable, Value *call, uint64_t start) {
  Builder loads = builder_before(m, call), stores = builder_after(m, call);
  uint64_t end = start + operand(call, 2)->bits;
  Leaf piece;
  for (uint64_t offset = start; offset < end; offset += type_store_size(m, piece.type)) {
    next_piece(m, variable, offset, end, &piece);
    Value *distance = const_i32(m, (uint32_t)(offset - start)), *value = operand(call, 1);
    if (is_fill(intrinsic_of(call)))
      value = repeated_byte(m, piece.type, value->bits);
    else
      value = build_load(&loads, piece.type, build_byte_offset(&loads, value, distance),
                         alignment_within(call, 1, offset - start));
    build_store(&stores, build_byte_offset(&stores, operand(call, 0), distance), value,
                alignment_within(call, 0, offset - start));
  }
  value_remove(call);
}

static Value *leaf_alloca(Builder *b, Candidate *variable, Leaf leaf) {
  Value *alloca = map_get(&variable->leaves, leaf.offset);
  if (alloca) return alloca;
  alloca = build_alloca(b, leaf.type);
  map_put(b->m->scratch, &variable->leaves, leaf.offset, alloca);
  return alloca;
}

static Value *load_leaves(Builder *b, Candidate *variable, uint64_t offset, Type *type) {
  LeafPart part;
  if (type->handle == HANDLE_PADDING) return const_poison(b->m, type);
  if (!type_is_aggregate(type) && find_leaf_part(b->m, variable->type, offset, type, &part)) {
    Value *value = build_load(b, part.leaf.type, leaf_alloca(b, variable, part.leaf), 0);
    return build_cast(b, OP_BITCAST, part.lane == WHOLE_LEAF ? value : build_extract(b, value, part.lane), type);
  }
  Value *whole = const_poison(b->m, type);
  for (uint32_t i = 0; i < type_part_count(type); i++)
    whole = build_insert(b, whole,
                         load_leaves(b, variable, offset + type_part_offset(b->m, type, i), type_part(type, i)), i);
  return whole;
}

static void store_leaves(Builder *b, Candidate *variable, uint64_t offset, Value *value) {
  LeafPart part;
  Type *type = value->type;
  if (type->handle == HANDLE_PADDING) return;
  if (type_is_aggregate(type) || !find_leaf_part(b->m, variable->type, offset, type, &part)) {
    for (uint32_t i = 0; i < type_part_count(type); i++)
      store_leaves(b, variable, offset + type_part_offset(b->m, type, i), build_extract(b, value, i));
    return;
  }
  Value *alloca = leaf_alloca(b, variable, part.leaf);
  Type *leaf = part.leaf.type;
  value = build_cast(b, OP_BITCAST, value, part.lane == WHOLE_LEAF ? leaf : leaf->element);
  if (part.lane != WHOLE_LEAF) value = build_insert(b, build_load(b, leaf, alloca, 0), value, part.lane);
  build_store(b, alloca, value, 0);
}

static void split_variable(Module *m, Candidate *variable) {
  for (const VariableAccess *access = variable->first; access; access = access->next) {
    Value *inst = access->inst;
    Builder b = builder_before(m, inst);
    if (inst->op == OP_LOAD) value_replace(inst, load_leaves(&b, variable, access->offset, inst->type));
    if (inst->op == OP_STORE) store_leaves(&b, variable, access->offset, operand(inst, 1));
  }
}

// Tells a debugger what the variable holds from here on.
static void record_value(Module *m, const Value *declaration, Value *value, Value *before) {
  Value *record = inst_clone(m, before->block->function, declaration);
  Md *parts[] = {md_new_value(m, value), md_item(declaration->metadata, 1), md_item(declaration->metadata, 2)};
  record->record = RECORD_VALUE;
  record->metadata = md_new_tuple(m, parts, COUNT_OF(parts));
  inst_insert(before->block, before, record);
}

// At each store, and at a block's first load, which may become a phi.
static void record_values(Module *m, const Candidate *variable) {
  const Block *recorded_in = NULL;
  for (const VariableAccess *access = variable->first; access; access = access->next) {
    Value *inst = access->inst;
    if (inst->op != OP_STORE && (inst->op != OP_LOAD || inst->block == recorded_in)) continue;
    record_value(m, variable->declaration, inst->op == OP_STORE ? operand(inst, 1) : inst, inst->next);
    recorded_in = inst->block;
  }
  value_remove(variable->declaration);
}

// Whether memory can hold it on every target.
static bool may_stay_in_memory(Module *m, Type *type) {
  return !(type->traits & TRAIT_HANDLE) && (!(type->traits & TRAIT_POINTER) || type_size(m, type) == 8);
}

// Gives the variable's stores to the builder of SSA form. False if its phis would be too large.
static bool begin_ssa(Promoter *p, const Candidate *variable) {
  if (!p->ssa) {
    p->cfg = cfg_build(p->m, p->fn);
    p->ssa = ssa_new(p->m, &p->cfg, SSA_ALL_EDGES);
  }
  ssa_begin(p->ssa, variable->type, value_name(variable->alloca));
  const Block *top = NULL, *stored_in = NULL;
  uint32_t count = 0;
  bool crosses_blocks = false;
  for (const VariableAccess *access = variable->first; access; access = access->next) {
    const Value *inst = access->inst;
    if (inst->op != OP_LOAD && inst->op != OP_STORE) continue;
    if (count++ == 0 && inst->op == OP_STORE) top = inst->block;
    if (top && !cfg_dominates(&p->cfg, top, inst->block)) top = NULL;
    if (inst->op == OP_STORE) {
      ssa_define(p->ssa, inst->block, operand(inst, 1));
      stored_in = inst->block;
    }
    crosses_blocks |= stored_in != inst->block;
  }
  ssa_look_within(p->ssa, top);
  return !crosses_blocks || ssa_is_affordable(p->ssa, count) || !may_stay_in_memory(p->m, variable->type);
}

static void make_ssa(Promoter *p, const Candidate *variable) {
  const Value *store = NULL;
  for (const VariableAccess *access = variable->first; access; access = access->next) {
    Value *inst = access->inst;
    if (inst->op == OP_STORE) store = inst;
    if (inst->op != OP_LOAD) continue;
    Value *value = store && store->block == inst->block ? operand(store, 1) : ssa_value_at_start(p->ssa, inst->block);
    value_replace(inst, value);
  }
}

// A variable whose padding is copied both in and out stays in memory, unless it holds a pointer or a handle. Splitting
// it would make narrow accesses to other memory, which may be slow or need a feature.
static bool is_worth_promoting(const Candidate *variable) {
  return !(variable->moves_spare_bits && variable->is_filled && variable->is_copied) ||
         (variable->type->traits & (TRAIT_POINTER | TRAIT_HANDLE));
}

static bool expand_intrinsics(const Promoter *p) {
  bool has_changed = false;
  for (uint32_t i = 0; i < p->variables.count; i++) {
    const Candidate *variable = p->variables.items[i];
    if (variable->must_stay || !is_worth_promoting(variable)) continue;
    for (const VariableAccess *access = variable->first; access; access = access->next) {
      Intrinsic intrinsic = intrinsic_of(access->inst);
      if (!is_copy(intrinsic) && !is_fill(intrinsic)) continue;
      expand_intrinsic(p->m, variable, access->inst, access->offset);
      has_changed = true;
    }
  }
  return has_changed;
}

// Says whether another round may find more.
static bool run_round(Promoter *p) {
  find_addresses(p);
  if (!p->variables.count) return false;
  find_accesses(p);
  if (p->m->options->optimizes && (p->fn->ops & OP_BIT(OP_DEBUG_RECORD))) find_declarations(p);
  bool may_find_more = false;
  for (uint32_t i = 0; i < p->variables.count; i++) {
    Candidate *variable = p->variables.items[i];
    if (variable->must_stay || variable->is_filled || variable->is_copied) continue;
    if (variable->is_whole && !begin_ssa(p, variable)) continue;
    if (variable->is_whole && variable->declaration) record_values(p->m, variable);
    if (variable->is_whole)
      make_ssa(p, variable);
    else
      split_variable(p->m, variable);
    may_find_more = true;
    for (const VariableAccess *access = variable->first; access; access = access->next)
      if (access->inst->op != OP_REPLACED) value_remove(access->inst);
    value_remove(variable->alloca);
  }
  if (may_find_more && p->ssa) remove_trivial_phis(p->m, p->fn, &p->cfg);
  return expand_intrinsics(p) || may_find_more;
}

static bool run_rounds(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Promoter p = {.m = m, .fn = fn};
  uint32_t round = 0;
  while (round < MOST_ROUNDS && run_round(&p)) round++;
  arena_release(m->scratch, mark);
  return round > 0;
}

bool promote_function(Module *m, Function *fn) { return (fn->ops & OP_BIT(OP_ALLOCA)) && run_rounds(m, fn); }

void promote_allocas(Module *m) {
  bool has_structured_allocas = false;
  FOR_FUNCTIONS (fn, m) has_structured_allocas = has_structured_allocas || fn->intrinsic == INTRINSIC_STRUCTURED_ALLOCA;
  FOR_DEFINITIONS (fn, m)
    if ((fn->ops & OP_BIT(OP_ALLOCA)) || has_structured_allocas) run_rounds(m, fn);
}
