// Turns loop controls into !llvm.loop metadata. SPIR-V puts a control in the loop's header, and LLVM on the branches
// back to it. Controls are hints, so those that LLVM has no word for are left out.
#include "ir/cfg.h"
#include "reverse/reader.h"

typedef enum ControlForm { FLAG, NUMBER, ZERO, ARRAYS, BOUND } ControlForm;

static const struct {
  char name[48];
  uint32_t bit;
  ControlForm form;
} rows[] = {
#define LOOP_CONTROL(name, bit, form) {"llvm.loop." name, SpvLoopControl##bit##Mask, form},
#include "extension/loop_control.def"
};

enum { BOUND_COUNT = 3 };

typedef struct LoopNode {
  Md *hints[1 + COUNT_OF(rows)]; // the first place is for the node itself
  uint32_t count;
} LoopNode;

static void add_hint(Module *m, LoopNode *node, const char *name, Value *number) {
  Md *parts[] = {md_new_string(m, str_of(name)), number ? md_new_value(m, number) : NULL};
  node->hints[node->count++] = md_new_tuple(m, parts, number ? 2 : 1);
}

static uint64_t parameter_count(uint32_t bit, const uint32_t *parameters, const uint32_t *end) {
  if (bit == SpvLoopControlLoopCountINTELMask) return 2 * BOUND_COUNT;
  if (bit == SpvLoopControlDependencyArrayINTELMask) return parameters < end ? 1 + 2 * (uint64_t)*parameters : 1;
  const GrammarEntry *entry = spirv_enumerant(SpvKindLoopControl, bit);
  return entry ? entry->operand_count : 0;
}

static void add_hints(Module *m, LoopNode *node, uint32_t bit, const uint32_t *parameters) {
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    if (rows[i].bit != bit || rows[i].form == ARRAYS || (rows[i].form == ZERO && *parameters != 0)) continue;
    if (rows[i].form != BOUND) {
      add_hint(m, node, rows[i].name, rows[i].form == NUMBER ? const_i32(m, *parameters) : NULL);
      return;
    }
    uint64_t bound = parameters[0] | (uint64_t)parameters[1] << 32;
    if (bound != UINT64_MAX) add_hint(m, node, rows[i].name, const_int(m, m->i64, bound));
    parameters += 2;
  }
}

void read_loop_control(SpirvReader *r, const uint32_t *inst) {
  const uint32_t *next = inst + (spirv_opcode(inst) == SpvOpLoopMerge ? 3 : 1), *end = inst + spirv_word_count(inst);
  uint32_t mask = next < end ? *next++ : 0;
  // PartialCount already asks for unrolling, so Unroll beside it adds nothing.
  if (mask & SpvLoopControlPartialCountMask) mask &= ~(uint32_t)SpvLoopControlUnrollMask;
  LoopNode node = {.count = 1};
  for (; mask; mask &= mask - 1) {
    uint32_t bit = mask & (0 - mask);
    uint64_t count = parameter_count(bit, next, end);
    if (count > (uint64_t)(end - next)) reader_fail(r, "has too few operands");
    add_hints(r->m, &node, bit, next);
    next += count;
  }
  if (node.count == 1) return;
  Md *loop = md_new_tuple(r->m, node.hints, node.count);
  loop->distinct = true;
  loop->fields[0].node = loop;
  VEC_PUSH(r->m->scratch, &r->loops, (LoopControl){r->b.block, loop});
}

static void attach(Module *m, const Block *latch, Md *loop) {
  if (!md_attached(latch->last, "llvm.loop")) md_attach(m, latch->last, STR("llvm.loop"), loop);
}

// Attaches each control to the branches back to its block. If there are none, the block is itself the latch: some
// producers put OpLoopControlINTEL there.
void attach_loop_controls(SpirvReader *r) {
  if (r->loops.count == 0) return;
  ArenaMark mark = arena_mark(r->m->scratch);
  Cfg cfg = cfg_build(r->m, r->function);
  for (uint32_t i = 0; i < r->loops.count; i++) {
    const LoopControl *control = &r->loops.items[i];
    if (i > 0 && control[-1].block == control->block) continue;
    const CfgNode *header = cfg_node(&cfg, control->block);
    bool is_header = false;
    for (uint32_t j = 0; j < header->predecessor_count; j++) {
      if (!cfg_dominates(&cfg, control->block, header->predecessors[j])) continue;
      attach(r->m, header->predecessors[j], control->node);
      is_header = true;
    }
    if (!is_header) attach(r->m, control->block, control->node);
  }
  arena_release(r->m->scratch, mark);
  r->loops.count = 0;
}
