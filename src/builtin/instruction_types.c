// Checks that a `__spirv_*` call has the types that its instruction takes. instruction.def has the letters.
#include "builtin/family.h"

#include "ir/storage.h"
#include "ir/typing.h"

typedef struct TypeRow {
  uint16_t first, last;
  char letters[10];
} TypeRow;

static const TypeRow rows[] = {
#define TYPES(first, last, letters) {SpvOp##first, SpvOp##last, letters},
#include "builtin/instruction.def"
};

// A cooperative matrix or an encoded float stands where numbers do, by rules of its own.
static bool is_extension_number(Type *type) {
  const Type *scalar = type_scalar(type);
  return scalar->kind == TYPE_TARGET &&
         (str_contains(scalar->name, "Matrix") || scalar->handle == HANDLE_ENCODED_FLOAT ||
          scalar->handle == HANDLE_ENCODED_VECTOR || scalar->handle == HANDLE_INLINE_TYPE);
}

static bool kind_fits(Module *m, char letter, Type *type) {
  const Type *scalar = type_scalar(type);
  if (strchr("IFNkB", letter) && scalar != type) return false;
  if (scalar == m->i1) return strchr("baB", letter) != NULL;
  if (scalar->kind == TYPE_INT) return strchr("inaINjkxK", letter) != NULL;
  return scalar->kind == TYPE_FLOAT && strchr("fnaFNx", letter);
}

static Type *letter_handle(Module *m, char letter) {
  static const uint8_t rules[] = {EVENT, DEVICE_EVENT, QUEUE, RESERVE_ID, READ_PIPE, WRITE_PIPE, SAMPLER};
  static const char letters[] = "ECQrpPX";
  return strchr(letters, letter) ? rule_type(m, rules[strchr(letters, letter) - letters], &(Generics){0}) : NULL;
}

static bool letter_fits(Module *m, char letter, Type *type, Type *generic) {
  bool has_lanes = !generic || type_lanes(type) == type_lanes(generic);
  switch (letter) {
  case '_': return true;
  case 't': return has_lanes || generic->kind != TYPE_VECTOR;
  case '=': return generic && types_match(m, type, generic);
  case 'e': return generic && types_match(m, type, type_scalar(generic));
  case '2':
    return type->kind == TYPE_STRUCT && type->member_count == 2 && type->members[0] == generic &&
           type->members[1] == generic;
  case 'V': return type->kind == TYPE_VECTOR;
  case 'w': return type == m->i32;
  case 'L': return type == type_vector(m, m->i32, 4);
  case '*': return type->kind == TYPE_POINTER;
  case '&': return type->kind == TYPE_POINTER && address_space_is_writable(type->address_space);
  case 'G': return type->kind == TYPE_POINTER && type->address_space == SPACE_GENERIC;
  case 'A': return type->kind == TYPE_POINTER && type->address_space == SPACE_FUNCTION;
  case 'Z': return type->handle == HANDLE_NAMED_BARRIER;
  case 'M': return type_is_image(type);
  case 'Y': return type->handle == HANDLE_SAMPLED_IMAGE;
  case 'P': return type->handle == HANDLE_PIPE;
  default:
    if (letter_handle(m, letter)) return type == letter_handle(m, letter);
    return kind_fits(m, letter, type) && (has_lanes || strchr("kBxKI", letter));
  }
}

// Gives the operand that does not fit, or `count` for the result, or NO_MISFIT.
enum { NO_MISFIT = -1 };

static int32_t misfit_of_row(Module *m, const TypeRow *row, Type *result, Value *const *values, uint32_t count) {
  Type *generic = NULL;
  const char *letters = row->letters + 2;
  if (is_extension_number(result)) return NO_MISFIT;
  for (uint32_t i = 0; i < count && letters[i]; i++) {
    if (is_extension_number(values[i]->type)) return NO_MISFIT;
    if (!letter_fits(m, letters[i], values[i]->type, generic)) return (int32_t)i;
    if (strchr("ifbnaVIFNt", letters[i])) generic = values[i]->type;
  }
  return letter_fits(m, row->letters[0], result, generic) ? NO_MISFIT : (int32_t)count;
}

static bool is_part(Module *m, Type *part, Type *whole, Value *const *indices, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (is_extension_number(whole)) return true;
    if (indices[i]->bits >= type_part_count(whole)) return false;
    whole = type_part(whole, indices[i]->bits);
  }
  return count && types_match(m, part, whole);
}

static bool are_all_parts(Module *m, Type *whole, Value *const *values, uint32_t count) {
  uint64_t parts = 0;
  for (uint32_t i = 0; i < count; i++) {
    Type *type = values[i]->type;
    bool is_run = whole->kind == TYPE_VECTOR;
    if (parts >= type_part_count(whole) || !types_match(m, is_run ? type_scalar(type) : type, type_part(whole, parts)))
      return false;
    parts += is_run ? type_lanes(type) : 1;
  }
  return type_is_aggregate(whole) ? parts == type_part_count(whole) : count > 1 && parts == type_lanes(whole);
}

static bool is_shuffle(Type *result, Value *const *values, uint32_t count) {
  const Type *first = values[0]->type, *second = values[1]->type;
  if (result->kind != TYPE_VECTOR || first->kind != TYPE_VECTOR || second->kind != TYPE_VECTOR) return false;
  for (uint32_t i = 2; i < count; i++)
    if (values[i]->bits >= first->length + second->length && values[i]->bits != UINT32_MAX) return false;
  return first->element == result->element && second->element == result->element && result->length == count - 2;
}

static bool is_reinterpretation(Module *m, Type *from, Type *to) {
  if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER) return from->address_space == to->address_space;
  if (from->kind == TYPE_POINTER || to->kind == TYPE_POINTER)
    return kind_fits(m, 'i', from->kind == TYPE_POINTER ? to : from) && type_bits(m, from) == type_bits(m, to);
  return kind_fits(m, 'n', from) && kind_fits(m, 'n', to) && type_bits(m, from) == type_bits(m, to);
}

static bool is_copy_between_local_and_global(const Value *to, const Value *from) {
  bool is_to_local = to->type->address_space == SPACE_WORKGROUP;
  uint32_t local = (is_to_local ? to : from)->type->address_space,
           other = (is_to_local ? from : to)->type->address_space;
  return local == SPACE_WORKGROUP && (other == SPACE_GLOBAL || other == SPACE_DEVICE_ONLY || other == SPACE_HOST_ONLY);
}

bool fits_further_rules(Module *m, uint32_t operation, Type *result, Value *const *values, uint32_t count) {
  if (!count) return operation != SpvOpCompositeConstruct || are_all_parts(m, result, values, count);
  if (is_extension_number(result) || is_extension_number(values[0]->type)) return true;
  Type *first = values[0]->type;
  switch (operation) {
  case SpvOpCompositeConstruct: return are_all_parts(m, result, values, count);
  case SpvOpCompositeExtract: return is_part(m, result, first, values + 1, count - 1);
  case SpvOpCompositeInsert:
    return types_match(m, result, values[1]->type) && is_part(m, first, result, values + 2, count - 2);
  case SpvOpVectorShuffle: return is_shuffle(result, values, count);
  case SpvOpBitcast: return is_reinterpretation(m, first, result);
  case SpvOpDot:
  case SpvOpVectorTimesScalar: return first->element->kind == TYPE_FLOAT;
  case SpvOpAny:
  case SpvOpAll: return first->element == m->i1;
  case SpvOpQuantizeToF16: return type_scalar(first) == m->f32;
  case SpvOpPtrEqual:
  case SpvOpPtrNotEqual:
  case SpvOpPtrDiff: return first->address_space == values[1]->type->address_space;
  case SpvOpGroupAsyncCopy: return is_copy_between_local_and_global(values[1], values[2]);
  case OPERATION_EXTENDED | OpenCLstd_Prefetch: return first->address_space == SPACE_GLOBAL;
  case OPERATION_EXTENDED | OpenCLstd_Cross: return type_lanes(first) == 3 || type_lanes(first) == 4;
  case OPERATION_EXTENDED | OpenCLstd_Distance:
  case OPERATION_EXTENDED | OpenCLstd_Length:
  case OPERATION_EXTENDED | OpenCLstd_Normalize:
  case OPERATION_EXTENDED | OpenCLstd_Fast_distance:
  case OPERATION_EXTENDED | OpenCLstd_Fast_length:
  case OPERATION_EXTENDED | OpenCLstd_Fast_normalize: return type_lanes(first) <= 4;
  case OPERATION_EXTENDED | OpenCLstd_SMad24:
  case OPERATION_EXTENDED | OpenCLstd_UMad24:
  case OPERATION_EXTENDED | OpenCLstd_SMul24:
  case OPERATION_EXTENDED | OpenCLstd_UMul24: return type_scalar(first) == m->i32;
  default: return true;
  }
}

void check_instruction_types(const Call *c, uint32_t opcode, Type *result, Value *const *values, uint32_t count) {
  Module *m = c->m;
  for (const TypeRow *row = rows; row < rows + COUNT_OF(rows); row++) {
    int32_t misfit =
        opcode >= row->first && opcode <= row->last ? misfit_of_row(m, row, result, values, count) : NO_MISFIT;
    if (misfit == NO_MISFIT) continue;
    require_signature(c, (uint32_t)misfit < count);
    fail_on(m, c->inst, "operand %d of '%.*s' cannot have the type %s", (int)misfit + 1, STR_ARG(c->builtin->stem),
            type_text(m, type_plain(m, values[misfit]->type)));
  }
  require_signature(c, fits_further_rules(m, opcode, result, values, count));
}
