// Turns linkage and attributes into decorations and function control:
//
//   declare void @f(ptr noalias)  ->  declare void @f(ptr decorated(FuncParamAttr NoAlias))
//                                         decorated(LinkageAttributes "f" Import)
#include "opencl/opencl.h"

// Without an extension, a definition that another module may repeat or replace is a plain export, and a linker that
// finds a second one reports it.
static SpvLinkageType export_type(const Target *target, Linkage linkage) {
  bool is_odr = linkage == LINKAGE_LINKONCE_ODR || linkage == LINKAGE_WEAK_ODR;
  if (is_odr && may_use(target, EXTENSION(KHR_linkonce_odr))) return SpvLinkageTypeLinkOnceODR;
  bool is_weak = is_odr || linkage == LINKAGE_LINKONCE || linkage == LINKAGE_WEAK;
  return is_weak && may_use(target, CAPABILITY(WeakLinkageAMD)) ? SpvLinkageTypeWeakAMD : SpvLinkageTypeExport;
}

static void decorate_linkage(Module *m, Value *symbol, Linkage linkage, bool is_defined) {
  if ((is_defined && linkage_is_local(linkage)) || find_decoration(symbol, SpvDecorationLinkageAttributes)) return;
  // Another module exports this definition, so the copy here stays local.
  if (is_defined && linkage == LINKAGE_AVAILABLE_EXTERNALLY) return;
  SpvLinkageType type = is_defined ? export_type(m->target, linkage) : SpvLinkageTypeImport;
  if (value_name(symbol).size == 0 && is_defined) return;
  decorate(m, symbol, SpvDecorationLinkageAttributes,
           VALUES(const_string(m, value_name(symbol)), const_literal(m, type)));
}

// Whether `dereferenceable` is unsafe to state as MaxByteOffset. The Khronos translator reads that as a least size, but
// the specification says that it is the most that will be added to the pointer. Both readings hold only in a function
// that neither offsets a pointer nor passes one on.
static bool may_move_pointers(const Function *fn) {
  const uint64_t moves =
      OP_BIT(OP_GEP) | OP_BIT(OP_PTRTOINT) | OP_BIT(OP_CALL) | OP_BIT(OP_SPIRV) | OP_BIT(OP_EXT_INST);
  return function_is_declaration(fn) || fn->ops & moves || fn->type->element->kind == TYPE_POINTER;
}

static void decorate_parameter(Module *m, Value *v, const Type *type, const AttrSet *attrs) {
  static const struct {
    uint8_t attr, kind, spirv;
  } rows[] = {
      {ATTR_ZERO_EXT, TYPE_INT, SpvFunctionParameterAttributeZext},
      {ATTR_SIGN_EXT, TYPE_INT, SpvFunctionParameterAttributeSext},
      {ATTR_BY_VAL, TYPE_POINTER, SpvFunctionParameterAttributeByVal},
      {ATTR_STRUCT_RET, TYPE_POINTER, SpvFunctionParameterAttributeSret},
      {ATTR_NO_ALIAS, TYPE_POINTER, SpvFunctionParameterAttributeNoAlias},
      {ATTR_NO_CAPTURE, TYPE_POINTER, SpvFunctionParameterAttributeNoCapture},
      {ATTR_READ_ONLY, TYPE_POINTER, SpvFunctionParameterAttributeNoWrite},
      {ATTR_READ_NONE, TYPE_POINTER, SpvFunctionParameterAttributeNoReadWrite},
  };
  for (size_t i = 0; attrs->kinds && i < COUNT_OF(rows); i++) {
    bool applies = type->kind == rows[i].kind && (v->op == OP_ARGUMENT || rows[i].kind == TYPE_INT);
    if (applies && attr_has(attrs, (Attr)rows[i].attr)) decorate_word(m, v, SpvDecorationFuncParamAttr, rows[i].spirv);
  }
  if (v->op != OP_ARGUMENT || type->kind != TYPE_POINTER) return;
  if (attrs->alignment && attrs->alignment <= UINT32_MAX && !find_decoration(v, SpvDecorationAlignment))
    decorate_word(m, v, SpvDecorationAlignment, (uint32_t)attrs->alignment);
  if (m->options->profile.states_max_byte_offset && attrs->dereferenceable && attrs->dereferenceable <= UINT32_MAX &&
      may_use(m->target, ENUMERANT(Decoration, SpvDecorationMaxByteOffset)) &&
      !may_move_pointers(v->argument->function))
    decorate_word(m, v, SpvDecorationMaxByteOffset, (uint32_t)attrs->dereferenceable);
}

static uint32_t function_control(const AttrSet *attrs) {
  uint32_t control = attr_has(attrs, ATTR_NO_INLINE)       ? SpvFunctionControlDontInlineMask
                     : attr_has(attrs, ATTR_ALWAYS_INLINE) ? SpvFunctionControlInlineMask
                                                           : 0;
  if (attr_has(attrs, ATTR_READ_NONE)) return control | SpvFunctionControlConstMask;
  return attr_has(attrs, ATTR_READ_ONLY) ? control | SpvFunctionControlPureMask : control;
}

static void decorate_function(Module *m, Function *fn) {
  if (!fn->entry_point) decorate_linkage(m, &fn->value, fn->linkage, !function_is_declaration(fn));
  fn->control |= function_control(&fn->attrs->function);
  if (attr_has(&fn->attrs->function, ATTR_OPT_NONE) && may_use(m->target, CAPABILITY(OptNoneEXT)))
    fn->control |= SpvFunctionControlOptNoneEXTMask;
  decorate_parameter(m, &fn->value, fn->type->element, &fn->attrs->result);
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    decorate_parameter(m, fn->arguments[i], fn->type->members[i], attrs_of_parameter(fn->attrs, i));
}

// Drivers take a variable in constant memory that has no initialiser for an import, and then cannot link it. An
// exported constant that has none becomes a `common` variable there, which LLVM does not let be constant.
static void define_constant_memory(Module *m, Global *g) {
  const Value *initializer = global_initializer(g);
  uint32_t space = g->value.type->address_space;
  bool needs_one =
      space == SPACE_CONSTANT || (space == SPACE_GLOBAL && g->is_constant && !linkage_is_local(g->linkage));
  if (needs_one && initializer && is_undefined(initializer) && !(g->value_type->traits & TRAIT_HANDLE))
    global_set_initializer(m, g, const_zero(m, g->value_type));
}

static void decorate_global(Module *m, Global *g) {
  define_constant_memory(m, g);
  decorate_linkage(m, &g->value, g->linkage, global_initializer(g) != NULL);
  if (g->is_constant) decorate(m, &g->value, SpvDecorationConstant, NO_VALUES);
}

void decorate_symbols(Module *m) {
  FOR_GLOBALS (g, m) decorate_global(m, g);
  FOR_FUNCTIONS (fn, m)
    if (!fn->intrinsic) decorate_function(m, fn);
}
