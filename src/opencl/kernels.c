// Makes an entry point of each kernel, and execution modes of its metadata:
//
//   define spir_kernel void @k()          ->  define spir_kernel void @k()
//       !reqd_work_group_size !{8, 4, 1}          entry_point Kernel "k" modes(LocalSize 8 4 1)
#include "opencl/opencl.h"
#include "pass/move_body.h"

// Numbers that the metadata leaves out are 1.
static void add_numeric_mode(Module *m, Function *fn, const char *kind, SpvExecutionMode mode, uint32_t count) {
  const Md *numbers = md_attached(&fn->value, kind);
  if (!numbers) return;
  Value *literals[3];
  for (uint32_t i = 0; i < count; i++) {
    uint64_t number = 1;
    if ((i == 0 || i < md_count(numbers)) && (!md_int(md_item(numbers, i), &number) || number > UINT32_MAX))
      fail_on(m, &fn->value, "!%s must hold 32-bit integers", kind);
    if (number == 0 && mode == SpvExecutionModeLocalSize) fail_on(m, &fn->value, "!%s cannot hold a zero", kind);
    literals[i] = const_literal(m, (uint32_t)number);
  }
  set_mode(m, fn->entry_point, mode, literals, count);
}

static void add_type_hint(Module *m, Function *fn) {
  const Value *example = md_value(md_item(md_attached(&fn->value, "vec_type_hint"), 0));
  if (!example) return;
  // The order is that of the execution mode's type codes.
  Type *const scalars[] = {m->i8, m->i16, m->i32, m->i64, m->f16, m->f32, m->f64};
  uint32_t lanes = example->type->kind == TYPE_VECTOR ? type_lanes(example->type) : 0;
  for (uint32_t code = 0; code < COUNT_OF(scalars); code++)
    if (type_scalar(example->type) == scalars[code])
      set_mode(m, fn->entry_point, SpvExecutionModeVecTypeHint, VALUES(const_literal(m, lanes << 16 | code)));
}

// Keeps a list of argument types in an OpString, "kernel_arg_type.NAME.int*,float,", for a reader to restore.
static void keep_as_string(Module *m, const Function *fn, const char *kind) {
  const Md *list = md_attached(&fn->value, kind);
  if (!list) return;
  Buffer text = {.arena = m->scratch};
  buffer_format(&text, "%s.%.*s.", kind, STR_ARG(function_name(fn)));
  for (uint32_t i = 0; i < md_count(list); i++) buffer_format(&text, "%.*s,", STR_ARG(md_string(md_item(list, i))));
  VEC_PUSH(m->arena, &m->roots,
           const_spirv(m, SpvOpString, m->void_type, VALUES(const_string(m, buffer_finish(&text)))));
}

static void describe_arguments(Module *m, Function *fn) {
  const Md *names = md_attached(&fn->value, "kernel_arg_name"),
           *qualifiers = md_attached(&fn->value, "kernel_arg_type_qual");
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    Value *argument = fn->arguments[i];
    Str name = md_string(md_item(names, i)), qualifier = md_string(md_item(qualifiers, i));
    if (name.size) value_set_name(m, argument, name);
    if (argument->type->kind != TYPE_POINTER) continue;
    if (str_contains(qualifier, "volatile")) decorate(m, argument, SpvDecorationVolatile, NO_VALUES);
    if (str_contains(qualifier, "restrict"))
      decorate_word(m, argument, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeNoAlias);
  }
  if (!m->options->argument_types_as_strings) return;
  keep_as_string(m, fn, "kernel_arg_type");
  keep_as_string(m, fn, "kernel_arg_type_qual");
}

// Makes each byref or byval parameter a byval pointer to private memory, the only form in which drivers pass a struct.
static void receive_copies(Module *m, Function *fn) {
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    const AttrSet *set = attrs_of_parameter(fn->attrs, i);
    const Type *type = fn->type->members[i];
    if (type->kind != TYPE_POINTER || !set->type || (set->type->traits & TRAIT_UNSIZED)) continue;
    if (attr_has(set, ATTR_BY_REF)) {
      AttrList *attrs = attrs_copy(m, fn->attrs, fn->type->member_count);
      attr_add(&attrs->parameters[i], ATTR_BY_VAL);
      attrs->parameters[i].kinds &= ~((uint64_t)1 << ATTR_BY_REF);
      fn->attrs = attrs;
    } else if (!attr_has(set, ATTR_BY_VAL)) {
      continue;
    }
    if (type->address_space != SPACE_FUNCTION) receive_argument_in(m, fn, i, SPACE_FUNCTION);
  }
}

static void declare_kernel(Module *m, Function *fn) {
  if (fn->type->element->kind != TYPE_VOID) fail_on(m, &fn->value, "a kernel must return void");
  if (!function_name(fn).size) fail_on(m, &fn->value, "a kernel must have a name");
  fn->entry_point = ARENA_NEW(m->arena, EntryPoint);
  fn->entry_point->model = SpvExecutionModelKernel;
  fn->entry_point->name = function_name(fn);
  add_numeric_mode(m, fn, "reqd_work_group_size", SpvExecutionModeLocalSize, 3);
  add_numeric_mode(m, fn, "work_group_size_hint", SpvExecutionModeLocalSizeHint, 3);
  add_type_hint(m, fn);
  describe_arguments(m, fn);
  receive_copies(m, fn);
}

// SPIR-V forbids a call to an entry point. So the body of a called kernel moves to a new function, which the kernel and
// its callers then call.
static void redirect_calls_to_kernels(Module *m) {
  ValueVec calls = {0};
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_KERNEL_CALL)) continue;
    FOR_BODY (inst, fn) {
      const Function *callee = called_function(inst);
      if (callee && is_kernel(callee) && !function_is_declaration(callee)) VEC_PUSH(m->scratch, &calls, inst);
    }
  }
  Map bodies = {0};
  for (uint32_t i = 0; i < calls.count; i++) {
    Value *call = calls.items[i];
    Function *kernel = called_function(call), *body = map_get(&bodies, kernel->value.id);
    if (!body) {
      map_put(m->scratch, &bodies, kernel->value.id, body = move_body_out(m, kernel));
      define_as_call(m, kernel, body);
    }
    set_operand(call, call->count - 1, &body->value);
    call->convention = body->convention;
  }
}

void declare_kernels(Module *m) {
  redirect_calls_to_kernels(m);
  FOR_DEFINITIONS (fn, m)
    if (is_kernel(fn)) declare_kernel(m, fn);
}
