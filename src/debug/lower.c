// Lowers debug information: puts lines, scopes and the values of variables among the instructions of each function.
//
//   %y = add i32 %x, 1, !dbg !7    ->    DebugScope %function
//                                        OpLine %file 3 9
//                                        %y = OpIAdd ...
//
// It needs the functions in their final form. Passes do not keep the values in debug records alive or dominant, so a
// record whose value is not available says that the variable is undefined.
//
//   ret void, !dbg !DILocation(line: 3, column: 5)  ->  OpLine "f.cl", 3, 5
//                                                       ret void
#include "debug/debug.h"

#include "debug/lowering.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "spirv/target.h"

typedef struct FunctionLowering {
  DebugLowering *l;
  Function *fn;
  Cfg cfg;
  const Block **defined_in; // by value id: the block, once the walk has passed the instruction
  Value *spare;             // see build_undefined
  Builder b;
  // The location that the last instructions have set. SPIR-V forgets it at the end of a block.
  const Md *location;
  Value *file, *scope, *call_site;
  uint64_t line, column;
} FunctionLowering;

static void build_debug(FunctionLowering *f, SpvDebug number, Value *const *values, uint32_t count) {
  build_ext_inst(&f->b, f->l->set, number, f->l->m->void_type, values, count);
}

static void enter_scope(FunctionLowering *f, const Md *location) {
  Value *scope = lower_scope(f->l, di_node(location, DI_SCOPE));
  Value *call_site = lower_node(f->l, di_node(location, DI_INLINED_AT));
  if (!is_debug(call_site, SpvDebugInlinedAt)) call_site = NULL;
  if (scope == f->scope && call_site == f->call_site) return;
  f->scope = scope;
  f->call_site = call_site;
  build_debug(f, SpvDebugScope, (Value *[]){scope, call_site}, call_site ? 2 : 1);
}

static void enter_line(FunctionLowering *f, const Md *location) {
  DebugLowering *l = f->l;
  uint64_t line = di_number(location, DI_LINE) & UINT32_MAX, column = line ? di_number(location, DI_COLUMN) : 0;
  const Md *file_node = line ? di_file_of(location) : NULL;
  Value *file = !line ? NULL : l->is_non_semantic ? lower_source(l, file_node) : lower_file_name(l, file_node);
  if (file == f->file && line == f->line && column == f->column) return;
  f->file = file;
  f->line = line;
  f->column = column;
  Value *row = debug_number(l, line), *across = debug_number(l, column);
  if (l->is_non_semantic)
    build_debug(f, file ? SpvDebugLine : SpvDebugNoLine, (Value *[]){file, row, row, across, across}, file ? 5 : 0);
  else
    build_spirv(&f->b, file ? SpvOpLine : SpvOpNoLine, l->m->void_type, (Value *[]){file, row, across}, file ? 3 : 0);
}

static void enter_location(FunctionLowering *f, const Md *location) {
  if (!di_is(location, MD_LOCATION)) location = NULL;
  if (location == f->location) return;
  f->location = location;
  if (location && f->l->set != SpvSetCount) enter_scope(f, location);
  enter_line(f, location);
}

// A driver that inlines a call with no scope puts the callee's variables nowhere, and Intel's then crashes.
static void ensure_scope(FunctionLowering *f) {
  const Md *subprogram = value_location(&f->fn->value);
  if (f->scope || !subprogram || f->l->set == SpvSetCount) return;
  f->scope = lower_scope(f->l, subprogram);
  build_debug(f, SpvDebugScope, &f->scope, 1);
}

static bool is_variable(const Value *v) {
  return v->op == OP_ARGUMENT || (v->op == OP_ALLOCA && v->count == 0 && v->block == v->block->function->first);
}

// What can stand for the value at the cursor, or NULL.
static Value *available_value(FunctionLowering *f, Value *v) {
  if (!v || v->type->kind == TYPE_VOID) return NULL;
  if (v->op == OP_ARGUMENT) {
    uint32_t index = v->argument->index;
    return index < f->fn->type->member_count && f->fn->arguments[index] == v ? v : NULL;
  }
  if (v->op == OP_GLOBAL)
    return f->l->m->target->has_logical_pointers || str_starts_with(value_name(v), "llvm.") ? NULL : v;
  if (is_spirv(v, SpvOpConstantSampler)) return v;
  if (!is_instruction(v)) return lower_debug_constant(f->l, v);
  if (!v->block || v->block->function != f->fn || f->defined_in[v->id] != v->block) return NULL;
  return cfg_dominates(&f->cfg, v->block, f->b.block) ? v : NULL;
}

// Says that the variable has no value. The llvm-spirv profile also keeps the DebugDeclare; spirv-val wants that to name
// an OpVariable, so it names an unused one.
static void build_undefined(FunctionLowering *f, Value *variable, Value *fragment, bool is_declaration) {
  Module *m = f->l->m;
  if (is_declaration && m->options->profile.keeps_empty_debug_info) {
    if (!f->spare) {
      f->spare = build_alloca(&f->b, m->i32);
      f->spare->type = type_pointer_to(m, m->i32, SPACE_FUNCTION);
    }
    build_debug(f, SpvDebugDeclare, VALUES(variable, f->spare, fragment));
  }
  build_debug(f, SpvDebugValue, VALUES(variable, const_undef(m, m->i32), fragment));
}

static void lower_record(FunctionLowering *f, const Value *record) {
  DebugLowering *l = f->l;
  const Md *location = md_item(record->metadata, 0), *expression_node = md_item(record->metadata, 2);
  Value *variable = lower_node(l, md_item(record->metadata, 1));
  if (!is_debug(variable, SpvDebugLocalVariable)) return;
  if (di_is(location, MD_ARG_LIST)) location = location->count == 1 ? location->fields[0].node : NULL;
  Value *value = available_value(f, md_value(location));
  bool is_declaration = record->record == RECORD_DECLARE;
  while (is_declaration && value && (value->op == OP_BITCAST || value->op == OP_ADDRSPACECAST) && is_instruction(value))
    value = available_value(f, operand(value, 0));
  if (is_declaration && value && value->type->kind != TYPE_POINTER) value = NULL;
  // DebugDeclare takes only a variable. At any other address, the value is what is loaded from there.
  bool is_indirect = is_declaration && value && !is_variable(value);
  Value *expression = value ? lower_expression(l, expression_node, is_indirect) : NULL;
  enter_location(f, value_location(record));
  if (expression)
    build_debug(f, is_declaration && !is_indirect ? SpvDebugDeclare : SpvDebugValue,
                VALUES(variable, value, expression));
  else
    build_undefined(f, variable, lower_fragment(l, expression_node), is_declaration);
}

static bool is_merge(const Value *v) {
  return v && (is_spirv(v, SpvOpLoopMerge) || is_spirv(v, SpvOpSelectionMerge) || is_spirv(v, SpvOpLoopControlINTEL));
}

static void lower_block_code(FunctionLowering *f, Block *block) {
  *f = (FunctionLowering){f->l, f->fn, f->cfg, f->defined_in, f->spare, builder_at_end(f->l->m, block)};
  FOR_INSTS (inst, block) {
    f->b.before = inst;
    if (inst->op == OP_DEBUG_RECORD) {
      if (f->defined_in && inst->record != RECORD_LABEL) lower_record(f, inst);
      value_remove(inst);
      continue;
    }
    // Nothing may come among the phis or the variables, or between a merge instruction and its branch.
    if (inst->op != OP_PHI && !is_variable(inst) && !is_merge(inst->previous))
      enter_location(f, value_location(is_merge(inst) && inst->next ? inst->next : inst));
    if (inst->op == OP_CALL) ensure_scope(f);
    if (f->defined_in) f->defined_in[inst->id] = block;
  }
}

static void lower_function(DebugLowering *l, Function *fn) {
  Module *m = l->m;
  FunctionLowering f = {l, fn};
  const Md *subprogram = value_location(&fn->value);
  Value *function = l->set != SpvSetCount ? lower_node(l, subprogram) : NULL;
  if (l->set != SpvSetCount && (fn->ops & OP_BIT(OP_DEBUG_RECORD))) {
    f.cfg = cfg_build(m, fn);
    f.defined_in = ARENA_ARRAY(m->scratch, const Block *, fn->value_count);
  }
  FOR_BLOCKS (block, fn) lower_block_code(&f, block);
  if (l->is_non_semantic && is_debug(function, SpvDebugFunction)) {
    f.b = builder_at_entry(m, fn);
    build_debug(&f, SpvDebugFunctionDefinition, VALUES(function, &fn->value));
  }
}

static SpvSet choose_set(const Module *m) {
  bool is_vulkan = target_is_vulkan(m->target);
  switch (m->options->debug_format) {
  case DEBUG_FORMAT_DEFAULT:
    if (!is_vulkan)
      return may_use(m->target, as_last_resort(DEVICE_FEATURE("cl_khr_spirv_extended_debug_info"))) ? SpvSetOpenCLDebug
                                                                                                    : SpvSetCount;
    return may_use(m->target, EXTENSION(KHR_non_semantic_info)) ? SpvSetShaderDebug100 : SpvSetCount;
  case DEBUG_FORMAT_LEGACY:
  case DEBUG_FORMAT_OPENCL:
    if (is_vulkan) fail_option(m->ctx, "Vulkan accepts debug information only as lines, or in a NonSemantic format");
    return m->options->debug_format == DEBUG_FORMAT_LEGACY ? SpvSetLegacyDebug : SpvSetOpenCLDebug;
  case DEBUG_FORMAT_SHADER100: return SpvSetShaderDebug100;
  case DEBUG_FORMAT_SHADER200: return SpvSetShaderDebug200;
  default: return SpvSetCount;
  }
}

void lower_debug_info(Module *m) {
  if (m->options->debug_format == DEBUG_FORMAT_NONE) return;
  const Md *units = md_named(m, "llvm.dbg.cu");
  DebugLowering l = {.m = m, .set = SpvSetCount};
  for (uint32_t i = 0; !l.unit && i < md_count(units); i++)
    if (di_is(md_item(units, i), MD_COMPILE_UNIT)) l.unit = md_item(units, i);
  if (l.unit) l.set = choose_set(m);
  l.is_non_semantic = l.set == SpvSetShaderDebug100 || l.set == SpvSetShaderDebug200;
  l.nodes = ARENA_ARRAY(m->scratch, LoweredNode, m->metadata_count);
  if (l.set != SpvSetCount) lower_units(&l);
  FOR_DEFINITIONS (fn, m)
    if (l.unit || (fn->ops & OP_BIT(OP_DEBUG_RECORD))) lower_function(&l, fn);
  lower_pending_nodes(&l);
}
