// The metadata that Intel's front ends attach to functions, to kernels' arguments and to globals. All of it but the
// sizes of workgroups and sub-groups is a hint.
#include "extension/parts.h"
#include "ir/host_interface.h"

typedef enum MetadataForm {
  FORM_MODE,       // an execution mode of the node's integers; missing ones are 1
  FORM_DECORATION, // a decoration of the node's integers
  FORM_SWITCH,     // a decoration with no operands, if the node's integer is not 0
} MetadataForm;

typedef struct MetadataRow {
  char name[28];
  MetadataForm form;
  uint32_t number;
  uint32_t count;
} MetadataRow;

enum { MOST_OPERANDS = 3 };

static const MetadataRow rows[] = {
    {"stall_enable", FORM_SWITCH, SpvDecorationStallEnableINTEL, 0},
    {"stall_free", FORM_SWITCH, SpvDecorationStallFreeINTEL, 0},
    {"loop_fuse", FORM_DECORATION, SpvDecorationFuseLoopsInFunctionINTEL, 2},
    {"initiation_interval", FORM_DECORATION, SpvDecorationInitiationIntervalINTEL, 1},
    {"max_concurrency", FORM_DECORATION, SpvDecorationMaxConcurrencyINTEL, 1},
    {"pipeline_kernel", FORM_DECORATION, SpvDecorationPipelineEnableINTEL, 1},
    {"io_pipe_id", FORM_DECORATION, SpvDecorationIOPipeStorageINTEL, 1},
    {"max_work_group_size", FORM_MODE, SpvExecutionModeMaxWorkgroupSizeINTEL, 3},
    {"no_global_work_offset", FORM_MODE, SpvExecutionModeNoGlobalOffsetINTEL, 0},
    {"max_global_work_dim", FORM_MODE, SpvExecutionModeMaxWorkDimINTEL, 1},
    {"num_simd_work_items", FORM_MODE, SpvExecutionModeNumSIMDWorkitemsINTEL, 1},
    {"scheduler_target_fmax_mhz", FORM_MODE, SpvExecutionModeSchedulerTargetFmaxMhzINTEL, 1},
};

// !ip_interface: the protocol, and the option that makes the mode's operand 1.
static const struct {
  char protocol[12], option[20];
  uint32_t mode;
} interfaces[] = {
    {"streaming", "stall_free_return", SpvExecutionModeStreamingInterfaceINTEL},
    {"csr", "wait_for_done_write", SpvExecutionModeRegisterMapInterfaceINTEL},
};

static uint32_t word_at(const Md *node, uint32_t index, uint32_t otherwise) {
  uint64_t number = 0;
  return md_int(md_item(node, index), &number) ? (uint32_t)number : otherwise;
}

static void hint_decoration(Module *m, Value *v, uint32_t kind, Value *const *values, uint32_t count) {
  if (may_use(m->target, ENUMERANT(Decoration, kind))) set_decoration(m, v, kind, values, count);
}

static void hint_mode(Module *m, Value *v, uint32_t mode, Value *const *values, uint32_t count) {
  if (v->op == OP_FUNCTION && as_function(v)->entry_point && may_use(m->target, ENUMERANT(ExecutionMode, mode)))
    set_mode(m, as_function(v)->entry_point, mode, values, count);
}

static void lower_row(Module *m, Value *symbol, const MetadataRow *row, const Md *node) {
  Value *values[MOST_OPERANDS];
  for (uint32_t i = 0; i < row->count; i++) values[i] = const_literal(m, word_at(node, i, row->form == FORM_MODE));
  if (row->form == FORM_MODE)
    hint_mode(m, symbol, row->number, values, row->count);
  else if (row->form == FORM_DECORATION || word_at(node, 0, 1))
    hint_decoration(m, symbol, row->number, values, row->count);
}

static void lower_interface(Module *m, Value *symbol, const Md *node) {
  for (size_t i = 0; i < COUNT_OF(interfaces); i++) {
    bool has_option = str_is(md_string(md_item(node, 1)), interfaces[i].option);
    if (str_is(md_string(md_item(node, 0)), interfaces[i].protocol))
      hint_mode(m, symbol, interfaces[i].mode, VALUES(const_literal(m, has_option)));
  }
}

// Without SPV_INTEL_maximum_registers, the number is a mode: automatic, small or large. Intel's compiler reads it from
// a UserSemantic text.
static void lower_allocation_mode(Module *m, Value *symbol, const Md *node) {
  static const char texts[][20] = {"num-thread-per-eu 0", "num-thread-per-eu 8", "num-thread-per-eu 4"};
  uint64_t mode = 0;
  if (md_int(node, &mode) && mode < COUNT_OF(texts))
    hint_decoration(m, symbol, SpvDecorationUserSemantic, VALUES(const_string(m, str_of(texts[mode]))));
}

// A number, a name, or a tuple that holds a constant.
static void lower_register_limit(Module *m, Value *symbol, const Md *limit) {
  uint64_t number = 0;
  const GrammarEntry *named = spirv_enumerant_named(SpvKindNamedMaximumNumberOfRegisters, md_string(limit));
  if (!may_use(m->target, CAPABILITY(RegisterLimitsINTEL)))
    lower_allocation_mode(m, symbol, limit);
  else if (named)
    hint_mode(m, symbol, SpvExecutionModeNamedMaximumRegistersINTEL, VALUES(const_literal(m, named->value)));
  else if (md_int(limit, &number))
    hint_mode(m, symbol, SpvExecutionModeMaximumRegistersINTEL, VALUES(const_literal(m, (uint32_t)number)));
  else if (md_int(md_item(limit, 0), &number))
    hint_mode(m, symbol, SpvExecutionModeMaximumRegistersIdINTEL, VALUES(const_i32(m, (uint32_t)number)));
}

static void lower_buffer_locations(Module *m, Function *fn, const Md *list) {
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    uint32_t location = word_at(list, i, UINT32_MAX);
    if (location != UINT32_MAX && fn->arguments[i]->type->kind == TYPE_POINTER)
      hint_decoration(m, fn->arguments[i], SpvDecorationBufferLocationINTEL, VALUES(const_literal(m, location)));
  }
}

static void lower_runtime_alignment(Module *m, Function *fn, const Md *list) {
  if (!may_use(m->target, CAPABILITY(RuntimeAlignedAttributeINTEL))) return;
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    if (word_at(list, i, 0) && fn->arguments[i]->type->kind == TYPE_POINTER)
      decorate_word(m, fn->arguments[i], SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeRuntimeAlignedINTEL);
}

// A size of -1 asks for the device's primary one. A kernel may rely on its size, so this is no hint.
static void lower_subgroup_size(Module *m, Function *fn, Str kind, const Md *node) {
  if (!fn->entry_point) return;
  if (target_is_vulkan(m->target) && !fn->entry_point->kernel)
    fail_on(m, &fn->value, "on Vulkan only the host can choose a sub-group size: use \"hlsl.wavesize\", not !%.*s",
            STR_ARG(kind));
  uint32_t size = word_at(node, 0, 0);
  if (size > INT32_MAX && size != UINT32_MAX) fail_on(m, &fn->value, "!%.*s must hold a size, or -1", STR_ARG(kind));
  if (fn->entry_point->kernel) // a Vulkan host asks for it
    fn->entry_point->kernel->subgroup_size = size == UINT32_MAX ? 0 : size;
  else if (size == UINT32_MAX)
    set_mode(m, fn->entry_point, SpvExecutionModeNamedSubgroupSizeINTEL, VALUES(const_literal(m, 0)));
  else if (size)
    set_mode(m, fn->entry_point, SpvExecutionModeSubgroupSize, VALUES(const_literal(m, size)));
}

// Lowers !reqd_work_group_size on a shader, where it must agree with any "hlsl.numthreads". declare_kernels does
// kernels.
static void lower_workgroup_size(Module *m, Function *fn, const Md *node) {
  if (!fn->entry_point || m->target->entry_kind == ENTRY_KIND_KERNEL) return;
  if (fn->entry_point->model != SpvExecutionModelGLCompute)
    fail_on(m, &fn->value, "only a compute shader has a workgroup size");
  const Decoration *stated = find_mode(fn->entry_point, SpvExecutionModeLocalSize);
  Value *sizes[MOST_OPERANDS];
  for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
    uint32_t size = word_at(node, i, 1);
    if (size == 0) fail_on(m, &fn->value, "!reqd_work_group_size cannot hold a zero");
    if (stated && decoration_word(stated, i) != size)
      fail_on(m, &fn->value, "!reqd_work_group_size and \"hlsl.numthreads\" give different sizes");
    sizes[i] = const_literal(m, size);
  }
  set_mode(m, fn->entry_point, SpvExecutionModeLocalSize, sizes, COUNT_OF(sizes));
}

static void lower_function_attachment(Module *m, Function *fn, Str kind, const Md *node) {
  Value *symbol = &fn->value;
  if (str_is(kind, "ip_interface")) {
    lower_interface(m, symbol, node);
  } else if (str_is(kind, "RegisterAllocMode")) {
    lower_register_limit(m, symbol, md_item(node, 0));
  } else if (str_is(kind, "MaximumRegisters") && may_use(m->target, CAPABILITY(RegisterLimitsINTEL))) {
    lower_register_limit(m, symbol, md_item(node, 0));
  } else if (str_is(kind, "kernel_arg_buffer_location")) {
    lower_buffer_locations(m, fn, node);
  } else if (str_is(kind, "kernel_arg_runtime_aligned")) {
    lower_runtime_alignment(m, fn, node);
  } else if (str_is(kind, "intel_reqd_sub_group_size") || str_is(kind, "reqd_sub_group_size")) {
    lower_subgroup_size(m, fn, kind, node);
  } else if (str_is(kind, "reqd_work_group_size")) {
    lower_workgroup_size(m, fn, node);
  } else if (str_is(kind, "disable_loop_pipelining")) {
    hint_decoration(m, symbol, SpvDecorationPipelineEnableINTEL, VALUES(const_literal(m, !word_at(node, 0, 1))));
  } else if (str_is(kind, "prefer_dsp")) {
    uint32_t propagates = word_at(md_attached(symbol, "propagate_dsp_preference"), 0, 0);
    hint_decoration(m, symbol, SpvDecorationMathOpDSPModeINTEL,
                    VALUES(const_literal(m, word_at(node, 0, 0)), const_literal(m, propagates)));
  }
}

void lower_symbol_metadata(Module *m, Value *symbol) {
  for (const Attachment *a = value_attachments(symbol); a; a = a->next) {
    for (const MetadataRow *row = rows; row < rows + COUNT_OF(rows); row++)
      if (a->kind.size && *a->kind.data == *row->name && str_is(a->kind, row->name)) lower_row(m, symbol, row, a->node);
    if (symbol->op == OP_FUNCTION) lower_function_attachment(m, as_function(symbol), a->kind, a->node);
  }
}

static void attach_word(Module *m, Value *symbol, const char *kind, uint32_t word) {
  md_attach(m, symbol, str_of(kind), md_of_words(m, &word, 1));
}

static void raise_row(Module *m, Value *symbol, const MetadataRow *row) {
  const Decoration *d = NULL;
  if (row->form != FORM_MODE)
    d = take_decoration(m, symbol, row->number);
  else if (symbol->op == OP_FUNCTION && as_function(symbol)->entry_point)
    d = find_mode(as_function(symbol)->entry_point, row->number);
  if (!d) return;
  uint32_t words[MOST_OPERANDS] = {1};
  for (uint32_t i = 0; i < row->count; i++) words[i] = decoration_word(d, i);
  md_attach(m, symbol, str_of(row->name), md_of_words(m, words, row->form == FORM_SWITCH ? 1 : row->count));
}

static void raise_modes(Module *m, Function *fn) {
  for (size_t i = 0; i < COUNT_OF(interfaces); i++) {
    const Decoration *mode = take_mode(m, fn, interfaces[i].mode);
    if (!mode) continue;
    Md *words[] = {md_new_string(m, str_of(interfaces[i].protocol)), md_new_string(m, str_of(interfaces[i].option))};
    md_attach(m, &fn->value, STR("ip_interface"), md_new_tuple(m, words, decoration_word(mode, 0) ? 2 : 1));
  }
  if (take_mode(m, fn, SpvExecutionModeNamedSubgroupSizeINTEL))
    attach_word(m, &fn->value, "intel_reqd_sub_group_size", UINT32_MAX);
}

// Removes RuntimeAlignedINTEL, and says whether it was there. Producers write it as a FuncParamAttr or as a decoration.
static bool take_runtime_alignment(Module *m, Value *argument) {
  if (!has_extra(argument)) return false;
  const Decoration *old = take_decoration(m, argument, SpvDecorationRuntimeAlignedINTEL);
  bool is_aligned = old && (old->count == 0 || decoration_word(old, 0));
  uint32_t count = 0;
  const Decoration **all = decorations_in_order(m, value_decorations(argument), &count);
  if (count) extra_of(argument)->decorations = NULL;
  for (uint32_t i = 0; i < count; i++) {
    if (all[i]->kind == SpvDecorationFuncParamAttr &&
        decoration_word(all[i], 0) == SpvFunctionParameterAttributeRuntimeAlignedINTEL)
      is_aligned = true;
    else
      decorate(m, argument, all[i]->kind, all[i]->operands, all[i]->count);
  }
  return is_aligned;
}

static void raise_arguments(Module *m, Function *fn) {
  uint32_t count = fn->type->member_count;
  uint32_t *locations = ARENA_ARRAY(m->scratch, uint32_t, count);
  bool *aligned = ARENA_ARRAY(m->scratch, bool, count);
  bool has_location = false;
  bool has_aligned = false;
  for (uint32_t i = 0; i < count; i++) {
    const Decoration *d = find_decoration(fn->arguments[i], SpvDecorationBufferLocationINTEL);
    locations[i] = d ? decoration_word(d, 0) : UINT32_MAX;
    aligned[i] = take_runtime_alignment(m, fn->arguments[i]);
    has_location |= d != NULL;
    has_aligned |= aligned[i];
  }
  if (has_location) md_attach(m, &fn->value, STR("kernel_arg_buffer_location"), md_of_words(m, locations, count));
  if (!has_aligned) return;
  Md *list = md_new(m, MD_TUPLE, count);
  for (uint32_t i = 0; i < count; i++) list->fields[i].node = md_new_value(m, const_bool(m, aligned[i]));
  md_attach(m, &fn->value, STR("kernel_arg_runtime_aligned"), list);
}

void raise_symbol_metadata(Module *m, Value *symbol) {
  bool is_decorated = value_decorations(symbol) != NULL;
  for (const MetadataRow *row = rows; row < rows + COUNT_OF(rows); row++)
    if (is_decorated || row->form == FORM_MODE) raise_row(m, symbol, row);
  const Decoration *dsp = take_decoration(m, symbol, SpvDecorationMathOpDSPModeINTEL);
  if (dsp) attach_word(m, symbol, "prefer_dsp", decoration_word(dsp, 0));
  if (dsp && decoration_word(dsp, 1)) attach_word(m, symbol, "propagate_dsp_preference", decoration_word(dsp, 1));
  if (symbol->op != OP_FUNCTION || !as_function(symbol)->entry_point) return;
  raise_modes(m, as_function(symbol));
  raise_arguments(m, as_function(symbol));
}
