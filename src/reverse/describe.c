// Writes the metadata by which OpenCL drivers know a module's language version, and each kernel's arguments and
// attributes. The names and shapes are those of SPIR 2.0 and of the Khronos translator.
//
//   entry_point Kernel "k" modes(LocalSize 8 4 1)  ->  !reqd_work_group_size !{i32 8, i32 4, i32 1}
#include "reverse/passes.h"
#include "llvm/handle_names.h"

static Md *number(Module *m, uint64_t value) { return md_new_value(m, const_i32(m, (uint32_t)value)); }
static Md *pair(Module *m, Md *first, Md *second) { return md_new_tuple(m, (Md *[]){first, second}, 2); }

// The module.

typedef VEC(Md *) MdVec;

static void describe_source(Module *m, uint64_t language, uint64_t version) {
  md_named_append(m, STR("spirv.Source"), pair(m, number(m, language), number(m, version)));
  uint64_t major = version / 100000, minor = version / 1000 % 100;
  bool is_old = language != SpvSourceLanguageOpenCL_CPP && language != SpvSourceLanguageCPP_for_OpenCL && major < 2;
  md_named_append(m, STR("opencl.spir.version"), pair(m, number(m, is_old ? 1 : 2), number(m, is_old ? 2 : 0)));
  if (language == SpvSourceLanguageCPP_for_OpenCL) {
    md_named_append(m, STR("opencl.cxx.version"), pair(m, number(m, version > 100000 ? 2021 : 1), number(m, 0)));
    major = version > 100000 ? 3 : 2;
    minor = 0;
  }
  md_named_append(m, STR("opencl.ocl.version"), pair(m, number(m, major), number(m, minor)));
}

// "kernel_arg_type.NAME.float*,pair<int,int>," and likewise for kernel_arg_type_qual.
static void attach_type_strings(Module *m, Str text) {
  Str kind = str_split(&text, '.');
  if (!str_is(kind, "kernel_arg_type") && !str_is(kind, "kernel_arg_type_qual")) return;
  Value *kernel = module_find_symbol(m, str_split(&text, '.'));
  if (!kernel || kernel->op != OP_FUNCTION) return;
  MdVec items = {0};
  for (size_t i = 0, start = 0, depth = 0; i < text.size; i++) {
    if (text.data[i] == '<') depth++;
    if (text.data[i] == '>' && depth) depth--;
    if (text.data[i] != ',' || depth) continue;
    VEC_PUSH(m->scratch, &items, md_new_string(m, str_drop(str_take(text, i), start)));
    start = i + 1;
  }
  if (items.count == as_function(kernel)->type->member_count)
    md_attach(m, kernel, kind, md_new_tuple(m, items.items, items.count));
}

void describe_module(Module *m) {
  MdVec extensions = {0}, features = {0};
  for (uint32_t i = 0; i < m->roots.count; i++) {
    const Value *root = m->roots.items[i];
    if (is_spirv(root, SpvOpMemoryModel))
      md_named_append(m, STR("spirv.MemoryModel"),
                      pair(m, number(m, operand(root, 0)->bits), number(m, operand(root, 1)->bits)));
    else if (is_spirv(root, SpvOpSource) && !md_named(m, "spirv.Source"))
      describe_source(m, operand(root, 0)->bits, operand(root, 1)->bits);
    else if (is_spirv(root, SpvOpString))
      attach_type_strings(m, *operand(root, 0)->string);
    else if (is_spirv(root, SpvOpSourceExtension) && str_starts_with(*operand(root, 0)->string, "cl_"))
      VEC_PUSH(m->scratch, &extensions, md_new_string(m, *operand(root, 0)->string));
    else if (is_spirv(root, SpvOpCapability) && operand(root, 0)->bits == SpvCapabilityFloat64)
      VEC_PUSH(m->scratch, &features, md_new_string(m, STR("cl_doubles")));
    else if (is_spirv(root, SpvOpCapability) && operand(root, 0)->bits == SpvCapabilityImageBasic)
      VEC_PUSH(m->scratch, &features, md_new_string(m, STR("cl_images")));
  }
  if (!md_named(m, "spirv.Source")) describe_source(m, SpvSourceLanguageUnknown, 0);
  md_named_append(m, STR("opencl.used.extensions"), md_new_tuple(m, extensions.items, extensions.count));
  md_named_append(m, STR("opencl.used.optional.core.features"), md_new_tuple(m, features.items, features.count));
}

// Arguments.

static const char *scalar_name(const Type *type) {
  if (type->kind == TYPE_FLOAT) return type->bits == 64 ? "double" : type->bits == 32 ? "float" : "half";
  switch (type->kind == TYPE_INT ? type->bits : 0) {
  case 1: return "bool";
  case 8: return "char";
  case 16: return "short";
  case 32: return "int";
  case 64: return "long";
  default: return "void";
  }
}

// "image2d" from "image2d_ro".
static Str without_access(Str name) {
  if (!str_eat_suffix(&name, "_ro") && !str_eat_suffix(&name, "_wo")) str_eat_suffix(&name, "_rw");
  return name;
}

static void write_type_name(Module *m, Buffer *out, const Type *type) {
  Str name = type->name;
  switch (type->kind) {
  case TYPE_POINTER:
  case TYPE_ARRAY:
    write_type_name(m, out, type->element ? type->element : m->i8);
    if (type->kind == TYPE_POINTER) buffer_char(out, '*');
    break;
  case TYPE_VECTOR: buffer_format(out, "%s%u", scalar_name(type->element), type_lanes(type)); break;
  case TYPE_STRUCT:
    buffer_text(out, str_eat(&name, "struct.") ? "struct " : str_eat(&name, "union.") ? "union " : "");
    buffer_str(out, name);
    break;
  case TYPE_TARGET:
    name = without_access(handle_opencl_name(m, type));
    buffer_str(out, name.size ? name : type->name);
    if (name.size && !str_is(name, "pipe")) buffer_text(out, "_t");
    break;
  default: buffer_text(out, scalar_name(type));
  }
}

static const AttrSet *attributes_of(const Value *argument) {
  return attrs_of_parameter(argument->argument->function->attrs, argument->argument->index);
}

static Md *type_of(Module *m, const Value *argument) {
  Buffer name = {.arena = m->arena};
  const Type *pointee = argument->argument->pointee_hint;
  if (attr_has(attributes_of(argument), ATTR_ZERO_EXT) && argument->type != m->i1) buffer_char(&name, 'u');
  write_type_name(m, &name, pointee ? pointee : argument->type);
  if (pointee && !attr_has(attributes_of(argument), ATTR_BY_VAL)) buffer_char(&name, '*');
  return md_new_string(m, buffer_finish(&name));
}

static Md *address_space_number(Module *m, const Value *argument) {
  const Type *type = argument->type;
  bool is_memory_object = type->handle == HANDLE_IMAGE || type->handle == HANDLE_PIPE;
  return number(m, type->kind == TYPE_POINTER ? type->address_space : is_memory_object ? SPACE_GLOBAL : 0);
}

static Md *access_of(Module *m, const Value *argument) {
  const Type *type = argument->type;
  if (type->handle != HANDLE_IMAGE && type->handle != HANDLE_PIPE) return md_new_string(m, STR("none"));
  uint32_t access = type->numbers[type->number_count - 1];
  return md_new_string(m, access == SpvAccessQualifierReadOnly    ? STR("read_only")
                          : access == SpvAccessQualifierWriteOnly ? STR("write_only")
                                                                  : STR("read_write"));
}

static bool is_volatile(const Value *argument) { return find_decoration(argument, SpvDecorationVolatile) != NULL; }

static Md *qualifiers_of(Module *m, const Value *argument) {
  if (argument->type->handle == HANDLE_PIPE) return md_new_string(m, STR("pipe"));
  if (!attr_has(attributes_of(argument), ATTR_NO_ALIAS))
    return md_new_string(m, is_volatile(argument) ? STR("volatile") : STR(""));
  return md_new_string(m, is_volatile(argument) ? STR("restrict volatile") : STR("restrict"));
}

enum { TYPE_KIND_INDEX = 2 };
static const char argument_kinds[][24] = {"kernel_arg_addr_space", "kernel_arg_access_qual", "kernel_arg_type",
                                          "kernel_arg_type_qual"};

// An argument's node for each of those kinds. Arguments that are alike share them.
static Md *const *argument_nodes(Module *m, Map *known, const Value *argument) {
  const Type *pointee = argument->argument->pointee_hint;
  const AttrSet *attrs = attributes_of(argument);
  uint64_t key = (uint64_t)(pointee ? pointee->id + 1 : 0) << 32 | (uint64_t)argument->type->id << 4 |
                 attr_has(attrs, ATTR_ZERO_EXT) << 3 | attr_has(attrs, ATTR_BY_VAL) << 2 |
                 attr_has(attrs, ATTR_NO_ALIAS) << 1 | is_volatile(argument);
  Md **nodes = map_get(known, key);
  if (nodes) return nodes;
  Md *type = type_of(m, argument), *space = address_space_number(m, argument), *access = access_of(m, argument);
  Md *described[] = {space, access, type, qualifiers_of(m, argument)};
  nodes = arena_copy(m->scratch, described, sizeof described);
  map_put(m->scratch, known, key, nodes);
  return nodes;
}

static void describe_arguments(Module *m, Map *known, Function *fn) {
  uint32_t count = fn->type->member_count;
  Md *tuples[COUNT_OF(argument_kinds)];
  for (size_t kind = 0; kind < COUNT_OF(tuples); kind++) {
    tuples[kind] = md_new(m, MD_TUPLE, count);
    if (!md_attached(&fn->value, argument_kinds[kind]))
      md_attach(m, &fn->value, str_of(argument_kinds[kind]), tuples[kind]);
  }
  for (uint32_t i = 0; i < count; i++) {
    Md *const *nodes = argument_nodes(m, known, fn->arguments[i]);
    for (size_t kind = 0; kind < COUNT_OF(tuples); kind++) tuples[kind]->fields[i].node = nodes[kind];
  }
  if (!md_attached(&fn->value, "kernel_arg_base_type"))
    md_attach(m, &fn->value, STR("kernel_arg_base_type"), tuples[TYPE_KIND_INDEX]);
  if (!m->options->argument_name_metadata || md_attached(&fn->value, "kernel_arg_name")) return;
  Md *names = md_new(m, MD_TUPLE, count);
  for (uint32_t i = 0; i < count; i++) names->fields[i].node = md_new_string(m, value_name(fn->arguments[i]));
  md_attach(m, &fn->value, STR("kernel_arg_name"), names);
}

// Execution modes.

// The low half of the hint is the element type, and the high half the number of lanes.
static Md *vector_hint(Module *m, uint32_t hint) {
  Type *elements[] = {m->i8, m->i16, m->i32, m->i64, m->f16, m->f32, m->f64};
  if ((hint & 0xFFFF) >= COUNT_OF(elements)) fail(m->ctx, "a VecTypeHint names an unknown type");
  Type *type = hint >> 16 > 1 ? type_vector(m, elements[hint & 0xFFFF], hint >> 16) : elements[hint & 0xFFFF];
  return pair(m, md_new_value(m, const_undef(m, type)), number(m, 1));
}

static const char *attachment_for_mode(uint32_t mode) {
  switch (mode) {
  case SpvExecutionModeLocalSize:
  case SpvExecutionModeLocalSizeId: return "reqd_work_group_size";
  case SpvExecutionModeLocalSizeHint:
  case SpvExecutionModeLocalSizeHintId: return "work_group_size_hint";
  case SpvExecutionModeSubgroupSize: return "intel_reqd_sub_group_size";
  case SpvExecutionModeVecTypeHint: return "vec_type_hint";
  default: return NULL;
  }
}

static void describe_mode(Module *m, Function *fn, const Decoration *mode) {
  const char *kind = attachment_for_mode(mode->kind);
  Md *node = decoration_as_metadata(m, kind ? NULL : md_new_value(m, &fn->value), mode);
  if (!kind)
    md_named_append(m, STR("spirv.ExecutionMode"), node);
  else if (md_attached(&fn->value, kind))
    return;
  else if (mode->kind == SpvExecutionModeVecTypeHint)
    md_attach(m, &fn->value, str_of(kind), vector_hint(m, (uint32_t)mode->operands[0]->bits));
  else
    md_attach(m, &fn->value, str_of(kind),
              md_new_tuple(m, (Md *[]){md_item(node, 1), md_item(node, 2), md_item(node, 3)}, mode->count));
}

static bool forbids_contraction(const Decoration *mode) {
  if (mode->kind != SpvExecutionModeFPFastMathDefault) return mode->kind == SpvExecutionModeContractionOff;
  return !(decoration_word(mode, 1) & SpvFPFastMathModeAllowContractMask);
}

void describe_kernels(Module *m) {
  bool may_contract = true;
  Map known_arguments = {0};
  FOR_FUNCTIONS (fn, m) {
    if (!fn->entry_point) continue;
    if (function_is_kernel(fn)) describe_arguments(m, &known_arguments, fn);
    uint32_t count;
    const Decoration **modes = decorations_in_order(m, fn->entry_point->modes, &count);
    for (uint32_t i = 0; i < count; i++) {
      may_contract &= !forbids_contraction(modes[i]);
      describe_mode(m, fn, modes[i]);
    }
    fn->entry_point = NULL;
  }
  if (may_contract) md_named_append(m, STR("opencl.enable.FP_CONTRACT"), md_new_tuple(m, NULL, 0));
}
