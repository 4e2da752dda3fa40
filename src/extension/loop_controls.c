// Turns !llvm.loop into a loop control in the loop's header. A kernel need not be structured, so only loops with hints
// get one: OpLoopMerge where the header or the latch leaves the loop, else OpLoopControlINTEL, else OpLoopMerge with a
// merge block that nothing reaches. Hints that the target lacks are dropped.
//
//   loop: br i1 %c, label %loop, label %done,          ->  loop: OpLoopMerge %done, %loop, Unroll
//             !llvm.loop !{"llvm.loop.unroll.enable"}            br i1 %c, label %loop, label %done
#include "extension/extension.h"

#include "extension/parts.h"
#include "ir/cfg.h"

typedef enum HintForm { FORM_FLAG, FORM_NUMBER, FORM_ZERO, FORM_ARRAYS, FORM_BOUND } HintForm;

typedef struct HintRow {
  char name[36];
  uint32_t bit;
  HintForm form;
} HintRow;

static const HintRow rows[] = {
#define LOOP_CONTROL(name, bit, form) {name, SpvLoopControl##bit##Mask, FORM_##form},
#include "extension/loop_control.def"
};

typedef struct Loops {
  Module *m;
  Function *fn;
  Cfg cfg;
  Block **outer;    // by block id: union-find towards the header of the outermost loop so far that holds it
  bool *is_merge;   // by block id
  Map index_groups; // from a group's id to a ValueVec of the pointers that its accesses start from
} Loops;

// NULL if the node is no hint that the target has.
static const HintRow *row_of(const Module *m, const Md *hint) {
  Str name = md_string(md_item(hint, 0));
  if (!str_eat(&name, "llvm.loop.")) return NULL;
  for (const HintRow *row = rows; row < rows + COUNT_OF(rows); row++)
    if (str_is(name, row->name)) return may_use(m->target, ENUMERANT(LoopControl, row->bit)) ? row : NULL;
  return NULL;
}

static const Md *hints_of(const Module *m, const Block *block) {
  const Md *loop = md_attached(block->last, "llvm.loop");
  for (uint32_t i = 0; i < md_count(loop); i++)
    if (row_of(m, md_item(loop, i))) return loop;
  return NULL;
}

static void note_index_group(Loops *l, const Md *group, Value *pointer) {
  if (!group) return;
  ValueVec *pointers = map_get(&l->index_groups, group->id);
  if (!pointers) map_put(l->m->scratch, &l->index_groups, group->id, pointers = ARENA_NEW(l->m->scratch, ValueVec));
  if (!pointers->count || VEC_LAST(pointers) != pointer) VEC_PUSH(l->m->scratch, pointers, pointer);
}

static void find_index_groups(Loops *l) {
  FOR_BODY (inst, l->fn) {
    const Md *groups = inst->op == OP_GEP ? md_attached(inst, "llvm.index.group") : NULL;
    if (groups && !md_count(groups)) note_index_group(l, groups, operand(inst, 0));
    for (uint32_t i = 0; i < md_count(groups); i++) note_index_group(l, md_item(groups, i), operand(inst, 0));
  }
}

// Adds a (pointer, safe length) pair for each array that the hint names. A pointer that is not yet defined in the
// header is left out, which is safe because the hint only allows optimisations.
static void add_arrays(Loops *l, ValueVec *values, const Block *header, const Md *hint) {
  uint64_t length = 0;
  md_int(md_item(hint, md_count(hint) - 1), &length);
  for (uint32_t i = 1; i < md_count(hint); i++) {
    const ValueVec *pointers = md_item(hint, i) ? map_get(&l->index_groups, md_item(hint, i)->id) : NULL;
    for (uint32_t k = 0; pointers && k < pointers->count; k++) {
      Value *pointer = pointers->items[k];
      if (is_instruction(pointer) && !cfg_dominates(&l->cfg, pointer->block, header)) continue;
      VEC_PUSH(l->m->scratch, values, pointer);
      VEC_PUSH(l->m->scratch, values, const_literal(l->m, (uint32_t)length));
    }
  }
}

static void add_word(Module *m, ValueVec *values, uint64_t word) {
  VEC_PUSH(m->scratch, values, const_literal(m, (uint32_t)word));
}

// Appends the mask and its parameters.
static void add_control(Loops *l, ValueVec *values, const Block *header, const Md *loop) {
  Module *m = l->m;
  const Md *hints[COUNT_OF(rows)] = {0};
  ValueVec arrays = {0};
  uint32_t mask = 0;
  for (uint32_t i = 0; i < md_count(loop); i++) {
    const HintRow *row = row_of(m, md_item(loop, i));
    if (!row) continue;
    hints[row - rows] = md_item(loop, i);
    mask |= row->bit;
    if (row->form == FORM_ARRAYS) add_arrays(l, &arrays, header, md_item(loop, i));
  }
  // SPIR-V forbids asking both to unroll and not to. In LLVM, "disable" wins.
  if (mask & SpvLoopControlDontUnrollMask)
    mask &= ~(uint32_t)(SpvLoopControlUnrollMask | SpvLoopControlPartialCountMask);
  add_word(m, values, mask);
  for (const HintRow *row = rows; row < rows + COUNT_OF(rows); row++) {
    const Md *hint = hints[row - rows];
    uint64_t number = row->form == FORM_BOUND ? UINT64_MAX : 0;
    if (!(mask & row->bit) || row->form == FORM_FLAG || (!hint && row->form != FORM_BOUND)) continue;
    if (row->form == FORM_ARRAYS)
      number = arrays.count / 2;
    else if (row->form != FORM_ZERO)
      md_int(md_item(hint, 1), &number);
    add_word(m, values, number);
    if (row->form == FORM_BOUND)
      add_word(m, values, number >> 32);
    else
      mask &= ~row->bit;
    for (uint32_t i = 0; row->form == FORM_ARRAYS && i < arrays.count; i++)
      VEC_PUSH(m->scratch, values, arrays.items[i]);
  }
}

// Gathers the natural loop of `header`, whose inner loops are gathered already. Gives a latch with hints, or NULL.
static Block *gather_loop(Loops *l, Block *header) {
  VEC(Block *) work = {0};
  Block *hinted = NULL;
  for (Block *block = header;; block = VEC_POP(&work)) {
    const CfgNode *node = cfg_node(&l->cfg, block);
    for (uint32_t i = 0; i < node->predecessor_count; i++) {
      Block *from = node->predecessors[i];
      if (!cfg_is_reachable(&l->cfg, from) || !cfg_dominates(&l->cfg, header, from)) continue;
      if (block == header && hints_of(l->m, from)) hinted = from;
      from = find_root_block(l->outer, from);
      if (from == header) continue;
      l->outer[from->value.id] = header;
      VEC_PUSH(l->m->scratch, &work, from);
    }
    if (!work.count) return hinted;
  }
}

// A successor outside the loop that no other loop has as its merge block, or NULL.
static Block *exit_from(Loops *l, const Block *block, const Block *header) {
  for (uint32_t i = 0; i < successor_count(block->last); i++) {
    Block *to = successor(block->last, i);
    if (find_root_block(l->outer, to) != header && !l->is_merge[to->value.id] && cfg_dominates(&l->cfg, header, to))
      return to;
  }
  return NULL;
}

static void add_loop_control(Loops *l, Block *header, Block *latch) {
  Module *m = l->m;
  Block *merge = exit_from(l, header, header);
  if (!merge) merge = exit_from(l, latch, header);
  if (merge) l->is_merge[merge->value.id] = true;
  if (!merge && !may_use(m->target, OPCODE(LoopControlINTEL))) {
    merge = block_append_new(m, l->fn);
    Builder end = builder_at_end(m, merge);
    build(&end, OP_UNREACHABLE, m->void_type, NO_VALUES);
  }
  ValueVec values = {0};
  if (merge) {
    VEC_PUSH(m->scratch, &values, &merge->value);
    VEC_PUSH(m->scratch, &values, &latch->value);
  }
  add_control(l, &values, header, hints_of(m, latch));
  Builder b = builder_before(m, header->last);
  build_spirv(&b, merge ? SpvOpLoopMerge : SpvOpLoopControlINTEL, m->void_type, values.items, values.count);
}

static bool has_hints(const Module *m, const Function *fn) {
  FOR_BLOCKS (block, fn)
    if (hints_of(m, block)) return true;
  return false;
}

void lower_loop_controls(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_METADATA) || !has_hints(m, fn)) continue;
    ArenaMark mark = arena_mark(m->scratch);
    Loops l = {.m = m, .fn = fn, .cfg = cfg_build(m, fn)};
    l.outer = ARENA_ARRAY(m->scratch, Block *, fn->block_count);
    l.is_merge = ARENA_ARRAY(m->scratch, bool, fn->block_count);
    if (may_use(m->target, CAPABILITY(FPGALoopControlsINTEL))) find_index_groups(&l);
    for (uint32_t i = l.cfg.reachable_count; i-- > 0;) {
      Block *header = l.cfg.order[i];
      Block *latch = gather_loop(&l, header);
      if (latch && header->last->op != OP_SWITCH) add_loop_control(&l, header, latch); // a control precedes a branch
    }
    arena_release(m->scratch, mark);
  }
}
