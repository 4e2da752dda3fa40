// Gives one variable, a *pool*, to objects that one pointer cannot tell apart. An access is otherwise copied for each
// object that it may reach, so n accesses through a table of n pointers would take n * n copies.
//
//   @a = global i32 1  ...  @z = global i32 26      ->  @pool = global [26 x i32] [1, ..., 26]
//   @table = constant [26 x ptr] [@a, ..., @z]          @table = constant [26 x ptr] [@pool, ..., @pool + 100]
//
// Pools form and merge while the sources are solved, as in Steensgaard's analysis. They are laid out afterwards.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "ir/host_interface.h"

enum { MOST_APART = 8 }; // of one family's objects, in one source
enum { WORD_SIZE = 4 };

enum { NO_FAMILY, FAMILY_OF_ALLOCAS, FAMILY_OF_GLOBALS, FIRST_DIVIDED_FAMILY };

// The number for those of a family that have a trait in common.
static uint32_t divide_family(Module *m, Map *families, uint32_t family, uint32_t trait) {
  uint32_t *number = MAP_ENSURE(m->scratch, families, (uint64_t)family << 32 | trait, uint32_t);
  if (!*number) *number = FIRST_DIVIDED_FAMILY + families->table.count;
  return *number;
}

// Objects can share a variable if they live in the same memory, and are all constant or all not.
static uint32_t family_of(Module *m, Map *families, const Root *root) {
  if (root->kind != ROOT_VARIABLE || root->type->traits & TRAIT_HANDLE || value_decorations(root->value))
    return NO_FAMILY;
  if (root->value->op == OP_ALLOCA) return FAMILY_OF_ALLOCAS;
  const Global *g = as_global(root->value);
  bool is_defined = global_initializer(g) && !g->externally_initialized;
  if (!is_defined || (root->space != SPACE_PRIVATE && root->space != SPACE_WORKGROUP)) return NO_FAMILY;
  return divide_family(m, families, FAMILY_OF_GLOBALS, 2 * g->value.type->address_space + g->is_constant);
}

// A device has little workgroup memory, so no entry point may pay for another's variables.
static void divide_by_entry_points(Memory *memory, Map *families) {
  Module *m = memory->m;
  const ValueVec *reached = reached_globals(memory);
  FOR_DEFINITIONS (fn, m)
    for (uint32_t i = 0; i < reached[fn->value.id].count; i++) {
      Value *global = reached[fn->value.id].items[i];
      if (global->type->address_space != SPACE_WORKGROUP) continue;
      Root *root = constant_address(memory, global)->source->referents.items[0].root;
      if (root->family) root->family = divide_family(m, families, root->family, fn->value.id);
    }
}

static void keep_apart(const Source *source) {
  for (uint32_t i = 0; i < source->referents.count; i++) source->referents.items[i].root->family = NO_FAMILY;
}

// The host chooses the size of a kernel's `local` argument.
static void keep_arguments_apart(Memory *memory, const KernelInterface *kernel) {
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    Global *variable = kernel->arguments[i].variable;
    if (variable && variable->value.op == OP_GLOBAL) keep_apart(constant_address(memory, &variable->value)->source);
  }
}

// A pointer that escapes needs its object's own type. If it is a merge, that object may be any.
void find_families(Memory *memory) {
  Map families = {0};
  uint32_t workgroup_count = 0;
  for (uint32_t i = 0; i < memory->roots.count; i++) {
    Root *root = memory->roots.items[i];
    root->family = family_of(memory->m, &families, root);
    workgroup_count += root->space == SPACE_WORKGROUP;
  }
  if (workgroup_count > MOST_APART) divide_by_entry_points(memory, &families);
  const HostInterface *host = memory->m->host_interface;
  for (uint32_t i = 0; host && i < host->kernels.count; i++) keep_arguments_apart(memory, host->kernels.items[i]);
  bool merge_escapes = false;
  for (uint32_t i = 0; i < memory->sites.count; i++) {
    const Site *site = &memory->sites.items[i];
    for (uint32_t j = 0; site->kind == SITE_ESCAPE && j < site->inst->count; j++) {
      if (!site->inputs[j] || operand(site->inst, j)->type->kind != TYPE_POINTER) continue;
      keep_apart(site->inputs[j]->source);
      merge_escapes |= site->inputs[j]->source->is_merge;
    }
  }
  for (uint32_t i = 0; merge_escapes && i < memory->roots.count; i++) memory->roots.items[i]->family = NO_FAMILY;
}

// The smaller of two pools joins the larger, so the way is short.
Root *root_or_pool(Root *root) {
  while (root->pool) root = root->pool;
  return root;
}

Referent referent_in_pool(Referent referent) {
  if (!referent.root->pool) return referent;
  referent.root = root_or_pool(referent.root);
  referent.modulus = stride_gcd(referent.modulus, WORD_SIZE);
  return referent;
}

// Until the layout, a member's variable stands for its own.
static Root *new_pool(Memory *memory, const Root *member) {
  Root *pool = root_new(memory, ROOT_VARIABLE, member->value);
  pool->family = member->family;
  pool->space = member->space;
  return pool;
}

static void join(Memory *memory, Root *pool, Root *root) {
  if (root == pool) return;
  root->pool = pool;
  pool->pooled_count += (uint32_t)max_u64(root->pooled_count, 1);
  pool->holds_references |= root->holds_references;
  VEC_PUSH(memory->m->scratch, &memory->pooled, root);
}

bool pool_if_crowded(Memory *memory, const Source *source, Root *added) {
  if (!added->family) return false;
  Root *largest = added;
  uint32_t others = 0;
  for (uint32_t i = 0; i < source->referents.count; i++) {
    Root *root = source->referents.items[i].root;
    if (root->family != added->family || root == added) continue;
    others++;
    if (root_or_pool(root)->pooled_count > largest->pooled_count) largest = root_or_pool(root);
  }
  if (others < (largest->pooled_count ? 1 : MOST_APART)) return false;
  Root *pool = largest->pooled_count ? largest : new_pool(memory, added);
  for (uint32_t i = 0; i < source->referents.count; i++) {
    Root *root = source->referents.items[i].root;
    if (root->family == pool->family) join(memory, pool, root_or_pool(root));
  }
  return true;
}

// Layout.

Referent referent_at_pool_offset(Referent referent) {
  referent.residue += (int64_t)referent.root->pool_offset;
  referent.root = root_or_pool(referent.root);
  return referent;
}

static uint64_t alignment_of(Module *m, const Root *member) {
  return max_u64(max_u64(value_alignment(member->value), type_alignment(m, member->type)), WORD_SIZE);
}

static void place_member(Module *m, Root *member) {
  Root *pool = member->pool = root_or_pool(member);
  member->pool_offset = align_up(pool->extent, alignment_of(m, member));
  pool->extent = member->pool_offset + max_u64(type_size(m, member->type), 1);
  if (pool->extent > INT32_MAX) fail_on(m, member->value, "the objects that one pointer may refer to take over 2 GiB");
  VEC_PUSH(m->scratch, &pool->members, member);
}

// With no recursion, one Private copy serves the allocas of several functions.
static void declare_local_pool(Module *m, Root *pool) {
  Function *fn = pool->members.items[0]->value->block->function;
  Builder b = builder_at_entry(m, fn);
  pool->value = build_alloca(&b, pool->type);
  for (uint32_t i = 0; i < pool->members.count; i++)
    if (pool->members.items[i]->value->block->function != fn) pool->space = SPACE_PRIVATE;
}

// It takes its first member's name, for messages. Its initialiser only says whether any member has one.
static void declare_global_pool(Module *m, Root *pool) {
  const Global *first = as_global(pool->members.items[0]->value);
  Global *g = global_new(m, value_name(&first->value), pool->type, first->value.type->address_space);
  g->linkage = LINKAGE_INTERNAL;
  g->is_constant = first->is_constant;
  bool is_initialized = false;
  for (uint32_t i = 0; i < pool->members.count; i++)
    is_initialized |= !is_undefined(operand(pool->members.items[i]->value, 0));
  global_set_initializer(m, g, is_initialized ? const_zero(m, pool->type) : const_undef(m, pool->type));
  pool->value = &g->value;
}

void lay_out_pools(Memory *memory) {
  Module *m = memory->m;
  for (uint32_t i = 0; i < memory->roots.count; i++) {
    Root *root = memory->roots.items[i];
    if (root->pool && !root->pooled_count) place_member(m, root);
  }
  for (uint32_t i = 0; i < memory->roots.count; i++) {
    Root *pool = memory->roots.items[i];
    if (!pool->members.count) continue;
    pool->type = type_array(m, m->i32, align_up(pool->extent, WORD_SIZE) / WORD_SIZE);
    if (pool->members.items[0]->value->op == OP_ALLOCA)
      declare_local_pool(m, pool);
    else
      declare_global_pool(m, pool);
    for (uint32_t j = 0; j < pool->members.count; j++)
      value_set_alignment(pool->value, max_u64(value_alignment(pool->value), alignment_of(m, pool->members.items[j])));
  }
}
