#include "pass/evaluate_memory.h"

#include "base/bits.h"
#include "ir/storage.h"

bool memory_spend(EvaluatedMemory *memory, uint64_t cost) {
  if (cost > memory->budget) return false;
  memory->budget -= cost;
  return true;
}

Byte *memory_allocate(EvaluatedMemory *memory, uint64_t size) {
  return memory_spend(memory, size) ? ARENA_ARRAY(memory->m->scratch, Byte, size + 1) : NULL;
}

bool memory_add_local(EvaluatedMemory *memory, uint64_t size, ObjectAddress *address) {
  Byte *bytes = memory_allocate(memory, size);
  VEC_PUSH(memory->m->scratch, &memory->objects, (Object){.bytes = bytes, .size = size});
  *address = (ObjectAddress){memory->objects.count};
  return bytes != NULL;
}

ObjectAddress memory_address_of(EvaluatedMemory *memory, Global *g) {
  Arena *scratch = memory->m->scratch;
  ObjectAddress *address = map_get(&memory->global_addresses, g->value.id);
  if (address) return *address;
  VEC_PUSH(scratch, &memory->objects, (Object){.global = g});
  address = ARENA_NEW(scratch, ObjectAddress);
  address->object = memory->objects.count;
  map_put(scratch, &memory->global_addresses, g->value.id, address);
  return *address;
}

bool can_evaluate_type(Type *type) {
  const uint32_t foreign = TRAIT_HANDLE | TRAIT_INEXPRESSIBLE | TRAIT_UNSIZED | TRAIT_POINTER_VECTOR | TRAIT_ODD_INT;
  // The lanes of a vector of bools are bits.
  return !(type->traits & foreign) && (type->kind == TYPE_INT || !(type->traits & TRAIT_BOOL));
}

// Whether the program is sure to start with this very initialiser, in one copy of the variable.
static bool has_known_contents(const Global *g) {
  bool is_only_definition = g->linkage == LINKAGE_EXTERNAL || linkage_is_local(g->linkage) ||
                            (g->is_constant && (g->linkage == LINKAGE_LINKONCE_ODR || g->linkage == LINKAGE_WEAK_ODR));
  uint32_t space = g->value.type->address_space;
  return global_initializer(g) && is_only_definition && !g->externally_initialized && !g->is_thread_local &&
         space <= SPACE_GENERIC && space != SPACE_WORKGROUP && can_evaluate_type(g->value_type);
}

static bool load_initializer(EvaluatedMemory *memory, uint32_t index) {
  const Global *g = memory->objects.items[index].global;
  if (!has_known_contents(g)) return false;
  uint64_t size = type_size(memory->m, g->value_type);
  Byte *bytes = memory_allocate(memory, size);
  if (!bytes || !evaluate_constant(memory, global_initializer(g), bytes)) return false;
  memory->objects.items[index].bytes = bytes;
  memory->objects.items[index].size = size;
  return true;
}

Byte *memory_at(EvaluatedMemory *memory, ObjectAddress address, uint64_t size, bool writes) {
  if (!address.object || !memory_spend(memory, size)) return NULL;
  if (!memory->objects.items[address.object - 1].bytes && !load_initializer(memory, address.object - 1)) return NULL;
  Object *object = &memory->objects.items[address.object - 1];
  const Global *g = object->global;
  if (address.offset > object->size || size > object->size - address.offset) return NULL;
  if (writes && g && (g->is_constant || !address_space_is_writable(g->value.type->address_space))) return NULL;
  object->is_written |= writes;
  return object->bytes + address.offset;
}

// A number has the form of an address in no object.
bool read_number(Module *m, const Byte *from, Type *type, uint64_t *bits) {
  ObjectAddress address;
  bool is_number = read_address(m, from, type, &address) && !address.object;
  *bits = address.offset;
  return is_number;
}

void write_number(Module *m, Byte *to, Type *type, uint64_t bits) {
  write_address(m, to, type, (ObjectAddress){0, bits});
}

bool read_address(Module *m, const Byte *from, Type *type, ObjectAddress *address) {
  *address = (ObjectAddress){from->object};
  for (uint64_t i = type_store_size(m, type); i-- > 0;) {
    if (from[i].object != address->object || (address->object && from[i].place != i)) return false;
    address->offset = address->offset << 8 | from[i].value;
  }
  return true;
}

void write_address(Module *m, Byte *to, Type *type, ObjectAddress address) {
  for (uint64_t i = 0; i < type_store_size(m, type); i++, address.offset >>= 8)
    to[i] = (Byte){address.object, (uint8_t)address.offset, (uint8_t)i};
}

// SPIR-V's initialisers cannot form a cycle, so the variable that is pointed to must hold no pointer itself. And PoCL
// loses the offset of a generic pointer in a struct's initialiser.
static Value *address_as_constant(const EvaluatedMemory *memory, ObjectAddress address, Type *type) {
  Global *g = address.object && !address.offset ? memory->objects.items[address.object - 1].global : NULL;
  if (!g || (g->value_type->traits & TRAIT_POINTER) || g->value.type->address_space == SPACE_WORKGROUP) return NULL;
  return g->value.type == type ? &g->value : const_cast(memory->m, OP_ADDRSPACECAST, &g->value, type);
}

static bool are_zero(const Byte *from, const Byte *end) {
  for (; from < end; from++)
    if (from->object || from->value) return false;
  return true;
}

// NULL if a constant of the type cannot hold the bytes, as when a union has put data in its padding.
static Value *bytes_as_constant(const EvaluatedMemory *memory, const Byte *from, Type *type) {
  Module *m = memory->m;
  const Byte *end = from + type_size(m, type);
  if (are_zero(from, end)) return const_zero(m, type);
  if (type->kind == TYPE_POINTER) {
    ObjectAddress address;
    return read_address(m, from, type, &address) ? address_as_constant(memory, address, type) : NULL;
  }
  if (type->kind == TYPE_INT || type->kind == TYPE_FLOAT) {
    uint64_t bits;
    if (!read_number(m, from, type, &bits) || bits > low_bits_mask(type->bits)) return NULL;
    return const_words(m, type, &bits, 1);
  }
  uint32_t count = (uint32_t)type_part_count(type);
  Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
  const Byte *covered = from;
  for (uint32_t i = 0; i < count; i++) {
    const Byte *part = from + type_part_offset(m, type, i);
    parts[i] = bytes_as_constant(memory, part, type_part(type, i));
    if (!parts[i] || !are_zero(covered, part)) return NULL;
    covered = part + type_size(m, type_part(type, i));
  }
  return are_zero(covered, end) ? const_aggregate(m, type, parts, count) : NULL;
}

bool memory_commit(EvaluatedMemory *memory) {
  Value **initializers = ARENA_ARRAY(memory->m->scratch, Value *, memory->objects.count + 1);
  for (uint32_t i = 0; i < memory->objects.count; i++) {
    const Object *object = &memory->objects.items[i];
    if (!object->global || !object->is_written) continue;
    initializers[i] = bytes_as_constant(memory, object->bytes, object->global->value_type);
    if (!initializers[i]) return false;
  }
  for (uint32_t i = 0; i < memory->objects.count; i++)
    if (initializers[i]) global_set_initializer(memory->m, memory->objects.items[i].global, initializers[i]);
  return true;
}
