// A shader's own variables last for one invocation. So those of a program that its kernels may change lie in one
// storage buffer, which the host fills once and binds for every launch:
//
//   @calls = addrspace(1) global i32 7   ->   offset 0 of @variables, whose initial bytes are 07 00 00 00
//
// A variable that is only read stays as it is, and becomes a constant. But a large table goes in the buffer too, for a
// driver may give each invocation a copy of a constant: lavapipe takes seconds to compile a few thousand elements.
#include "base/bits.h"
#include "ir/rewrite.h"
#include "legalize/legalize.h"
#include "pass/evaluate.h"
#include "vulkan/kernels/kernels.h"

enum { WIDEST_ATOMIC = 8, LEAST_TABLE_BYTES = 1024 };

// SYCL's way to name a variable to the host.
static const Decoration *host_access(const Global *g) {
  const Decoration *access = find_decoration(&g->value, SpvDecorationHostAccessINTEL);
  return access ? access : find_decoration(&g->value, SpvDecorationLegacyHostAccessINTEL);
}

static bool is_set_by_host(const Global *g) { return g->externally_initialized || host_access(g); }

static bool is_program_variable(const Global *g) {
  uint32_t space = g->value.type->address_space;
  bool is_shared = space <= SPACE_HOST_ONLY && space != SPACE_WORKGROUP && !g->is_thread_local;
  return is_shared && global_initializer(g) && !is_llvm_own(g) && !(g->value_type->traits & TRAIT_HANDLE);
}

static bool may_change(const Global *g) {
  return is_set_by_host(g) || (!g->is_constant && g->value.type->address_space != SPACE_CONSTANT);
}

bool only_reads_through(const Value *inst, uint32_t index) {
  Intrinsic intrinsic = intrinsic_of(inst);
  return inst->op == OP_LOAD || inst->op == OP_GEP || inst->op == OP_BITCAST || inst->op == OP_ADDRSPACECAST ||
         inst->op == OP_ICMP || inst->op == OP_DEBUG_RECORD || is_lifetime_marker(inst) ||
         (index == 1 && (intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMMOVE));
}

// Which variables may be written.

typedef struct Writes {
  Module *m;
  bool *may_write; // by constant id: of a variable, or of all the variables that a constant names
  VEC(const Value *) pending;
} Writes;

static void mark(Writes *writes, const Value *constant) {
  if (!is_constant(constant) || writes->may_write[constant->id]) return;
  writes->may_write[constant->id] = true;
  if (constant->flags & FLAG_COMPUTED && !is_symbol(constant)) VEC_PUSH(writes->m->scratch, &writes->pending, constant);
}

// An address that goes anywhere else than into a load may be written through.
static const bool *find_written(Module *m) {
  Writes writes = {m, ARENA_ARRAY(m->scratch, bool, m->constant_count)};
  FOR_GLOBALS (g, m)
    if (global_initializer(g) && !is_llvm_own(g)) mark(&writes, global_initializer(g));
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0; i < inst->count; i++)
        if (operand(inst, i)->type->traits & TRAIT_POINTER && !only_reads_through(inst, i))
          mark(&writes, pointer_root(operand(inst, i)));
  while (writes.pending.count) {
    const Value *constant = VEC_POP(&writes.pending);
    for (uint32_t i = 0; i < constant->count; i++) mark(&writes, operand(constant, i));
  }
  return writes.may_write;
}

// The buffer.

static bool starts_as_zero(const Global *g) {
  return const_is_zero(global_initializer(g)) || is_undefined(global_initializer(g));
}

// The host cannot write an address that only the shader knows, and only a device address outlives a launch.
static bool holds_shader_pointers(Module *m, const Global *g) {
  if (!(g->value_type->traits & TRAIT_POINTER)) return false;
  if (!m->options->has_device_addresses) return true;
  uint64_t size = type_size(m, g->value_type);
  return !starts_as_zero(g) && size <= INT32_MAX &&
         !evaluate_as_bytes(m, global_initializer(g), ARENA_ARRAY(m->scratch, uint8_t, size));
}

static bool is_table(Module *m, const Global *g) {
  uint64_t size = type_size(m, g->value_type);
  return size >= LEAST_TABLE_BYTES && size <= INT32_MAX && !starts_as_zero(g) &&
         !(g->value_type->traits & TRAIT_POINTER) &&
         evaluate_as_bytes(m, global_initializer(g), ARENA_ARRAY(m->scratch, uint8_t, size));
}

static uint64_t alignment_of(Module *m, const Global *g) {
  return max_u64(value_alignment(&g->value), type_alignment(m, g->value_type));
}

static void place_variable(Module *m, Global *g, Buffer *initial) {
  HostInterface *host = m->host_interface;
  const Decoration *access = host_access(g);
  bool has_host_name = access && access->count == 2 && access->operands[1]->op == OP_STRING;
  Str name = has_host_name ? *access->operands[1]->string : value_name(&g->value);
  if (holds_shader_pointers(m, g))
    fail_on(m, &g->value, "on Vulkan a pointer cannot outlive a launch, so '%.*s' can hold one only if it is constant",
            STR_ARG(name));
  // Other work-items would have to wait for the one that initialises it, and Vulkan does not promise that it runs.
  if (str_starts_with(name, "_ZGV"))
    fail_on(m, &g->value, "on Vulkan a kernel's static variable must have a constant initialiser");
  uint64_t offset = align_up(host->variable_bytes, alignment_of(m, g)), size = type_size(m, g->value_type);
  if (size > INT32_MAX || offset + size > INT32_MAX) fail_on(m, &g->value, "the variables take more than 2 GiB");
  host->variable_bytes = (uint32_t)(offset + size);
  VEC_PUSH(m->arena, &host->variables, (ProgramVariable){name, (uint32_t)offset, (uint32_t)size});
  if (starts_as_zero(g)) return;
  size_t more = host->variable_bytes - initial->size;
  memset(buffer_extend(initial, more), 0, more);
  if (!evaluate_as_bytes(m, global_initializer(g), (uint8_t *)initial->data + offset))
    fail_on(m, &g->value, "on Vulkan the initial value of '%.*s' must be made of plain numbers", STR_ARG(name));
}

static void move_into(Module *m, Global *g, Global *buffer, uint32_t offset) {
  Value *address = &buffer->value, *parts[] = {address, const_i32(m, offset)};
  if (offset)
    address = const_intern(
        m, &(Value){.op = OP_GEP, .type = address->type, .count = 2, .slots = parts, .source_type = m->i8});
  value_set_decorations(m, &g->value, NULL);
  value_replace(&g->value, const_cast(m, OP_ADDRSPACECAST, address, g->value.type));
}

// With any padding before it.
static uint64_t most_bytes(Module *m, const Global *g) { return type_size(m, g->value_type) + alignment_of(m, g) - 1; }

// Those that need the buffer, and then the tables that it has room for.
static ValueVec choose_variables(Module *m) {
  ValueVec chosen = {0}, others = {0};
  const bool *may_write = NULL;
  uint64_t bytes = WIDEST_ATOMIC;
  FOR_GLOBALS (g, m) {
    if (!is_program_variable(g)) continue;
    if (may_change(g) && !may_write) may_write = find_written(m);
    // lower_memory knows where each pointer leads, and refuses one that holds some only if a store can reach it.
    bool is_needed = is_set_by_host(g) || (may_change(g) && may_write[g->value.id] && !holds_shader_pointers(m, g));
    ValueVec *list = is_needed ? &chosen : &others;
    VEC_PUSH(m->scratch, list, &g->value);
    if (is_needed) bytes += most_bytes(m, g);
  }
  uint64_t room = m->options->has_clspv_reflection ? clspv_room_for_variables(m->host_interface) : INT32_MAX;
  for (uint32_t i = 0; i < others.count; i++) {
    const Global *g = as_global(others.items[i]);
    if (bytes + most_bytes(m, g) > room || !is_table(m, g)) continue;
    bytes += most_bytes(m, g);
    VEC_PUSH(m->scratch, &chosen, others.items[i]);
  }
  return chosen;
}

// Those that start as zeros come last, so that the initial bytes need not cover them. NULL if there is no need.
static Global *gather_variables(Module *m) {
  HostInterface *host = m->host_interface;
  ValueVec chosen = choose_variables(m), moved = {0};
  if (!chosen.count) return NULL;
  Buffer initial = {.arena = m->arena};
  for (int takes_zeros = 0; takes_zeros < 2; takes_zeros++)
    for (uint32_t i = 0; i < chosen.count; i++) {
      if (starts_as_zero(as_global(chosen.items[i])) != takes_zeros) continue;
      place_variable(m, as_global(chosen.items[i]), &initial);
      VEC_PUSH(m->scratch, &moved, chosen.items[i]);
    }
  host->initial_bytes = buffer_finish(&initial);
  host->variable_bytes = (uint32_t)align_up(max_u64(host->variable_bytes, 1), WIDEST_ATOMIC);
  Global *buffer =
      global_new(m, STR("variables"), type_array(m, m->i32, host->variable_bytes / 4), SPACE_STORAGE_BUFFER);
  for (uint32_t i = 0; i < moved.count; i++)
    move_into(m, as_global(moved.items[i]), buffer, host->variables.items[i].offset);
  return buffer;
}

// The sets.

bool binds_arguments(const KernelInterface *kernel) {
  for (uint32_t i = 0; i < kernel->argument_count; i++)
    if (has_descriptor(&kernel->arguments[i])) return true;
  return false;
}

// Each buffer has a set of its own, after those that are in use beside it: clvk leaves no set empty.
static uint32_t first_free_set(const HostInterface *host) {
  for (uint32_t i = 0; i < host->kernels.count; i++) {
    const KernelInterface *kernel = host->kernels.items[i];
    if ((host->variable_bytes || kernel->prints) && binds_arguments(kernel)) return host->argument_set + 1;
  }
  return host->argument_set;
}

void bind_program_buffers(Module *m) {
  HostInterface *host = m->host_interface;
  if (!host) return;
  Global *variables = gather_variables(m);
  host->variable_set = first_free_set(host);
  host->printf_set = host->variable_set + (variables != NULL);
  if (host->reserve_words) define_printf_buffer(m);
  if (!variables) return;
  decorate_word(m, &variables->value, SpvDecorationDescriptorSet, host->variable_set);
  decorate_word(m, &variables->value, SpvDecorationBinding, 0);
  FOR_DEFINITIONS (fn, m) fn->traits |= TRAIT_CONSTANT_EXPRESSION;
  expand_constant_expressions(m);
}
