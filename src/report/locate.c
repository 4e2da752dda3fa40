// From the instruction that causes a need to a function, a source line and a line of the input.
#include "base/position.h"
#include "ir/debug_node.h"
#include "report/findings.h"

Str spirv_function_name(const SpirvIndex *index, const IdFacts *function) {
  const uint32_t *linkage = id_decoration(function, SpvDecorationLinkageAttributes);
  if (linkage) return inst_string(index, linkage, 3);
  if (function->name.size) return function->name;
  for (uint32_t i = 0; i < index->entry_points.count; i++)
    if (index->entry_points.items[i].function == function) return index->entry_points.items[i].name;
  return str_format(&index->ctx->arena, "%%%u", function->id);
}

static bool uses_any(const uint32_t *inst, const Map *ids) {
  for (OperandWalk walk = spirv_walk(inst); spirv_walk_next(&walk);)
    if (spirv_kind_category(walk.kind) == KIND_ID && map_get(ids, inst[walk.at])) return true;
  return false;
}

// The id that a declaration defines, or else the one that it describes.
static uint32_t subject_of(const uint32_t *inst) {
  if (spirv_annotates_id(spirv_opcode(inst))) return spirv_word(inst, 1);
  return spirv_opcode(inst) == SpvOpEntryPoint ? spirv_word(inst, 2) : spirv_result(inst);
}

// The first instruction in a function that uses what `cause` declares, directly or not. One in a body is preferred to
// a parameter or a variable, because only it has a source line.
static const uint32_t *first_user(const SpirvIndex *index, const uint32_t *cause) {
  const uint32_t *code = index->words.items + index->code, *signature = NULL;
  if (cause >= code) return cause;
  if (!subject_of(cause)) return NULL;
  Arena *scratch = &index->ctx->scratch;
  ArenaMark mark = arena_mark(scratch);
  Map dependents = {0};
  map_add_key(scratch, &dependents, subject_of(cause));
  const uint32_t *user = NULL;
  FOR_SPIRV(inst, index, cause - index->words.items) {
    if (!uses_any(inst, &dependents)) continue;
    SpvOp opcode = spirv_opcode(inst);
    if (inst < code) {
      if (spirv_result(inst)) map_add_key(scratch, &dependents, spirv_result(inst));
    } else if (opcode == SpvOpFunction || opcode == SpvOpFunctionParameter || opcode == SpvOpVariable) {
      if (!signature) signature = inst;
    } else {
      user = inst;
      break;
    }
  }
  arena_release(scratch, mark);
  return user ? user : signature;
}

static void read_lines(const SpirvIndex *index, Finding *finding) {
  const uint32_t *function = NULL, *line = NULL;
  FOR_SPIRV(inst, index, index->code) {
    SpvOp opcode = spirv_opcode(inst);
    if (opcode == SpvOpFunction) function = inst;
    if (inst == finding->user) break;
    if (opcode == SpvOpLine) line = inst;
    if (opcode == SpvOpNoLine || opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) line = NULL;
  }
  if (function) finding->function = spirv_function_name(index, id_facts(index, spirv_result(function)));
  if (!line) return;
  finding->file = inst_string(index, id_facts(index, spirv_word(line, 1))->inst, 2);
  finding->line = spirv_word(line, 2);
}

static void read_origin(const Report *report, Finding *finding) {
  const Value *origin = emitted_origin(report->emitted, (size_t)(finding->user - report->index.words.items));
  if (!origin) return;
  const Md *location = value_location(origin);
  if (di_number(location, DI_LINE)) {
    finding->file = di_string(di_file_of(location), DI_FILENAME);
    finding->line = (uint32_t)di_number(location, DI_LINE);
  }
  const Input *input = input_at(report->ir->ctx, value_position(origin));
  if (!input->is_llvm_text || !is_within_text(input, value_position(origin))) return;
  TextPlace place = text_place(input, value_position(origin));
  finding->input_line = place.line;
  finding->input = place.line_text;
  while (str_eat(&finding->input, " ")) continue;
}

void locate_finding(Report *report, Finding *finding) {
  finding->user = first_user(&report->index, finding->cause);
  if (!finding->user) return;
  read_lines(&report->index, finding);
  if (report->emitted) read_origin(report, finding);
}
