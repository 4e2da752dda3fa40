// Accesses through buffer device addresses. Such a pointer is a 64-bit number until the access, which casts it to a
// pointer to just the type that it moves.
//
//   %q = getelementptr float, ptr addrspace(1) %p, i64 %i   ->   %q = add i64 %p, (mul i64 %i, 4)
//   %x = load float, ptr addrspace(1) %q, align 4                %x = load float, (inttoptr %q), align 4
//
// No variable or parameter ever holds the cast pointer, so none needs AliasedPointer or RestrictPointer.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "base/limits.h"
#include "ir/rewrite.h"
#include "ir/storage.h"
#include "legalize/legality.h"
#include "legalize/legalize.h"
#include "vulkan/memory/memory.h"

enum { WORD_SIZE = 4, MOST_LANES = 4 };

typedef struct DeviceAccess {
  Memory *memory;
  Builder *b;
  const Value *inst;
  Value *address;
  uint64_t alignment;
} DeviceAccess;

static DeviceAccess access_at(const DeviceAccess *a, uint64_t offset) {
  DeviceAccess part = *a;
  part.address = build_binary_int(a->b, OP_ADD, a->address, offset);
  part.alignment = alignment_at(a->alignment, offset);
  return part;
}

// Pointers.

// Two words serve where there is no Int64.
static Value *build_cast_address(Builder *b, Value *address, Type *pointee) {
  Module *m = b->m;
  Type *type = type_pointer_to(m, pointee, SPACE_DEVICE_ADDRESS);
  if (!is_emulated_int(m, m->i64)) return build(b, OP_INTTOPTR, type, VALUES(address));
  return build_spirv(b, SpvOpBitcast, type, VALUES(bitcast(b, address, type_vector(m, m->i32, 2))));
}

// With no variable to say Coherent or Volatile, the one member of a block says it. ordering.c tells why it must.
static Value *build_pointer(const DeviceAccess *a, Type *type) {
  Module *m = a->b->m;
  bool is_atomic = is_atomic_access(a->inst), is_volatile = is_atomic && a->inst->flags & FLAG_VOLATILE;
  bool is_published = !is_atomic && a->memory->ordered_memory & SpvMemorySemanticsUniformMemoryMask;
  if (!is_volatile && !is_published) return build_cast_address(a->b, a->address, type);
  Type **block = MAP_ENSURE(m->scratch, &a->memory->qualified_blocks, (uint64_t)type->id << 1 | is_volatile, Type *);
  if (!*block) {
    const Decoration *list = decoration_new(m, NULL, SpvDecorationBlock, NO_MEMBER, NO_VALUES);
    list = decoration_new(m, list, SpvDecorationOffset, 0, VALUES(const_literal(m, 0)));
    list = decoration_new(m, list, SpvDecorationCoherent, 0, NO_VALUES);
    if (is_volatile) list = decoration_new(m, list, SpvDecorationVolatile, 0, NO_VALUES);
    *block = type_intern(m, &(Type){.kind = TYPE_STRUCT, .members = &type, .member_count = 1, .decorations = list});
  }
  return build_spirv(a->b, SpvOpAccessChain, type_pointer_to(m, type, SPACE_DEVICE_ADDRESS),
                     VALUES(build_cast_address(a->b, a->address, *block), const_i32(m, 0)));
}

// Moves the access back to the start of its word, and gives the number of bits that it went.
static Value *move_to_word(DeviceAccess *a) {
  Builder *b = a->b;
  if (a->alignment >= WORD_SIZE) return const_i32(b->m, 0);
  Value *byte = build_binary_int(b, OP_AND, resize(b, a->address, b->m->i32), WORD_SIZE - 1);
  a->address = build_binary_int(b, OP_AND, a->address, ~(uint64_t)(WORD_SIZE - 1));
  a->alignment = WORD_SIZE;
  return shl_by(b, byte, 3);
}

// Ways to move a value.

// A narrow atomic rewrites its whole word, which would race with a plain store to a neighbour. And spirv-val lets
// OpBitcast give a pointer to a narrow type only if the module declares that type's arithmetic.
static bool has_storage_for(const DeviceAccess *a, Type *lane) {
  Module *m = a->b->m;
  if (lane->bits >= 32) return !is_emulated_int(m, lane);
  return !null_root(a->memory)->has_narrow_atomics && !is_emulated_int(m, m->i64) && may_view_as(m, lane);
}

// Vulkan wants each scalar aligned to its size.
static bool moves_whole(const DeviceAccess *a, Type *type) {
  Type *lane = type_scalar(type);
  return !type_is_aggregate(type) && lane->bits >= 8 && !is_bfloat(lane) && a->alignment >= lane->bits / 8 &&
         type_lanes(type) <= MOST_LANES && has_storage_for(a, lane) &&
         (lane == type || !is_emulated_int(a->b->m, lane));
}

// Another type with the same bits that is nearer to moving whole. NULL if the type goes part by part, or is a narrow
// integer that must go through its word.
static Type *simpler_type(const DeviceAccess *a, Type *type) {
  Module *m = a->b->m;
  if (type_is_aggregate(type)) {
    if (type_size(m, type) > LIMIT_EXPANDED_ELEMENTS)
      fail_on(m, a->inst, "%s is too large to move part by part", type_text(m, type));
    return NULL;
  }
  if (type == m->i1) return m->i8;
  uint32_t lane_bits = scalar_bits(type), bits = lane_bits * type_lanes(type);
  if (type->traits & TRAIT_HANDLE || lane_bits < 8 || !is_power_of_two(lane_bits))
    fail_on(m, a->inst, "%s can be kept only in a variable of that type", type_text(m, type));
  if (type->kind == TYPE_VECTOR) {
    if (lane_bits >= 32 || bits % 32 || a->alignment < WORD_SIZE) return NULL;
    return bits == 32 ? m->i32 : type_vector(m, m->i32, bits / 32);
  }
  if (bits > 32 || a->alignment < bits / 8) return type_vector(m, type_int(m, bits / 2), 2);
  return type->kind == TYPE_FLOAT ? type_int(m, bits) : NULL;
}

static Value *load_value(const DeviceAccess *a, Type *type) {
  Builder *b = a->b;
  Module *m = b->m;
  Type *data = type_as_data(&a->memory->shapes, type);
  if (type_is_reference(type)) type = data;
  if (has_no_data(m, type)) return const_undef(m, data);
  if (moves_whole(a, type)) {
    Value *load = build_load(b, type, build_pointer(a, type), a->alignment);
    load->flags |= a->inst->flags & FLAG_VOLATILE;
    return load;
  }
  Type *simpler = simpler_type(a, type);
  if (simpler) return build_reinterpret(b, load_value(a, simpler), type);
  if (type->kind == TYPE_INT) {
    DeviceAccess word = *a;
    Value *shift = move_to_word(&word);
    return build_bits_of(b, load_value(&word, m->i32), shift, type);
  }
  uint32_t count = (uint32_t)type_part_count(type);
  Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++) {
    DeviceAccess part = access_at(a, type_part_offset(m, type, i));
    parts[i] = load_value(&part, type_part(type, i));
  }
  return build_composite(b, data, parts, count);
}

static void store_in_word(DeviceAccess word, Value *value) {
  Builder *b = word.b;
  Type *i32 = b->m->i32;
  Value *shift = move_to_word(&word), *pointer = build_pointer(&word, i32);
  Value *kept = build_not(b, shl(b, const_low_ones(b->m, i32, value->type->bits), shift));
  build_shared_store(b, pointer, kept, shl(b, resize(b, value, i32), shift));
}

static void store_value(const DeviceAccess *a, Type *type, Value *value) {
  Builder *b = a->b;
  Module *m = b->m;
  if (type_is_reference(type)) type = type_as_data(&a->memory->shapes, type);
  if (has_no_data(m, type)) return;
  if (moves_whole(a, type)) {
    build_store(b, build_pointer(a, type), value, a->alignment)->flags |= a->inst->flags & FLAG_VOLATILE;
    return;
  }
  Type *simpler = simpler_type(a, type);
  if (simpler) {
    store_value(a, simpler, build_reinterpret(b, value, simpler));
  } else if (type->kind == TYPE_INT) {
    store_in_word(*a, value);
  } else {
    for (uint32_t i = 0; i < type_part_count(type); i++) {
      DeviceAccess part = access_at(a, type_part_offset(m, type, i));
      store_value(&part, type_part(type, i), build_extract(b, value, i));
    }
  }
}

static Value *build_atomic(DeviceAccess a, const Site *site) {
  Module *m = a.b->m;
  uint64_t size = type_store_size(m, site->type);
  if (size == 8 && is_emulated_int(m, m->i64) && site->type != m->f64) refuse_wide_atomic(m, site->inst);
  if (size >= WORD_SIZE) return build_atomic_copy(a.b, site->inst, build_pointer(&a, site->type));
  Value *shift = move_to_word(&a);
  return build_atomic_in_word(a.b, site->inst, site->type, build_pointer(&a, m->i32), m->i32, shift);
}

// lavapipe runs a short branch even if no invocation takes it, and loads through a uniform address regardless. Here
// that would be a variable's number, and crash. It does skip a branch that holds another, so the load gets a test
// around it. That is for an address that nothing has. One for null might repeat the program's own, and be folded away.
static Value *load_in_branch(const DeviceAccess *a, Type *type) {
  Branch branch = branch_begin(a->b, build_compare_int(a->b, ICMP_NE, a->address, 1));
  Value *value = load_value(a, type);
  return branch_end(a->b, &branch, value, const_zero(a->b->m, value->type));
}

Value *build_device_access(Memory *memory, Builder *b, const Site *site, bool is_one_case) {
  enum { MOST_ALIGNMENT = 1 << 30 }; // it must fit in a word
  Value *inst = site->inst;
  uint64_t alignment = inst->align_code ? value_alignment(inst) : type_alignment(b->m, site->type);
  DeviceAccess a = {memory, b, inst, build_wide_number(b, site->inputs[0]), min_u64(alignment, MOST_ALIGNMENT)};
  if (is_atomic_access(inst)) return build_atomic(a, site);
  if (inst->op == OP_LOAD) return is_one_case ? load_in_branch(&a, site->type) : load_value(&a, site->type);
  store_value(&a, site->type, operand(inst, 1));
  return NULL;
}

// Which pointers are addresses.

bool is_device_address(const Module *m, const Type *type) {
  return m->options->has_device_addresses && type->kind == TYPE_POINTER && is_buffer_space(type->address_space);
}

bool is_address_argument(const Function *fn, uint32_t index) {
  return is_device_address(fn->module, fn->type->members[index]) &&
         !attr_has(attrs_of_parameter(fn->attrs, index), ATTR_BY_VAL);
}

void require_wide_pointer(Module *m, const Value *subject, Type *pointer) {
  if (type_size(m, pointer) != 8)
    fail_on(m, subject, "a device address has 64 bits, and the data layout gives %s only %u", type_text(m, pointer),
            8 * (unsigned)type_size(m, pointer));
}

// A pointer to private memory is one only if it was cast from an integer, or came from the host.
bool may_be_device_address(const Module *m, const Value *pointer, const Address *address) {
  if (!m->options->has_device_addresses || pointer->type->kind != TYPE_POINTER || !may_be_number(address)) return false;
  uint32_t space = pointer->type->address_space;
  return is_buffer_space(space) || (space == SPACE_FUNCTION && address->source->referents.items[0].origin);
}
