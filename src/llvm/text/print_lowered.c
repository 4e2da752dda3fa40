// Prints what only lowered IR has. lowered.c reads it back, for --passes alone.
//
//   lowered                                                    opens the file
//   %S = type { [runtime x si32] layout(ArrayStride 4) }       a signed integer, and a type's decorations
//   [1 x float] length(i32 $0)                                 an array whose length is a specialisation constant
//   @in = uninitialized internal addrspace(7) global float     LLVM has this only for external linkage
//   define void @main() entry_point GLCompute "main" modes(LocalSize 8 1 1) {
//     %v = alloca float, align 4 as float*                     a pointee or a sign that the operands do not give
//     %d = spirv OpDot(<2 x float> %a, <2 x float> %b) to float decorated(NoContraction)
//     %r = extinst GLSL.std.450 Sqrt(float %d) to float
//   $0 = spirv OpConstantSampler(0, 1, 0) to target("spirv.Sampler")
//   roots($0)
#include "llvm/text/printer.h"

#include "ir/typing.h"
#include "spirv/grammar.h"

void print_spirv_operand(Printer *p, const Value *v) {
  if (v && value_current((Value *)v)->op == OP_TYPE) put_keyword(p, KW_type);
  print_typed_value(p, v);
}

static void print_spirv_operands(Printer *p, Value *const *values, uint32_t count) {
  put(p, "(");
  for (uint32_t i = 0; i < count && !printer_is_over_long(p); i++) {
    if (i > 0) put(p, ", ");
    print_spirv_operand(p, values[i]);
  }
  put(p, ")");
}

static void print_spirv_name(Printer *p, const Value *v) {
  buffer_format(p->out, "%s ", op_spelling(v->op));
  print_flags(p, v->flags);
  bool is_extended = v->op == OP_EXT_INST;
  if (is_extended) buffer_format(p->out, "%s ", spirv_set_name((SpvSet)v->spirv.set));
  write_entry_name(
      p->out, is_extended ? spirv_extended((SpvSet)v->spirv.set, v->spirv.opcode) : spirv_op_entry(v->spirv.opcode),
      v->spirv.opcode);
}

void print_spirv_instruction(Printer *p, const Value *v) {
  print_spirv_name(p, v);
  print_spirv_operands(p, v->slots, v->count);
  if (v->type->kind == TYPE_VOID) return;
  put(p, " to ");
  put_type(p, v->type);
}

// Prints a module-level SPIR-V instruction as "$N". They may form cycles, so their definitions are printed at the end.
void print_spirv_constant(Printer *p, const Value *v) {
  if (p->is_message) {
    print_spirv_name(p, v);
    return;
  }
  uint32_t number = printer_number(p, &p->spirv_numbers, v->id, p->spirv_values.count);
  if (number == p->spirv_values.count) VEC_PUSH(p->arena, &p->spirv_values, v);
  buffer_format(p->out, "$%u", (unsigned)number);
}

void print_lowered_suffix(Printer *p, const Value *v) {
  if (!p->is_lowered) return;
  bool is_spelled = v->op == OP_ARGUMENT || op_spells_result_type(v->op);
  if (!is_spelled && type_plain(p->m, v->type) != v->type) {
    put(p, " as ");
    put_type(p, v->type);
  }
  write_decorations(p->out, " decorated(", SpvKindDecoration, value_decorations(v), &p->style);
}

void print_pointee_hint(Printer *p, const Type *hint) {
  if (!p->is_lowered || !hint) return;
  put(p, " pointee(");
  put_type(p, hint);
  put(p, ")");
}

void print_lowered_function_suffix(Printer *p, const Function *fn) {
  if (!p->is_lowered) return;
  print_lowered_suffix(p, &fn->value);
  print_pointee_hint(p, fn->result_pointee_hint);
  if (fn->control) buffer_format(p->out, " control %u", (unsigned)fn->control);
  if (!fn->intrinsic && str_starts_with(function_name(fn), "llvm.")) put(p, " imported");
  const EntryPoint *entry = fn->entry_point;
  if (!entry) return;
  buffer_format(p->out, " entry_point %s ", spirv_enumerant_name(SpvKindExecutionModel, entry->model));
  write_quoted(p->out, entry->name);
  write_decorations(p->out, " modes(", SpvKindExecutionMode, entry->modes, &p->style);
  if (!entry->interface.count) return;
  put(p, " interface");
  print_spirv_operands(p, entry->interface.items, entry->interface.count);
}

void print_spirv_definitions(Printer *p) {
  if (p->m->roots.count) {
    put(p, "\nroots");
    print_spirv_operands(p, p->m->roots.items, p->m->roots.count);
  }
  for (uint32_t i = 0; i < p->spirv_values.count; i++) {
    buffer_format(p->out, "\n$%u = ", (unsigned)i);
    print_spirv_instruction(p, p->spirv_values.items[i]);
    print_lowered_suffix(p, p->spirv_values.items[i]);
  }
  if (p->m->roots.count || p->spirv_values.count) put(p, "\n");
}
