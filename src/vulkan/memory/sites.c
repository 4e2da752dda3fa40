// Lowers each instruction that goes through a reference. If the reference has several possible roots, a binary
// search on its key leads to a copy of the instruction for each. A sample that takes derivatives cannot stand in a
// branch that its neighbours may not take, so all its copies run.
//
// An index that the device cannot apply to an array of descriptors is searched in the same way, with a copy for each
// element.
#include "vulkan/memory/model.h"

#include "base/limits.h"
#include "gen/spirv_enums.h"
#include "ir/rewrite.h"
#include "spirv/target.h"
#include "vulkan/memory/device.h"
#include "vulkan/passes.h"

typedef struct Choice {
  const Referent **referents; // that the site can reach
  uint32_t count;
  const Referent *chosen;
  Value *element; // the constant index in the chosen array of descriptors, if its elements are searched too
} Choice;

typedef struct SiteLowering {
  Memory *memory;
  const Site *site;
  Choice *choices; // by operand
  uint64_t copies; // as far as the searches have been counted
  bool tries_all;  // every copy runs, and the key selects among their results
} SiteLowering;

void replace_site(Module *m, Value *inst, Value *result) {
  if (inst->type->kind == TYPE_VOID)
    value_remove(inst);
  else
    value_replace(inst, result ? result : const_poison(m, inst->type));
}

static Value *build_length(Memory *memory, Builder *b, const Site *site, const Place *place) {
  Module *m = memory->m;
  Root *root = place->root;
  const Shape *block = root_view(memory, root, NULL)->shape;
  const Field *last = block->length ? &block->fields[block->length - 1] : NULL;
  if (!last || last->shape->kind != SHAPE_ARRAY)
    fail_on(m, site->inst, "this buffer has no length, for it does not end in an array");
  if (last->shape->length) return const_int(m, site->inst->type, last->shape->length);
  View *view =
      root->kind == ROOT_BUFFER && root->is_punned ? root_view(memory, root, m->i32) : root_main_view(memory, root);
  start_access_chain(memory, place);
  Value *member = const_literal(m, (uint32_t)view->shape->length - 1);
  Value *length =
      build_spirv(b, SpvOpArrayLength, m->i32, VALUES(build_access_chain(memory, b, place, view, view->shape), member));
  if (view->word) {
    Value *bytes = build_binary_int(b, OP_SUB, build_binary_int(b, OP_MUL, length, view->word->bits / 8), last->offset);
    length = build_binary_int(b, OP_UDIV, bytes, last->shape->stride);
  }
  return build_int_resize(b, length, site->inst->type, false);
}

// The operand that SPIR-V has for a reference: a descriptor's value, or a pointer to a whole object.
static Value *build_reference(Memory *memory, Builder *b, const Site *site, uint32_t index, const Place *place) {
  Module *m = memory->m;
  Root *root = place->root;

  if (root_is_opaque(root)) {
    if (place->coordinate) fail_on(m, site->inst, "a pointer to a texel can only be loaded from and stored to");
    return build_descriptor_load(memory, b, place);
  }
  View *view = root_view(memory, root, NULL);
  if (type_is_buffer(operand(site->inst, index)->type)) {
    start_access_chain(memory, place);
    return build_access_chain(memory, b, place, view, view->shape);
  }
  Location at = locate_offset(memory, b, place, view, place->offset, NULL);
  if (at.outcome != LOCATED || !offset_is_zero(&at.rest))
    fail_on(m, site->inst, "operand %u does not point to the start of a part of %s", index, type_text(m, root->type));
  return build_access_chain(memory, b, place, view, at.shape);
}

// SPIR-V passes only whole variables to a function, and an import's parameters must have their types.
static void retype_import(Module *m, Function *callee, const Value *call, const Site *site) {
  for (uint32_t i = 0; i < callee->type->member_count; i++) {
    const Type *declared = callee->type->members[i];
    const Value *given = operand(call, i);
    if (is_spirv(given, SpvOpAccessChain) || (site->inputs[i] && declared->element && declared != given->type))
      fail_on(m, site->inst, "on Vulkan each call to an import must pass whole variables, of the same types");
  }
  function_set_type(m, callee, call->source_type);
}

// An intrinsic is declared again for each type that its handles turn out to have.
static Function *intrinsic_overload(Memory *memory, const Function *callee, Type *type) {
  uint64_t key = (uint64_t)callee->value.id << 32 | type->id;
  Function *overload = map_get(&memory->overloads, key);
  if (overload) return overload;
  overload = function_new(memory->m, function_name(callee), type);
  overload->attrs = callee->attrs;
  map_put(memory->m->scratch, &memory->overloads, key, overload);
  return overload;
}

static void match_callee(Memory *memory, Value *call, const Site *site) {
  Module *m = memory->m;
  Function *callee = called_function(call);
  const Type *old = call->source_type;
  Type **types = ARENA_ARRAY(m->scratch, Type *, old->member_count);
  for (uint32_t i = 0; i < old->member_count; i++) types[i] = operand(call, i)->type;
  call->source_type = type_function(m, old->element, types, old->member_count, old->flags & TYPE_VARIADIC);
  if (!callee->intrinsic)
    retype_import(m, callee, call, site);
  else if (call->source_type != callee->type)
    set_operand(call, call->count - 1, &intrinsic_overload(memory, callee, call->source_type)->value);
}

static Place chosen_place(const SiteLowering *l, Builder *b, uint32_t index) {
  const Choice *choice = &l->choices[index];
  Place place = place_of_address(b, l->site->inputs[index], choice->chosen);
  if (choice->element) place.index = choice->element;
  return place;
}

static Value *build_escape(const SiteLowering *l, Builder *b) {
  const Site *site = l->site;
  Value *copy = inst_clone(b->m, b->block->function, site->inst);
  for (uint32_t i = 0; i < copy->count; i++) {
    if (!site->inputs[i]) continue;
    Place place = chosen_place(l, b, i);
    if (l->tries_all && l->choices[i].count > 1 && place.index) { // the key may be another root's
      Value *is_own = build_compare_int(b, ICMP_ULT, place.index, root_key_count(place.root));
      place.index = build_select(b, is_own, place.index, const_i32(b->m, 0));
    }
    set_operand(copy, i, build_reference(l->memory, b, site, i, &place));
  }
  if (called_function(copy)) match_callee(l->memory, copy, site);
  inst_insert(b->block, b->before, copy);
  return copy;
}

static Value *build_chosen(const SiteLowering *l, Builder *b) {
  const Site *site = l->site;
  if (site->kind == SITE_ESCAPE) return build_escape(l, b);
  if (l->choices[0].chosen->root->kind == ROOT_NULL) return build_device_access(l->memory, b, site, l->copies > 1);
  if (root_is_write_only(l->choices[0].chosen->root)) return NULL;
  Place place = chosen_place(l, b, 0);
  if (site->kind == SITE_LENGTH) return build_length(l->memory, b, site, &place);
  if (root_is_opaque(place.root)) return build_texel_access(l->memory, b, site, &place);
  return build_memory_access(l->memory, b, site, &place);
}

static Value *build_choices_from(const SiteLowering *l, Builder *b, uint32_t index);

// A search among the roots of an operand or, if it has an `element`, among the elements of the chosen root.
typedef struct Search {
  const SiteLowering *l;
  uint32_t operand;
  Value *element;
} Search;

static Value *build_search(const Search *s, Builder *b, uint32_t first, uint32_t end);

// A search among many elements would make too much code. Its index then stays, and the device's check has the last
// word.
static Value *build_elements(const SiteLowering *l, Builder *b, uint32_t index) {
  Choice *choice = &l->choices[index];
  const Root *root = choice->chosen->root;
  uint32_t count = root->binding.count;
  choice->element = NULL;
  if (!b->m->target->device || count <= 1 || l->copies * count > LIMIT_REFERENTS ||
      type_is_reference(l->site->inst->type))
    return build_choices_from(l, b, index + 1);
  Value *element = chosen_place(l, b, index).index;
  if (device_takes_index(b->m, root, element)) return build_choices_from(l, b, index + 1);
  SiteLowering inner = *l;
  inner.copies *= count;
  return build_search(&(Search){&inner, index, element}, b, 0, count);
}

static Value *build_search(const Search *s, Builder *b, uint32_t first, uint32_t end) {
  Module *m = b->m;
  const SiteLowering *l = s->l;
  Choice *choice = &l->choices[s->operand];
  if (end - first == 1 && s->element) {
    choice->element = const_i32(m, first);
    return build_choices_from(l, b, s->operand + 1);
  }
  if (end - first == 1) {
    choice->chosen = choice->referents[first];
    return build_elements(l, b, s->operand);
  }
  uint32_t middle = first + (end - first) / 2;
  Value *key = s->element ? s->element : build_source_key(b, l->site->inputs[s->operand]->source);
  Value *is_low = s->element ? build_compare_int(b, ICMP_ULT, key, middle)
                             : build_key_below(b, key, choice->referents[middle]->root);
  if (l->tries_all) {
    Value *low = build_search(s, b, first, middle);
    return build_select(b, is_low, low, build_search(s, b, middle, end));
  }
  Branch branch = branch_begin(b, is_low);
  Value *low = build_search(s, b, first, middle);
  branch_else(b, &branch);
  Value *high = build_search(s, b, middle, end);
  Type *type = l->site->inst->type;
  if (type->kind == TYPE_VOID) return branch_end(b, &branch, NULL, NULL);
  return branch_end(b, &branch, low ? low : const_poison(m, type), high ? high : const_poison(m, type));
}

static Value *build_choices_from(const SiteLowering *l, Builder *b, uint32_t index) {
  for (; index < site_pointer_count(l->site); index++)
    if (l->choices[index].count) return build_search(&(Search){l, index, NULL}, b, 0, l->choices[index].count);
  return build_chosen(l, b);
}

// An access through null or poison is undefined, and can go. Anything else with no root is a mistake to report.
static void check_rootless(Module *m, const Site *site, const Source *source) {
  const Referent *last = source->referents.count ? &VEC_LAST(&source->referents) : NULL;
  if (last && last->root->kind != ROOT_NULL) fail_on(m, site->inst, "this writes to memory that is read-only");
  if (type_is_descriptor(source->type)) fail_on(m, site->inst, "this uses a handle that is never bound to a resource");
  if (site->kind == SITE_ESCAPE) fail_on(m, site->inst, "this pointer does not point into any variable");
}

// False if an operand has no root.
static bool list_choices(SiteLowering *l) {
  Module *m = l->memory->m;
  const Site *site = l->site;
  l->copies = 1;
  for (uint32_t i = 0; i < site_pointer_count(site); i++) {
    if (!site->inputs[i]) continue;
    if (site->kind == SITE_ESCAPE && may_be_device_address(m, operand(site->inst, i), site->inputs[i]))
      fail_on(m, site->inst, "operand %u may be a device address, which only loads, stores and atomics can take", i);
    const Source *source = site->inputs[i]->source;
    Choice *choice = &l->choices[i];
    choice->referents = ARENA_ARRAY(m->scratch, const Referent *, source->referents.count);
    for (uint32_t j = 0; j < source->referents.count; j++)
      if (site_reaches(site, source->referents.items[j].root))
        choice->referents[choice->count++] = &source->referents.items[j];
    if (choice->count == 0) {
      check_rootless(m, site, source);
      return false;
    }
    choice->chosen = choice->referents[0];
    l->copies *= choice->count;
    if (l->copies > LIMIT_REFERENTS || site->inst->block->function->value_count > LIMIT_FUNCTION_VALUES)
      fail_on(m, site->inst, "the pointers and handles here may refer to too many objects");
  }
  if (l->copies > 1 && type_is_reference(site->inst->type))
    fail_on(m, site->inst, "an instruction that gives a pointer or a handle must have fixed ones as operands");
  return true;
}

// Backwards, so that splitting a block moves each instruction once.
void lower_sites(Memory *memory) {
  Module *m = memory->m;
  for (uint32_t i = memory->sites.count; i-- > 0;) {
    const Site *site = &memory->sites.items[i];
    if (site->kind == SITE_VALUE) continue;
    Choice only = {0};
    SiteLowering l = {memory, site,
                      site->kind == SITE_ESCAPE ? ARENA_ARRAY(m->scratch, Choice, site->inst->count) : &only};
    l.tries_all = site->kind == SITE_ESCAPE && calls_implicit_level(site->inst);
    Builder b = builder_before(m, site->inst);
    bool is_live = site->kind != SITE_DROPPED && !site->is_blank && list_choices(&l);
    replace_site(m, site->inst, is_live ? build_choices_from(&l, &b, 0) : NULL);
  }
}
