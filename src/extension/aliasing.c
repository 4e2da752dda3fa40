// SPV_INTEL_memory_access_aliasing: !alias.scope and !noalias on loads, stores and calls. Lowered IR holds them as
// decorations, which the emitter writes as memory operands on a load or a store.
#include "extension/parts.h"

static const struct {
  char kind[12];
  uint32_t decoration;
} rows[] = {{"alias.scope", SpvDecorationAliasScopeINTEL}, {"noalias", SpvDecorationNoAliasINTEL}};

// The instruction that declares a domain, a scope or a list; NULL if the node is ill-formed. The opcode is part of the
// key, since such input may use one node in two roles.
static Value *declaration(Module *m, Map *declared, const Md *node, SpvOp opcode) {
  if (!node || node->kind != MD_TUPLE) return NULL;
  uint64_t key = (uint64_t)node->id << 32 | opcode;
  Value *v = map_get(declared, key);
  if (v) return v;
  ValueVec parts = {0};
  if (opcode == SpvOpAliasScopeDeclINTEL) {
    VEC_PUSH(m->scratch, &parts, declaration(m, declared, md_item(node, 1), SpvOpAliasDomainDeclINTEL));
  } else if (opcode == SpvOpAliasScopeListDeclINTEL) {
    for (uint32_t i = 0; i < md_count(node); i++)
      VEC_PUSH(m->scratch, &parts, declaration(m, declared, md_item(node, i), SpvOpAliasScopeDeclINTEL));
    if (!parts.count) return NULL;
  }
  for (uint32_t i = 0; i < parts.count; i++)
    if (!parts.items[i]) return NULL;
  v = const_spirv_distinct(m, opcode, m->void_type, parts.items, parts.count);
  map_put(m->scratch, declared, key, v);
  return v;
}

static void lower_access(Module *m, Map *declared, Value *inst) {
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    Value *list = declaration(m, declared, md_attached(inst, rows[i].kind), SpvOpAliasScopeListDeclINTEL);
    if (list) set_decoration(m, inst, rows[i].decoration, &list, 1);
  }
}

void lower_alias_scopes(Module *m) {
  Map declared = {0};
  // A call's take OpDecorateId. Before SPIR-V 1.2 only an extension for HLSL has that, which a hint is not worth.
  const uint64_t ops = OP_BIT(OP_LOAD) | OP_BIT(OP_STORE) | (may_use(m->target, SPIRV_1(2)) ? OP_BIT(OP_CALL) : 0);
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_METADATA)) continue;
    FOR_BODY (inst, fn)
      if (ops & OP_BIT(inst->op)) lower_access(m, &declared, inst);
  }
}

// A domain or a scope is a distinct node that starts with itself. NULL if `v` is no such declaration.
static Md *node_of(Module *m, Map *nodes, Value *v, SpvOp opcode) {
  if (!is_constant(v) || !is_spirv(v, opcode)) return NULL;
  Md *node = map_get(nodes, v->id);
  if (node) return node;
  if (opcode == SpvOpAliasScopeListDeclINTEL) {
    node = md_new(m, MD_TUPLE, v->count);
    for (uint32_t i = 0; i < v->count; i++)
      node->fields[i].node = node_of(m, nodes, operand(v, i), SpvOpAliasScopeDeclINTEL);
  } else {
    bool is_scope = opcode == SpvOpAliasScopeDeclINTEL;
    node = md_new(m, MD_TUPLE, is_scope ? 2 : 1);
    node->distinct = true;
    node->fields[0].node = node;
    if (is_scope) node->fields[1].node = node_of(m, nodes, operand(v, 0), SpvOpAliasDomainDeclINTEL);
  }
  for (uint32_t i = 0; i < node->count; i++)
    if (!node->fields[i].node) return NULL;
  map_put(m->scratch, nodes, v->id, node);
  return node;
}

void raise_alias_scopes(Module *m, Map *nodes, Value *inst) {
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const Decoration *d = take_decoration(m, inst, rows[i].decoration);
    if (!d) continue;
    Md *list = d->count ? node_of(m, nodes, value_current(d->operands[0]), SpvOpAliasScopeListDeclINTEL) : NULL;
    if (!list) fail_on(m, inst, "%s needs a list of alias scopes", spirv_enumerant_name(SpvKindDecoration, d->kind));
    md_attach(m, inst, str_of(rows[i].kind), list);
  }
}
