// What a function's declaration alone says about the pointees of its parameters.
#include "builtin/builtin.h"
#include "builtin/mangle.h"
#include "legalize/legality.h"

static Type *mangled_pointee(Module *m, const Function *fn, uint32_t index) {
  CSignature signature = demangle(m, function_name(fn));
  uint32_t hidden = attr_has(attrs_of_parameter(fn->attrs, 0), ATTR_STRUCT_RET);
  // With other counts, the calling convention has split or dropped a parameter.
  if (!signature.is_complete || index < hidden || signature.parameters.count + hidden != fn->type->member_count)
    return NULL;
  Type *pointer = c_type_to_ir(m, signature_parameter(&signature, index - hidden));
  return pointer && pointer->kind == TYPE_POINTER ? pointer->element : NULL;
}

// Clang writes "uint*", and "float __attribute__((ext_vector_type(4)))*" or "float4*".
static Type *kernel_pointee(Module *m, const Function *fn, uint32_t index) {
  Str text = md_string(md_item(md_attached(&fn->value, "kernel_arg_base_type"), index));
  if (!str_eat_suffix(&text, "*")) return NULL;
  Type *type = c_type_to_ir(m, c_arithmetic_named(m, str_split(&text, ' ')));
  if (!type || !text.size) return type;
  uint64_t lanes = 0;
  bool is_vector = str_eat(&text, "__attribute__((ext_vector_type(") && str_eat_number(&text, &lanes) &&
                   str_is(text, ")))") && lanes >= 2 && lanes <= 16 && type->kind != TYPE_VECTOR;
  return is_vector ? type_vector(m, type, lanes) : NULL;
}

Type *builtin_parameter_pointee(Module *m, const Function *fn, uint32_t index) {
  Type *pointee = mangled_pointee(m, fn, index);
  if (!pointee) pointee = kernel_pointee(m, fn, index);
  // Types are legal by the time that pointees are chosen, and must stay so.
  if (pointee && m->target && is_emulated_int(m, pointee)) return NULL;
  uint32_t suspects = m->target ? suspect_traits(m) : 0;
  return pointee && !(pointee->traits & (suspects | TRAIT_ODD_VECTOR | TRAIT_BOOL | TRAIT_BFLOAT)) ? pointee : NULL;
}
