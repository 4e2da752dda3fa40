// Drivers ignore the initialiser of a variable in local memory. So each kernel that reaches one starts by filling it,
// with all its work-items, and waits for them.
#include "base/bits.h"
#include "builtin/builtin.h"
#include "ir/rewrite.h"
#include "opencl/opencl.h"

static bool needs_filling(Module *m, const Value *v) {
  return v->op == OP_GLOBAL && v->type->address_space == SPACE_WORKGROUP && v->count && !is_undefined(operand(v, 0)) &&
         type_size(m, as_global(v)->value_type) != 0;
}

static bool holds_addresses(const Global *g) {
  return is_symbol(global_initializer(g)) || (global_initializer(g)->flags & FLAG_COMPUTED);
}

// for (i = first; i < count; i += step) variable[i] = initialiser[i];
static void fill_in_units(Builder *b, Global *g, Value *first, Value *step) {
  Module *m = b->m;
  uint64_t size = type_size(m, g->value_type);
  uint64_t alignment = value_alignment(&g->value) ? value_alignment(&g->value) : type_alignment(m, g->value_type);
  uint64_t unit_size = alignment_at(min_u64(alignment, 4), size);
  Type *unit = type_int(m, 8 * (uint32_t)unit_size);

  Branch branch = branch_begin(b, build_compare_int(b, ICMP_ULT, first, size / unit_size));
  Loop loop = loop_begin(b);
  Value *index = loop_variable(b, &loop, first), *value = const_zero(m, unit);
  if (!const_is_zero(global_initializer(g)))
    value = build_load(b, unit, build_gep(b, unit, copy_in_constant_memory(m, g), VALUES(index)), 0);
  build_store(b, build_gep(b, unit, &g->value, VALUES(index)), value, 0);
  Value *next = add(b, index, step);
  loop_continue_with(b, index, next);
  loop_end(b, &loop, build_compare_int(b, ICMP_ULT, next, size / unit_size));
  branch_end(b, &branch, NULL, NULL);
}

static Function *define_filler(Module *m, Global *g) {
  Function *fn = function_new(m, str_format(m->arena, "%.*s.fill", STR_ARG(value_name(&g->value))),
                              type_function(m, m->void_type, NULL, 0, false));
  fn->linkage = LINKAGE_INTERNAL;
  g->is_constant = false;
  Builder b = builder_at_end(m, block_append_new(m, fn));
  b = builder_before(m, build(&b, OP_RET, m->void_type, NO_VALUES));
  Value *group_size = NULL, *linear_id = build_local_linear_id(&b, &group_size);
  if (!holds_addresses(g)) {
    fill_in_units(&b, g, linear_id, group_size);
    return fn;
  }
  // No copy in constant memory can hold a local address.
  Branch branch = branch_begin(&b, is_zero(&b, linear_id));
  build_store(&b, &g->value, global_initializer(g), value_alignment(&g->value));
  branch_end(&b, &branch, NULL, NULL);
  return fn;
}

typedef struct Search {
  Module *m;
  const Function *kernel;
  Map reached_by; // by constant id: the last kernel
  ValueVec reached;
} Search;

static void reach_operands(Search *s, const Value *user) {
  for (uint32_t i = 0; i < user->count; i++) {
    Value *v = operand(user, i);
    if ((!is_symbol(v) && !(v->flags & FLAG_COMPUTED)) || map_get(&s->reached_by, v->id) == s->kernel) continue;
    map_put(s->m->scratch, &s->reached_by, v->id, (void *)s->kernel);
    VEC_PUSH(s->m->scratch, &s->reached, v);
  }
}

static void find_reached_constants(Search *s, Function *kernel) {
  s->kernel = kernel;
  s->reached.count = 0;
  VEC_PUSH(s->m->scratch, &s->reached, &kernel->value);
  for (uint32_t next = 0; next < s->reached.count; next++) {
    const Value *v = s->reached.items[next];
    reach_operands(s, v);
    if (v->op != OP_FUNCTION) continue;
    FOR_BLOCKS (block, as_function(v))
      FOR_INSTS (inst, block) reach_operands(s, inst);
  }
}

void initialize_local_memory(Module *m) {
  bool has_work = false;
  FOR_GLOBALS (g, m) has_work |= needs_filling(m, &g->value);
  if (!has_work) return;
  Search s = {.m = m};
  Map fillers = {0};
  FOR_DEFINITIONS (fn, m) {
    if (!fn->entry_point) continue;
    find_reached_constants(&s, fn);
    Builder b = builder_at_entry(m, fn);
    bool has_filled = false;
    for (uint32_t i = 0; i < s.reached.count; i++) {
      const Value *v = s.reached.items[i];
      if (!needs_filling(m, v)) continue;
      Function *filler = map_get(&fillers, v->id);
      if (!filler) map_put(m->scratch, &fillers, v->id, filler = define_filler(m, as_global(v)));
      build_call(&b, filler, NO_VALUES);
      has_filled = true;
    }
    if (has_filled) build_group_barrier(&b, SpvMemorySemanticsWorkgroupMemoryMask);
  }
  FOR_GLOBALS (g, m)
    if (map_get(&fillers, g->value.id) && holds_addresses(g))
      global_set_initializer(m, g, const_undef(m, g->value_type));
}
