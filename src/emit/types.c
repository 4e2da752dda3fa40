// Emits types. SPIR-V forbids declaring a type twice, unless it is an aggregate, so types with the same words share an
// id.
#include "base/bits.h"
#include "check/check.h"
#include "emit/emitter.h"
#include "ir/storage.h"

typedef struct UniqueType {
  uint32_t id;
  WordVec words; // the opcode, then the operands
} UniqueType;

static void add(Emitter *e, WordVec *words, uint32_t word) { VEC_PUSH(e->arena, words, word); }

static void add_all(Emitter *e, WordVec *words, const uint32_t *more, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) add(e, words, more[i]);
}

// Whether the type names a specialisation constant, and so must follow it.
static bool is_specialized(const Type *type) {
  for (uint32_t i = 0; type->kind == TYPE_FUNCTION && i < type->member_count; i++)
    if (is_specialized(type->members[i])) return true;
  return type->length_constant || (type->element && is_specialized(type->element));
}

static uint32_t declare(Emitter *e, const Type *type, WordVec words) {
  uint32_t id = new_id(e);
  SectionName section = words.items[0] == SpvOpTypeInt ? SECTION_INTEGERS
                        : is_specialized(type)         ? SECTION_GLOBALS
                                                       : SECTION_TYPES;
  Writer w = begin_instruction(e, section, words.items[0]);
  put_word(&w, id);
  for (uint32_t i = 1; i < words.count; i++) put_word(&w, words.items[i]);
  end_instruction(&w);
  return id;
}

static uint32_t declare_once(Emitter *e, const Type *type, WordVec words) {
  size_t size = words.count * sizeof *words.items;
  Probe probe = table_probe(&e->unique_types, str_hash((Str){(const char *)words.items, size}));
  for (const UniqueType *known; (known = table_next(&e->unique_types, &probe));)
    if (known->words.count == words.count && memcmp(known->words.items, words.items, size) == 0) return known->id;
  UniqueType *unique = ARENA_NEW(e->arena, UniqueType);
  *unique = (UniqueType){declare(e, type, words), words};
  table_add(e->arena, &e->unique_types, probe.hash, unique);
  return unique->id;
}

static uint32_t number_id(Emitter *e, uint64_t number) {
  return constant_id(e, const_int(e->m, number > UINT32_MAX ? e->m->i64 : e->m->i32, number));
}

// SPIR-V has no array of length 0. AMD's run time reads the greatest length as that.
static uint64_t empty_array_length(const Target *target) { return target->is_for_amd_runtime ? UINT64_MAX : 1; }

_Noreturn static void fail_type(Emitter *e, Type *type, const char *why) {
  fail_on(e->m, e->cause, "the type %s %s", type_text(e->m, type), why);
}

static void require_enumerant(Emitter *e, Type *type, SpvKind kind, uint32_t value) {
  if (spirv_kind_category(kind) == KIND_ENUM && !spirv_enumerant(kind, value))
    fail_type(e, type, str_format(e->arena, "has %u, which is no %s", (unsigned)value, spirv_kind_name(kind)).data);
}

// Each spell function appends a type's opcode and operands to `words`, and emits the types that those name.
static void spell_image(Emitter *e, Type *type, WordVec *words) {
  Type *texel = type->members[0];
  if (type->handle == HANDLE_SIGNED_IMAGE && texel->kind == TYPE_INT)
    texel = type_intern(e->m, &(Type){.kind = TYPE_INT, .bits = texel->bits, .flags = TYPE_SIGNED});
  add_all(e, words, WORDS(SpvOpTypeImage, type_id(e, texel)));
  add_all(e, words, type->numbers, type->number_count);
}

// target("spirv.Type", operands..., opcode, size, alignment), which HLSL's inline SPIR-V makes.
static void spell_inline(Emitter *e, Type *type, WordVec *words) {
  add(e, words, type->numbers[0]);
  for (uint32_t i = 0; i < type->member_count; i++) {
    Type *part = type->members[i];
    if (part->handle == HANDLE_INLINE_LITERAL)
      add(e, words, part->numbers[0]);
    else if (part->handle == HANDLE_INLINE_CONSTANT)
      add(e, words, constant_id(e, const_int(e->m, part->members[0], part->numbers[0])));
    else
      add(e, words, type_id(e, part));
  }
}

static void spell_from_grammar(Emitter *e, Type *type, Str name, WordVec *words) {
  const GrammarEntry *entry = spirv_op_entry_named(str_format(e->arena, "OpType%.*s", STR_ARG(name)));
  // LLVM has its own types for the core ones, but none for a float with an encoding or a vector of those.
  bool is_encoded = type->handle == HANDLE_ENCODED_FLOAT ||
                    (type->handle == HANDLE_ENCODED_VECTOR && type->members[0]->handle == HANDLE_ENCODED_FLOAT);
  bool is_core_type = entry && entry->value <= SpvOpTypeFunction && entry->value != SpvOpTypeSampler && !is_encoded;
  if (!entry || is_core_type || !(entry->flags & ENTRY_HAS_RESULT)) fail_type(e, type, "is not one of SPIR-V's");
  add(e, words, entry->value);
  uint32_t members = 0, numbers = 0;
  const OperandForm *form = spirv_entry_operands(entry) + 1, *end = spirv_entry_operands(entry) + entry->operand_count;
  for (; form < end; form += form->quantifier != QUANTIFIER_ANY) {
    bool is_id = spirv_kind_category((SpvKind)form->kind) == KIND_ID;
    if (numbers < type->number_count) require_enumerant(e, type, (SpvKind)form->kind, type->numbers[numbers]);
    if (is_id && members < type->member_count)
      add(e, words, type_id(e, type->members[members++]));
    else if (numbers < type->number_count)
      add(e, words, is_id ? number_id(e, type->numbers[numbers++]) : type->numbers[numbers++]);
    else
      break;
  }
  if ((form < end && form->quantifier == QUANTIFIER_ONE) || members < type->member_count ||
      numbers < type->number_count)
    fail_type(e, type, "does not have the parameters that SPIR-V gives it");
}

static void spell_target(Emitter *e, Type *type, WordVec *words) {
  Str name = type->name;
  if (!str_eat(&name, "spirv.")) fail_type(e, type, "is not one of SPIR-V's");
  const char *lack = handle_type_fault(e->m, type);
  if (lack) fail_on(e->m, e->cause, "the type %s needs %s", type_text(e->m, type), lack);
  if (type_is_image(type)) {
    spell_image(e, type, words);
  } else if (type->handle == HANDLE_SAMPLED_IMAGE || type->handle == HANDLE_VME_IMAGE) {
    Type *image = type_is_image(type->members[0]) ? type->members[0] : type_handle_like(e->m, HANDLE_IMAGE, type);
    add(e, words, type->handle == HANDLE_SAMPLED_IMAGE ? SpvOpTypeSampledImage : SpvOpTypeVmeImageINTEL);
    add(e, words, type_id(e, image));
  } else if (type->handle == HANDLE_INLINE_TYPE) {
    spell_inline(e, type, words);
  } else {
    spell_from_grammar(e, type, name, words);
  }
}

static void spell_pointer(Emitter *e, Type *type, WordVec *words) {
  if (!address_space_is_known(type->address_space)) fail_type(e, type, "is in an address space that SPIR-V lacks");
  add(e, words, is_untyped_pointer(e, type) ? SpvOpTypeUntypedPointerKHR : SpvOpTypePointer);
  add(e, words, storage_class_of(emitted_address_space(e->m->target, type->address_space)));
  if (!is_untyped_pointer(e, type)) add(e, words, type_id(e, type->element ? type->element : e->m->i8));
}

static void spell(Emitter *e, Type *type, WordVec *words) {
  switch (type->kind) {
  case TYPE_VOID: add(e, words, SpvOpTypeVoid); return;
  case TYPE_INT:
    if (type->bits == 1)
      add(e, words, SpvOpTypeBool);
    else
      add_all(e, words, WORDS(SpvOpTypeInt, type->bits, (type->flags & TYPE_SIGNED) != 0));
    return;
  case TYPE_FLOAT:
    if (type->bits > 64) fail_type(e, type, "cannot be expressed in SPIR-V, whose floats have at most 64 bits");
    add_all(e, words, WORDS(SpvOpTypeFloat, type->bits));
    if (type->format == FLOAT_BFLOAT) add(e, words, SpvFPEncodingBFloat16KHR);
    return;
  case TYPE_POINTER: spell_pointer(e, type, words); return;
  case TYPE_VECTOR:
    if (type->flags & TYPE_SCALABLE)
      fail_type(e, type, "cannot be expressed in SPIR-V, whose vectors have a fixed length");
    add_all(e, words, WORDS(SpvOpTypeVector, type_id(e, type->element), type_lanes(type)));
    return;
  case TYPE_ARRAY:
    add(e, words, type->flags & TYPE_RUNTIME ? SpvOpTypeRuntimeArray : SpvOpTypeArray);
    add(e, words, type_id(e, type->element));
    if (type->length_constant)
      add(e, words, constant_id(e, type->length_constant));
    else if (!(type->flags & TYPE_RUNTIME))
      add(e, words, number_id(e, type->length ? type->length : empty_array_length(e->m->target)));
    return;
  case TYPE_STRUCT:
  case TYPE_FUNCTION:
    add(e, words, type->kind == TYPE_STRUCT ? SpvOpTypeStruct : SpvOpTypeFunction);
    if (type->element) add(e, words, type_id(e, type->element));
    for (uint32_t i = 0; i < type->member_count; i++) add(e, words, type_id(e, type->members[i]));
    return;
  case TYPE_TARGET: spell_target(e, type, words); return;
  case TYPE_TOKEN: add(e, words, SpvOpTypeTokenINTEL); return;
  default: fail_type(e, type, "cannot be expressed in SPIR-V");
  }
}

static void check_counts(Emitter *e, Type *type) {
  enum { MAX_MEMBERS = 16383, MAX_PARAMETERS = 255 };
  uint32_t limit = type->kind == TYPE_FUNCTION ? MAX_PARAMETERS : MAX_MEMBERS;
  bool is_unlimited =
      type->kind == TYPE_STRUCT && type->member_count > limit && may_use(e->m->target, CAPABILITY(LongCompositesINTEL));
  if (type->member_count > limit && !is_unlimited)
    fail_on(e->m, e->cause, "a %s has %u %s, and SPIR-V's limit is %u",
            type->kind == TYPE_FUNCTION ? "function" : "struct", (unsigned)type->member_count,
            type->kind == TYPE_FUNCTION ? "parameters" : "members", (unsigned)limit);
}

static uint32_t declare_opaque(Emitter *e, const Type *type) {
  uint32_t id = new_id(e);
  emit_with_string(e, SECTION_TYPES, SpvOpTypeOpaque, id, type->name);
  return id;
}

static uint32_t declare_type(Emitter *e, Type *type) {
  if (type->flags & TYPE_OPAQUE) return declare_opaque(e, type);
  check_counts(e, type);
  WordVec words = {0};
  spell(e, type, &words);
  bool is_packed = (type->flags & TYPE_PACKED) && !e->m->target->has_logical_pointers;
  if (!type->decorations && !is_packed && !(type->flags & TYPE_IDENTIFIED)) return declare_once(e, type, words);
  uint32_t id = declare(e, type, words);
  if (type->kind == TYPE_STRUCT) emit_name(e, id, type->name);
  if (is_packed) emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationCPacked));
  emit_decorations(e, SECTION_DECORATIONS, id, type->decorations, false);
  return id;
}

uint32_t emit_type(Emitter *e, Type *type) {
  uint32_t id = declare_type(e, type);
  while (e->type_ids.count < e->m->types.count) add(e, &e->type_ids, 0);
  return e->type_ids.items[type->id] = id;
}
