// Makes other invocations see a shader's accesses as LLVM says that they will.
//
// In LLVM an acquire or a release also orders the plain accesses around it. In Vulkan a plain access to a resource is
// private, and may stay in a cache that no other workgroup sees, unless the variable is Coherent.
//
// Vulkan has no sequential consistency either: a release store may pass a later acquire load of another address, and
// the memory model lets it do so even across a barrier. But read-modify-writes of one address are totally ordered, and
// each synchronises with the next, so acquire-release ones cannot pass each other.
//
//   store atomic i32 1, ptr %a seq_cst      ->   atomicrmw xchg ptr %a, i32 1 seq_cst
//   %x = load atomic i32, ptr %b seq_cst         %x = atomicrmw or ptr %b, i32 0 seq_cst
#include "vulkan/memory/model.h"

#include "gen/spirv_enums.h"
#include "ir/rewrite.h"
#include "spirv/target.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

enum {
  RESOURCE_MEMORY = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask,
  ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |
           SpvMemorySemanticsSequentiallyConsistentMask,
};

void note_ordering(Memory *memory, const Value *inst) {
  if (op_in(inst->op, OPS_ACCESS) || inst->op == OP_FENCE) {
    Atomic atomic = inst->atomic;
    if (atomic.scope == SCOPE_SINGLE_THREAD) return;
    if (atomic.ordering > ORDER_MONOTONIC || atomic.failure_ordering > ORDER_MONOTONIC)
      memory->ordered_memory |= RESOURCE_MEMORY;
    memory->has_sequential_fence |= inst->op == OP_FENCE && atomic.ordering == ORDER_SEQ_CST;
  } else if (inst->op == OP_SPIRV && memory_scope_operand(inst) + 1 < inst->count) {
    uint64_t semantics = 0;
    if (!const_as_int(operand(inst, memory_scope_operand(inst) + 1), &semantics)) semantics = ORDERS | RESOURCE_MEMORY;
    if (semantics & ORDERS) memory->ordered_memory |= semantics & RESOURCE_MEMORY;
  } else if (inst->op == OP_RET ? is_shader_export(inst->block->function)
                                : called_function(inst) && is_shader_import(called_function(inst))) {
    memory->ordered_memory |= RESOURCE_MEMORY; // the other module may have any fence
    memory->has_sequential_fence = true;
  }
}

static bool is_writable_and_shared(const Source *source) {
  for (uint32_t i = 0; i < source->referents.count; i++) {
    const Root *root = source->referents.items[i].root;
    if (root->kind != ROOT_NULL && (root->is_read_only || !(root_is_shared(root) || root_is_opaque(root))))
      return false;
  }
  return true;
}

// A sequential fence orders the atomics on either side of it, whatever their own orderings.
void order_sequentially(Memory *memory, Site *site) {
  Module *m = memory->m;
  Value *inst = site->inst;
  Atomic atomic = inst->atomic;
  bool is_sequential =
      atomic.ordering == ORDER_SEQ_CST || (memory->has_sequential_fence && atomic.ordering >= ORDER_MONOTONIC);
  if ((inst->op != OP_LOAD && inst->op != OP_STORE) || !is_sequential || atomic.scope == SCOPE_SINGLE_THREAD ||
      !is_writable_and_shared(site->inputs[0]->source))
    return;
  if (inst->op == OP_LOAD && site->type->kind != TYPE_INT) { // no read-modify-write leaves every float as it is
    Builder b = builder_before(m, inst);
    build(&b, OP_FENCE, m->void_type, NO_VALUES)->atomic = (Atomic){.ordering = ORDER_ACQ_REL, .scope = atomic.scope};
    return;
  }
  inst->atomic.operation = inst->op == OP_LOAD ? RMW_OR : RMW_XCHG;
  Value *value = inst->op == OP_LOAD ? const_zero(m, site->type) : operand(inst, 1);
  if (inst->op == OP_LOAD)
    site->inputs = arena_copy(m->scratch, (const Address *[]){site->inputs[0], NULL}, 2 * sizeof *site->inputs);
  inst_become(inst, OP_ATOMIC_RMW, VALUES(operand(inst, 0), value));
  inst->type = site->type;
}

static void decorate_views(Module *m, const Root *root, SpvDecoration kind) {
  for (const View *view = root->views; view; view = view->next)
    if (view->variable) decorate(m, view->variable, kind, NO_VALUES);
}

// A device needs a feature for each access that a variable's decorations allow, whether or not the shader makes it: to
// read or to write an image of unknown format, and to write anything in a graphics stage.
static void state_access(Module *m, const Root *root, bool is_image) {
  if (root->is_aliased) return;
  bool lacks_format = is_image && root->handle->numbers[IMAGE_FORMAT] == SpvImageFormatUnknown;
  bool is_listed = m->target->device && root->kind != ROOT_GIVEN;
  if (!root->is_written && (lacks_format || (is_listed && !root->is_read_only)))
    decorate_views(m, root, SpvDecorationNonWritable);
  if (!root->is_read && lacks_format && is_listed) decorate_views(m, root, SpvDecorationNonReadable);
}

void qualify_root(Memory *memory, const Root *root) {
  Module *m = memory->m;
  bool is_image = root->handle && type_is_image(root->handle);
  // A shader's host may also give the address of a buffer that it binds.
  bool is_addressed = root->kind == ROOT_BUFFER && root->space == SPACE_STORAGE_BUFFER && !m->host_interface &&
                      (null_root(memory)->is_written || (null_root(memory)->is_read && root->is_written));
  if (root->is_aliased || is_addressed) decorate_views(m, root, SpvDecorationAliased);
  if (is_image ? image_is_sampled(root->handle) || root->kind == ROOT_GIVEN : root->space != SPACE_STORAGE_BUFFER)
    return;
  uint32_t kind = is_image ? SpvMemorySemanticsImageMemoryMask : SpvMemorySemanticsUniformMemoryMask;
  bool is_published =
      memory->ordered_memory & kind && root->has_plain_access && (!root->is_read_only || root->is_aliased);
  if (is_published || root->is_volatile) decorate_views(m, root, SpvDecorationCoherent);
  if (root->is_volatile) decorate_views(m, root, SpvDecorationVolatile);
  state_access(m, root, is_image);
}
