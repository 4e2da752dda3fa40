// Calls that are not simply calls: with another type than the callee's, of empty assembly, or with variable arguments.
//
// A variadic function gets one more parameter, the address of a struct of the further arguments. A va_list is a pointer
// that moves through that struct, as in Clang's own code for va_arg.
//
//   call i32 (i32, ...) @sum(i32 2, i32 %a, double %b)   ->   store {%a, %b}, ptr %rest
//                                                             call i32 @sum(i32 2, ptr %rest)
#include "ir/rewrite.h"
#include "pass/passes.h"
#include "spirv/target.h"

static Value *rename_struct(Builder *b, Value *value, Type *type) {
  Value *result = const_poison(b->m, type);
  for (uint32_t i = 0; i < type->member_count; i++) result = build_insert(b, result, build_extract(b, value, i), i);
  return result;
}

// As a machine's registers would pass it. NULL where machines differ.
static Value *adapt(Builder *b, Value *value, Type *type) {
  Type *given = value->type;
  if (given == type) return value;
  if (structs_have_same_members(given, type)) return rename_struct(b, value, type);
  if (given->kind == TYPE_POINTER && type->kind == TYPE_POINTER) return build_cast(b, OP_ADDRSPACECAST, value, type);
  if (given->kind == TYPE_POINTER && type->kind == TYPE_INT) return build_cast(b, OP_PTRTOINT, value, type);
  if (given->kind == TYPE_INT && type->kind == TYPE_POINTER) return build_cast(b, OP_INTTOPTR, value, type);
  return given->kind == TYPE_INT && type->kind == TYPE_INT ? resize(b, value, type) : NULL;
}

Value *build_adapted_call(Builder *b, Value *call, Function *callee) {
  Module *m = b->m;
  const Type *type = callee->type;
  Value **arguments = ARENA_ARRAY(m->scratch, Value *, type->member_count);
  for (uint32_t i = 0; i < type->member_count; i++) {
    bool is_given = i < call_argument_count(call);
    arguments[i] = is_given ? adapt(b, operand(call, i), type->members[i]) : const_poison(m, type->members[i]);
    if (!arguments[i])
      fail_on(m, call, "argument %u has the type %s, but '%.*s' takes %s", (unsigned)i + 1,
              type_text(m, operand(call, i)->type), STR_ARG(function_name(callee)), type_text(m, type->members[i]));
  }
  Value *direct = build_call(b, callee, arguments, type->member_count);
  if (call->source_type == type && call_attrs(call)) value_extra(m, direct)->attrs = call_attrs(call);
  if (call->type->kind == TYPE_VOID) return direct;
  Value *result = direct->type->kind == TYPE_VOID ? const_poison(m, call->type) : adapt(b, direct, call->type);
  if (!result)
    fail_on(m, call, "the call has the type %s, but '%.*s' returns %s", type_text(m, call->type),
            STR_ARG(function_name(callee)), type_text(m, direct->type));
  return result;
}

typedef struct Variadics {
  Module *m;
  Type *cursor; // what a va_list holds
  // A front end that uses the instruction va_arg reads a struct through a pointer. One that expands it reads in place.
  bool passes_structs_by_address;
} Variadics;

static Type *with_cursor(const Variadics *v, const Type *function) {
  TypeVec parameters = {0};
  for (uint32_t i = 0; i <= function->member_count; i++)
    VEC_PUSH(v->m->scratch, &parameters, i < function->member_count ? function->members[i] : v->cursor);
  return type_function(v->m, function->element, parameters.items, parameters.count, false);
}

static Value *copy_argument(const Variadics *v, Builder *b, Value *pointer, Type *type) {
  Value *value = build_load(b, type, pointer, 1);
  if (!v->passes_structs_by_address) return value;
  Value *copy = build_alloca(b, type);
  build_store(b, copy, value, 0);
  return build_cast(b, OP_ADDRSPACECAST, copy, pointer->type);
}

static void pack_arguments(const Variadics *v, Builder *b, Value *call) {
  Module *m = v->m;
  uint32_t fixed = call->source_type->member_count, count = call_argument_count(call) - fixed;
  Value **values = ARENA_ARRAY(m->scratch, Value *, call->count + 1), **rest = values + fixed;
  Type **types = ARENA_ARRAY(m->scratch, Type *, count);
  for (uint32_t i = 0; i < call_argument_count(call); i++) values[i] = operand(call, i);
  for (uint32_t i = 0; i < count; i++) {
    const AttrSet *attrs = attrs_of_parameter(call_attrs(call), fixed + i);
    if (attr_has(attrs, ATTR_BY_VAL) && attrs->type) rest[i] = copy_argument(v, b, rest[i], attrs->type);
    types[i] = rest[i]->type;
  }
  Type *record = type_struct(m, types, count, false);
  Value *room = build_alloca(b, count ? record : m->i32); // on Vulkan even an unread pointer needs a variable
  for (uint32_t i = 0; i < count; i++)
    build_store(b, build_offset(b, room, type_part_offset(m, record, i)), rest[i], 0);
  rest[0] = build_cast(b, OP_ADDRSPACECAST, room, v->cursor);
  rest[1] = call_callee(call);
  set_operands(m, call, values, fixed + 2);
  call->source_type = with_cursor(v, call->source_type);
  if (call_attrs(call)) value_extra(m, call)->attrs = attrs_copy(m, call_attrs(call), fixed);
  inst_note(call);
}

static Value *take_argument(const Variadics *v, Builder *b, Value *list, Type *type) {
  Module *m = v->m;
  Type *address = type_address_int(m, v->cursor->address_space);
  Value *cursor = build_load(b, v->cursor, list, 0), *number = build_cast(b, OP_PTRTOINT, cursor, address);
  cursor = build_byte_offset(b, cursor, build_binary_int(b, OP_AND, negate(b, number), type_alignment(m, type) - 1));
  build_store(b, list, build_offset(b, cursor, type_size(m, type)), 0);
  return build_load(b, type, cursor, 0);
}

static void lower_variadic_call(const Variadics *v, Value *call) {
  Builder b = builder_before(v->m, call);
  const Function *caller = call->block->function, *callee = called_function(call);
  switch (intrinsic_of(call)) {
  case INTRINSIC_VA_ARG: value_replace(call, take_argument(v, &b, operand(call, 0), call->type)); return;
  case INTRINSIC_VA_START:
    build_store(&b, operand(call, 0), caller->arguments[caller->type->member_count - 1], 0);
    break;
  case INTRINSIC_VA_COPY: build_store(&b, operand(call, 0), build_load(&b, v->cursor, operand(call, 1), 0), 0); break;
  case INTRINSIC_VA_END: break;
  default:
    if (call->source_type->flags & TYPE_VARIADIC && !(callee && function_is_declaration(callee)))
      pack_arguments(v, &b, call);
    return;
  }
  value_remove(call);
}

// A front end that has generic pointers makes its va_list one.
static Type *cursor_type(Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    if (m->types.items[i]->kind == TYPE_POINTER && m->types.items[i]->address_space == SPACE_GENERIC)
      return type_pointer(m, SPACE_GENERIC);
  return type_pointer(m, SPACE_FUNCTION);
}

void lower_variadic_functions(Module *m) {
  Variadics v = {m};
  bool has_work = false;
  FOR_FUNCTIONS (fn, m) {
    has_work |= (fn->intrinsic >= INTRINSIC_VA_START && fn->intrinsic <= INTRINSIC_VA_ARG) ||
                (fn->type->flags & TYPE_VARIADIC && !function_is_declaration(fn) && linkage_is_local(fn->linkage));
    v.passes_structs_by_address |= fn->intrinsic == INTRINSIC_VA_ARG;
  }
  if (!has_work) return;
  v.cursor = cursor_type(m);
  FOR_DEFINITIONS (fn, m) {
    bool is_variadic = fn->type->flags & TYPE_VARIADIC;
    if (is_variadic) function_set_type(m, fn, with_cursor(&v, fn->type));
    FOR_BODY (inst, fn) {
      if (intrinsic_of(inst) == INTRINSIC_VA_START && !is_variadic)
        fail_on(m, inst, "va_start is used in a function with a fixed number of arguments");
      if (inst->op == OP_CALL) lower_variadic_call(&v, inst);
    }
  }
}

// Whether there is only white space and comments. Rust wants each operand named, and so writes "/* {0} */".
static bool is_blank(Str text) {
  bool in_comment = false;
  while (text.size) {
    if (str_eat(&text, in_comment ? "*/" : "/*"))
      in_comment = !in_comment;
    else if (in_comment || text.data[0] == ' ' || text.data[0] == '\t' || text.data[0] == '\n')
      text = str_drop(text, 1);
    else
      return false;
  }
  return !in_comment;
}

// Assembly with no text only hides values from LLVM's optimisers, which are done. A constraint that is a number ties an
// input to that output, so asm("", "=r,0") gives its argument. An output with no input is undefined.
static Value *build_empty_assembly(Builder *b, Value *call) {
  Module *m = b->m;
  bool has_several = call->type->kind == TYPE_STRUCT;
  Value *result = call->type->kind == TYPE_VOID ? call : const_undef(m, call->type);
  Str constraints = *operand(call_callee(call), 1)->string;
  Map output_of = {0}; // by constraint
  for (uint32_t index = 0, outputs = 0, taken = 0; constraints.size && taken < call_argument_count(call); index++) {
    Str constraint = str_split(&constraints, ',');
    uint64_t tie = 0;
    if (str_starts_with(constraint, "=") && !str_contains(constraint, "*")) {
      map_put(m->scratch, &output_of, index, const_i32(m, outputs++));
      continue;
    }
    Value *input = operand(call, taken++),
          *output = str_eat_number(&constraint, &tie) ? map_get(&output_of, tie) : NULL;
    if (!output) continue;
    bool is_there = has_several ? output->bits < call->type->member_count : result != call;
    input = is_there ? adapt(b, input, has_several ? call->type->members[output->bits] : call->type) : NULL;
    if (!input) fail_on(m, call, "an input of the assembly does not have the type of the output that it is tied to");
    result = has_several ? build_insert(b, result, input, (uint32_t)output->bits) : input;
  }
  return result;
}

static Value *adapt_call(void *state, Value *call) {
  Builder b = builder_before(state, call);
  Value *callee = call_callee(call);
  if (callee->op == OP_INLINE_ASM)
    return is_blank(*operand(callee, 0)->string) && !may_use(b.m->target, OPCODE(AsmINTEL))
               ? build_empty_assembly(&b, call)
               : NULL;
  // The verifier puts a cast before a function whose type is not the call's.
  if (callee->op == OP_FUNCTION || may_use(b.m->target, CAPABILITY(FunctionPointersINTEL))) return NULL;
  callee = strip_pointer_casts(callee);
  if (callee->op != OP_FUNCTION || function_is_declaration(as_function(callee))) return NULL;
  Value *result = build_adapted_call(&b, call, as_function(callee));
  return call->type->kind == TYPE_VOID ? call : result;
}

static bool is_function_cast(const Value *v) {
  return v->op == OP_BITCAST && operand(v, 0)->op == OP_FUNCTION && v->type == operand(v, 0)->type;
}

void adapt_calls(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_INDIRECT_CALL)) continue;
    rewrite_function(m, fn, OP_BIT(OP_CALL), adapt_call, m);
    const bool *is_used = find_used_instructions(m, fn);
    FOR_BODY (cast, fn)
      if (is_function_cast(cast) && !is_used[cast->id]) value_remove(cast);
  }
}
