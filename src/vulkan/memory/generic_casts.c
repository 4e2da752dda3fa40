// Answers OpenCL's questions about a generic pointer: to_global, to_local, to_private and get_fence. The key of the
// pointer's root says which memory it is in.
//
//   %q = OpGenericCastToPtrExplicit %p, Workgroup   ->   %q = select (%p is in Workgroup), %p, null
//
// The question is that same instruction with the type i1, until encode_references answers it.
#include "vulkan/memory/model.h"

#include "ir/rewrite.h"
#include "ir/storage.h"

static Value *ask_space(Builder *b, Value *pointer, uint32_t space) {
  return build_spirv(b, SpvOpGenericCastToPtrExplicit, b->m->i1,
                     VALUES(pointer, const_literal(b->m, storage_class_of(space))));
}

static void expand_generic_cast(Module *m, Value *inst) {
  Builder b = builder_before(m, inst);
  Value *pointer = operand(inst, 0);
  if (inst->type->kind == TYPE_POINTER) {
    Value *is_there = ask_space(&b, pointer, inst->type->address_space);
    Value *cast = build_cast(&b, OP_ADDRSPACECAST, pointer, inst->type);
    value_replace(inst, build(&b, OP_SELECT, inst->type, VALUES(is_there, cast, const_zero(m, inst->type))));
  } else {
    value_replace(inst, build_select(&b, ask_space(&b, pointer, SPACE_WORKGROUP),
                                     const_i32(m, SpvMemorySemanticsWorkgroupMemoryMask),
                                     const_i32(m, SpvMemorySemanticsCrossWorkgroupMemoryMask)));
  }
}

static bool has_generic_pointers(const Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    if (m->types.items[i]->kind == TYPE_POINTER && m->types.items[i]->address_space == SPACE_GENERIC) return true;
  return false;
}

void expand_generic_casts(Module *m) {
  if (!m->host_interface || !has_generic_pointers(m)) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      if (is_spirv(inst, SpvOpGenericCastToPtrExplicit) || is_spirv(inst, SpvOpGenericPtrMemSemantics))
        expand_generic_cast(m, inst);
}

// As the kernel sees it. A buffer that is read-only holds its by-value arguments, for no constant pointer is generic.
static uint32_t source_space(const Root *root) {
  if (root->kind == ROOT_NULL) return SPACE_GLOBAL;
  if (root->kind == ROOT_BUFFER) return root->is_read_only ? SPACE_FUNCTION : SPACE_GLOBAL;
  uint32_t space = root->value ? root->value->type->address_space : root->space;
  if (space == SPACE_WORKGROUP) return space;
  return is_buffer_space(space) || space == SPACE_STORAGE_BUFFER ? SPACE_GLOBAL : SPACE_FUNCTION;
}

Value *build_space_test(Builder *b, const Site *site) {
  const Source *source = site->inputs[0]->source;
  uint32_t wanted = address_space_of((uint32_t)operand(site->inst, 1)->bits);
  Value *key = build_source_key(b, source), *answer = const_bool(b->m, false);
  for (uint32_t i = 0; i < source->referents.count; i++) {
    const Root *root = source->referents.items[i].root;
    Value *is_there = const_bool(b->m, source_space(root) == wanted);
    answer = i ? build_select(b, build_key_below(b, key, root), answer, is_there) : is_there;
  }
  return answer;
}
