// printf of halves and doubles, where the target lacks them. Such a device takes a float for %f, so a value can be
// printed if a float is known to hold it. A vector's conversion names the width of its lanes, so the format changes
// too.
//
//   printf("%f %v2hf", double (fpext %x), <2 x half> %y)   ->   printf("%f %v2hlf", float %x, <2 x float> (fpext %y))
#include "base/floats.h"
#include "legalize/emulated_float.h"
#include "legalize/float_formula.h"

#include <math.h>

// The floats that x is known to equal, or NULL. C widens a float or a half to pass it.
static Value *exact_floats(Builder *b, Value *x) {
  if (type_scalar(x->type)->kind != TYPE_FLOAT) return NULL;
  if (scalar_bits(x->type) <= 32) return at_least_single(b, x);
  if (x->op == OP_FPEXT) return exact_floats(b, operand(x, 0));
  if (x->op != OP_CONST_FLOAT) return NULL;
  double value = float_bits_to_double(x->bits, 11, 52);
  Value *single = const_float(b->m, b->m->f32, value);
  return isnan(value) || float_bits_to_double(single->bits, 8, 23) == value ? single : NULL;
}

static bool is_among(char c, const char *letters) { return c && strchr(letters, c); }

// Gives each conversion of an emulated vector the length "hl". Every conversion but %% takes one argument.
static Str format_for_floats(Module *m, Str format, Value *const *arguments, uint32_t count) {
  Buffer text = {.arena = m->scratch};
  for (size_t at = 0, taken = 0; at < format.size;) {
    buffer_char(&text, format.data[at]);
    if (format.data[at++] != '%') continue;
    if (at < format.size && format.data[at] == '%') {
      buffer_char(&text, format.data[at++]);
      continue;
    }
    const Type *type = taken < count ? arguments[taken++]->type : m->void_type;
    if (type->kind != TYPE_VECTOR || !is_emulated_float(m, type)) continue;
    while (at < format.size && is_among(format.data[at], "-+ #.0123456789v")) buffer_char(&text, format.data[at++]);
    while (at < format.size && is_among(format.data[at], "hl")) at++;
    buffer_text(&text, "hl");
  }
  buffer_char(&text, '\0');
  return buffer_finish(&text);
}

// NULL unless the format is the whole of a constant string.
static Value *changed_format(const Operation *o) {
  Module *m = o->b->m;
  const Value *string = o->operands[0];
  while (string->op == OP_BITCAST || string->op == OP_ADDRSPACECAST) string = operand(string, 0);
  Str format;
  if (string->op != OP_GLOBAL || !as_global(string)->is_constant || !string->count ||
      !const_as_text(m, operand(string, 0), &format))
    return NULL;
  Value *bytes = const_bytes(m, format_for_floats(m, format, o->operands + 1, o->count - 1));
  Global *changed = global_new(m, STR(""), bytes->type, SPACE_CONSTANT);
  changed->linkage = LINKAGE_PRIVATE;
  changed->is_constant = true;
  global_set_initializer(m, changed, bytes);
  return build_pointer_as(o->b, &changed->value, m->i8);
}

void print_as_floats(const Operation *o, Value *inst) {
  Module *m = o->b->m;
  Value *format = NULL;
  for (uint32_t i = 1; i < o->count; i++) {
    Value *x = o->operands[i];
    if (!is_emulated_float(m, x->type)) continue;
    Value *floats = exact_floats(o->b, x);
    if (x->type->kind == TYPE_VECTOR && !format) format = changed_format(o);
    if (!floats || (x->type->kind == TYPE_VECTOR && !format))
      fail_on(m, inst, "without %s, printf takes only floats: convert the value to one",
              spell_missing_float(m, x->type->traits));
    set_operand(inst, i, floats);
  }
  if (format) set_operand(inst, 0, format);
}
