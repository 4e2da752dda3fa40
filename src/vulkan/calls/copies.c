// Gives a shared callee one copy for each set of roots that it is called with, so that its accesses need no branch:
//
//   call void @fill(ptr %a)                call void @fill(ptr %a)
//   call void @fill(ptr (%a + 16))    ->   call void @fill(ptr (%a + 16))
//   call void @fill(ptr @table)            call void @fill.1(ptr @table)
//
// The roots are only guessed here: lower_memory finds all that a parameter may refer to, so any choice of copies is
// right. But one entry point must not come to reach another's resources, so each has copies of its own.
#include "vulkan/calls/copies.h"

#include "base/bits.h"
#include "builtin/rows.h"
#include "vulkan/memory/memory.h"

#include <stdlib.h>

// Of one function, for one owner. With more, the calls share a copy whatever locals they pass, and then whatever roots.
enum { MOST_COPIES = 8 };

typedef enum GuessKind {
  GUESS_NONE,      // it is no reference
  GUESS_GLOBAL,    // for certain this global or constant, or a device address. No entry point owns those
  GUESS_LOCAL,     // this alloca
  GUESS_ANY_LOCAL, // one of many
  GUESS_OTHER,
} GuessKind;

typedef struct Guess {
  GuessKind kind;
  uint64_t key; // equal for references that seem to have the same roots
} Guess;

static const uint64_t DEVICE_ADDRESS_KEY = UINT64_MAX;

// A function's owner is the entry point that reaches it. If several do, it is the function where their calls meet.
typedef struct CallSite {
  Value *call;
  Function *owner;
  Guess *arguments;
  uint32_t number; // in the order of finding
  bool is_common;  // it may share a copy with the calls of other owners
} CallSite;

typedef VEC(CallSite) CallSites;

typedef struct Copier {
  Module *m;
  Inlining *plan;
  CallSites *sites;   // by the callee's id
  VEC(Guess) guesses; // by value id, in the function being scanned
} Copier;

// Guessing.

static bool holds_references(const Value *v) { return v->type->traits & (TRAIT_POINTER | TRAIT_HANDLE); }

static uint64_t local_key(const Function *fn, const Value *v) { return (uint64_t)(fn->value.id + 1) << 32 | v->id; }

static Guess guess_of(const Copier *c, const Value *v) {
  if (!holds_references(v)) return (Guess){GUESS_NONE};
  return is_constant(v) ? (Guess){GUESS_GLOBAL, v->id} : c->guesses.items[v->id];
}

// A phi's later operands have no guess yet. They are mostly the phi itself, moved on.
static Guess guess_from_operands(const Copier *c, const Value *inst) {
  Guess result = {GUESS_NONE};
  for (uint32_t i = 0; i < inst->count - (inst->op == OP_CALL); i++) {
    Guess guess = guess_of(c, operand(inst, i));
    if (guess.kind == GUESS_NONE || is_undefined(operand(inst, i))) continue;
    if (result.kind == GUESS_NONE)
      result = guess;
    else if (guess.key != result.key)
      result.key = hash_mix(hash_mix(0, result.key), guess.key);
  }
  if (result.kind <= GUESS_GLOBAL) result.kind = GUESS_OTHER;
  return result;
}

// Each member of each object is taken to hold a pointer of its own.
static uint64_t loaded_key(const Copier *c, const Value *pointer) {
  uint64_t key = hash_mix(0, guess_of(c, pointer).key);
  for (uint32_t i = 1; pointer->op == OP_GEP && i < pointer->count; i++)
    if (is_constant(operand(pointer, i))) key = hash_mix(key, operand(pointer, i)->id);
  return key;
}

static Guess guess_result(const Copier *c, const Value *inst) {
  const Row *row = called_intrinsic_row(inst);
  if (row && row->family == FAMILY_RESOURCE && row->detail <= RESOURCE_IMPLICIT_HANDLE && inst->count > 2)
    return (Guess){GUESS_OTHER, (uint64_t)operand(inst, 0)->id << 32 | operand(inst, 1)->id};
  switch (inst->op) {
  case OP_ALLOCA: return (Guess){GUESS_LOCAL, local_key(inst->block->function, inst)};
  case OP_GEP:
  case OP_BITCAST:
  case OP_ADDRSPACECAST: return guess_of(c, operand(inst, 0));
  case OP_LOAD:
    return (Guess){GUESS_OTHER,
                   is_device_address(c->m, inst->type) ? DEVICE_ADDRESS_KEY : loaded_key(c, operand(inst, 0))};
  default: return guess_from_operands(c, inst);
  }
}

static Guess guess_kernel_argument(const Function *fn, uint32_t index) {
  if (fn->entry_point && is_address_argument(fn, index)) return (Guess){GUESS_GLOBAL, DEVICE_ADDRESS_KEY};
  return (Guess){GUESS_OTHER, local_key(fn, fn->arguments[index])};
}

static void add_site(Copier *c, Value *call, Function *owner) {
  Arena *scratch = c->m->scratch;
  CallSites *sites = &c->sites[call_callee(call)->id];
  CallSite site = {call, owner, ARENA_ARRAY(scratch, Guess, call_argument_count(call)), sites->count};
  for (uint32_t i = 0; i < call_argument_count(call); i++) site.arguments[i] = guess_of(c, operand(call, i));
  VEC_PUSH(scratch, sites, site);
}

// Lists the function's calls. `arguments` is NULL unless it is a copy.
static void scan_function(Copier *c, Function *fn, Function *owner, const Guess *arguments) {
  VEC_RESERVE(c->m->scratch, &c->guesses, fn->value_count + 1);
  memset(c->guesses.items, 0, fn->value_count * sizeof(Guess));
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    c->guesses.items[fn->arguments[i]->id] = arguments ? arguments[i] : guess_kernel_argument(fn, i);
  FOR_BODY (inst, fn) {
    if (holds_references(inst)) c->guesses.items[inst->id] = guess_result(c, inst);
    if (called_function(inst) && !function_is_declaration(called_function(inst))) add_site(c, inst, owner);
  }
}

// Grouping. Sites that compare equal share a copy.

static int compare_numbers(uint64_t a, uint64_t b) { return a < b ? -1 : a > b; }

static uint32_t owner_key(const CallSite *site) { return site->is_common ? 0 : site->owner->value.id + 1; }

static int compare_roots(const CallSite *a, const CallSite *b) {
  int order = compare_numbers(owner_key(a), owner_key(b));
  for (uint32_t i = 0; !order && i < call_argument_count(a->call); i++)
    order = compare_numbers(a->arguments[i].key, b->arguments[i].key);
  return order;
}

static int compare_sites(const void *left, const void *right) {
  const CallSite *a = left, *b = right;
  int order = compare_roots(a, b);
  return order ? order : compare_numbers(a->number, b->number);
}

// Sorts them, and gives the number of copies that they need.
static uint32_t group_sites(CallSite *sites, uint32_t count) {
  qsort(sites, count, sizeof *sites, compare_sites);
  uint32_t groups = count != 0;
  for (uint32_t i = 1; i < count; i++) groups += compare_roots(&sites[i - 1], &sites[i]) != 0;
  return groups;
}

static uint32_t count_of_owner(const CallSite *sites, uint32_t most) {
  uint32_t count = 1;
  while (count < most && owner_key(&sites[count]) == owner_key(sites)) count++;
  return count;
}

static bool passes_kind(const CallSite *site, GuessKind kind) {
  for (uint32_t i = 0; i < call_argument_count(site->call); i++)
    if (site->arguments[i].kind == kind) return true;
  return false;
}

// Where inlining would grow too much, each kernel gets a copy instead. adopt_kernels relies on one or the other.
static bool needs_copy_for_each_kernel(const Function *fn) {
  return fn->module->host_interface && attr_has(&fn->attrs->function, ATTR_ALWAYS_INLINE);
}

static void find_common_sites(const Function *fn, CallSites sites) {
  for (uint32_t i = 0; i < sites.count; i++) {
    CallSite *site = &sites.items[i];
    site->is_common = !needs_copy_for_each_kernel(fn) && !passes_kind(site, GUESS_LOCAL) &&
                      !passes_kind(site, GUESS_ANY_LOCAL) && !passes_kind(site, GUESS_OTHER);
  }
  group_sites(sites.items, sites.count);
  uint32_t count = count_of_owner(sites.items, sites.count);
  if (!sites.items[0].is_common || group_sites(sites.items, count) <= MOST_COPIES) return;
  for (uint32_t i = 0; i < count; i++) sites.items[i].is_common = false;
  group_sites(sites.items, sites.count);
}

static void forget_roots(CallSite *sites, uint32_t count, bool only_locals) {
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t j = 0; j < call_argument_count(sites[i].call); j++) {
      Guess *guess = &sites[i].arguments[j];
      if (!only_locals)
        *guess = (Guess){GUESS_OTHER};
      else if (guess->kind == GUESS_LOCAL || guess->kind == GUESS_ANY_LOCAL)
        *guess = (Guess){GUESS_ANY_LOCAL, UINT32_MAX};
    }
}

// For the sites of one owner. Many locals will share one variable anyway, so once any site has those, all do.
static void limit_copies(CallSite *sites, uint32_t count) {
  bool has_many_locals = group_sites(sites, count) > MOST_COPIES;
  for (uint32_t i = 0; i < count; i++) has_many_locals |= passes_kind(&sites[i], GUESS_ANY_LOCAL);
  if (!has_many_locals) return;
  forget_roots(sites, count, true);
  if (group_sites(sites, count) > MOST_COPIES) forget_roots(sites, count, false);
}

// Copying.

static Function *owner_of(Function *fn, const CallSite *sites, uint32_t count) {
  for (uint32_t i = 1; i < count; i++)
    if (sites[i].owner != sites[0].owner) return fn;
  return count && linkage_is_local(fn->linkage) ? sites[0].owner : fn;
}

// Keys may be equal by chance, so a copy is certain of no more than all its calls are.
static void redirect_sites(Copier *c, Function *copy, CallSite *sites, uint32_t count) {
  Guess *arguments = sites[0].arguments;
  for (uint32_t i = 0; i < count; i++) {
    set_operand(sites[i].call, sites[i].call->count - 1, &copy->value);
    for (uint32_t j = 0; j < copy->type->member_count; j++)
      if (sites[i].arguments[j].kind > arguments[j].kind) arguments[j].kind = sites[i].arguments[j].kind;
  }
  scan_function(c, copy, owner_of(copy, sites, count), arguments);
}

static void take_identity(Module *m, Function *copy, Function *original) {
  Str name = function_name(original);
  symbol_set_name(m, &original->value, STR(""));
  symbol_set_name(m, &copy->value, name);
  value_extra(m, &copy->value)->location = value_location(&original->value);
}

static void copy_callee(Copier *c, Function *fn, CallSites sites) {
  find_common_sites(fn, sites);
  for (uint32_t first = 0, count; first < sites.count; first += count) {
    count = count_of_owner(sites.items + first, sites.count - first);
    limit_copies(sites.items + first, count);
  }
  Function *first_copy = NULL;
  for (uint32_t first = 0, end = 0; first < sites.count; first = end) {
    while (end < sites.count && compare_roots(&sites.items[first], &sites.items[end]) == 0) end++;
    Function *copy = copy_function(c->plan, fn);
    redirect_sites(c, copy, sites.items + first, end - first);
    if (!first_copy) first_copy = copy;
  }
  take_identity(c->m, first_copy, fn);
}

// Callers come first, so that all calls of a function are known, those in copies too.
void copy_callees(Inlining *plan) {
  Module *m = plan->m;
  Copier c = {m, plan, ARENA_ARRAY(m->scratch, CallSites, m->constant_count)};
  for (uint32_t i = plan->order.count; i-- > 0;) {
    Function *fn = plan->order.items[i]->fn;
    CallSites sites = c.sites[fn->value.id];
    if (sites.count && (passes_references(fn) || needs_copy_for_each_kernel(fn)))
      copy_callee(&c, fn, sites);
    else
      scan_function(&c, fn, owner_of(fn, sites.items, sites.count), NULL);
  }
}
