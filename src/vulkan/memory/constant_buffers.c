// clang declares each member of a cbuffer as a global of its own. A tuple in !hlsl.cbs lists them in order, after the
// global that the buffer's handle is stored in. A member that the optimiser removed is null.
//
//   load float, ptr addrspace(12) @scale  ->  %member = the address at @scale's offset in its buffer
//                                             load float, ptr addrspace(12) %member
#include "vulkan/memory/memory.h"

#include "vulkan/memory/model.h"

typedef struct ConstantBuffer {
  Value *holder;
  const Value *handle; // the call that makes it
} ConstantBuffer;

typedef struct BufferMember {
  Value *global;
  const ConstantBuffer *buffer;
  uint32_t index;
  Function *getter;
  Value *address; // in the latest function that used it
} BufferMember;

static Value *listed_global(const Md *tuple, uint32_t index) {
  Value *v = md_value(md_item(tuple, index));
  return v && v->op == OP_GLOBAL ? v : NULL;
}

static bool is_fixed_handle(Module *m, const Value *v) {
  ResourceCall kind = resource_call_of(m, v);
  if (kind != RESOURCE_HANDLE && kind != RESOURCE_IMPLICIT_HANDLE) return false;
  for (uint32_t i = 0; i < v->count; i++)
    if (!is_constant(operand(v, i))) return false;
  return type_is_buffer(v->type);
}

static void find_handles(Module *m, const Map *buffers) {
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (inst->op != OP_STORE || operand(inst, 0)->op != OP_GLOBAL) continue;
      ConstantBuffer *buffer = map_get(buffers, operand(inst, 0)->id);
      if (buffer && is_fixed_handle(m, operand(inst, 1))) buffer->handle = operand(inst, 1);
    }
}

static void list_members(Module *m, const Md *tuple, const ConstantBuffer *buffer, Map *members) {
  const Type *layout = buffer->handle ? layout_struct(buffer->handle->type->members[0]) : NULL;
  uint32_t index = 0;
  for (uint32_t i = 1; i < md_count(tuple); i++, index++) {
    while (layout && index < layout->member_count && layout->members[index]->handle == HANDLE_PADDING) index++;
    Value *global = listed_global(tuple, i);
    if (!global || map_get(members, global->id)) continue;
    BufferMember *member = ARENA_NEW(m->scratch, BufferMember);
    *member = (BufferMember){global, layout && index < layout->member_count ? buffer : NULL, index};
    map_put(m->scratch, members, global->id, member);
  }
}

static Value *member_address(Module *m, Function *fn, BufferMember *member, const Value *user) {
  if (member->address && member->address->block->function == fn) return member->address;
  if (!member->buffer)
    fail_on(m, user, "@%.*s is listed in !hlsl.cbs, but no bound constant buffer has such a member",
            STR_ARG(value_name(member->global)));
  Value *handle = inst_clone(m, fn, member->buffer->handle);
  if (value_token(handle)) value_extra(m, handle)->token = NULL;
  if (has_extra(handle)) extra_of(handle)->location = NULL;
  if (!member->getter) {
    Type *type = type_function(m, member->global->type, (Type *[]){handle->type, m->i32}, 2, false);
    member->getter = function_new(m, str_format(m->arena, "llvm.spv.resource.getpointer.%u", member->global->id), type);
  }
  Builder b = builder_at_entry(m, fn);
  inst_insert(b.block, b.before, handle);
  return member->address = build_call(&b, member->getter, VALUES(handle, const_i32(m, member->index)));
}

static void bind_members(Module *m, const Md *list) {
  Map buffers = {0}, members = {0};
  ConstantBuffer *all = ARENA_ARRAY(m->scratch, ConstantBuffer, md_count(list));
  for (uint32_t i = 0; i < md_count(list); i++) {
    all[i].holder = listed_global(md_item(list, i), 0);
    if (all[i].holder) map_put(m->scratch, &buffers, all[i].holder->id, &all[i]);
  }
  find_handles(m, &buffers);
  for (uint32_t i = 0; i < md_count(list); i++) list_members(m, md_item(list, i), &all[i], &members);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      for (uint32_t i = 0; i < inst->count; i++) {
        BufferMember *member = operand(inst, i)->op == OP_GLOBAL ? map_get(&members, operand(inst, i)->id) : NULL;
        if (member) set_operand(inst, i, member_address(m, fn, member, inst));
      }
    }
}

static void empty_list(Module *m, Str name) {
  Value *global = module_find_symbol(m, name);
  if (global && global->op == OP_GLOBAL) global_set_initializer(m, as_global(global), NULL);
}

void bind_constant_buffers(Module *m) {
  empty_list(m, STR("llvm.used"));
  empty_list(m, STR("llvm.compiler.used"));
  const Md *list = md_named(m, "hlsl.cbs");
  if (md_count(list)) bind_members(m, list);
}
