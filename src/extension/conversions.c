// Rewrites a conversion that has FPRoundingMode or SaturatedConversion as plain IR with the same result, unless it will
// stay one instruction of a kernel. Those decorations change the value, but a shader cannot have them, and they would
// be wrong on the instructions that a lowering makes of the conversion.
#include "extension/parts.h"
#include "legalize/legality.h"
#include "legalize/plain.h"

void lower_conversion_decorations(Module *m, Value *inst) {
  const Decoration *decorations = value_decorations(inst);
  if (!op_in(inst->op, OPS_CAST) || !decorations || is_one_conversion(m, operand(inst, 0)->type, inst->type)) return;
  bool rounds = take_decoration(m, inst, SpvDecorationFPRoundingMode);
  if (!take_decoration(m, inst, SpvDecorationSaturatedConversion) && !rounds) return;
  Builder b = builder_before(m, inst);
  value_replace(inst, build_decorated_cast(&b, (Op)inst->op, operand(inst, 0), inst->type, decorations));
}
