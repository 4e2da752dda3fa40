// Brings functions from trusted bitcode into a module that is being lowered.
//
//   declare float @f(float)  ->  define internal float @f(float %x) { ... call float @helper(float %x) ... }
//                                define internal float @helper(float %x) { ... }
#include "ir/verify.h"
#include "link/link.h"
#include "llvm/lazy.h"

// What the module remembers of one file between calls.
typedef struct LinkedFile {
  struct LinkedFile *next;
  const char *bytes;
  const BitcodeIndex *index;
  Value **brought; // by symbol
} LinkedFile;

typedef struct Importer {
  Module *m;
  LinkedFile *file;
  BitcodeReader *reader;
  WordVec undefined; // symbols that still need their bodies
  ValueVec arrivals;
} Importer;

static LinkedFile *find_file(Module *m, Str bitcode) {
  for (LinkedFile *file = m->linked_files; file; file = file->next)
    if (file->bytes == bitcode.data) return file;
  LinkedFile *file = ARENA_NEW(m->arena, LinkedFile);
  const BitcodeIndex *index = index_bitcode(m->arena, bitcode);
  *file = (LinkedFile){m->linked_files, bitcode.data, index, ARENA_ARRAY(m->arena, Value *, index->list.symbols.count)};
  return m->linked_files = file;
}

static bool can_stand_for(const Value *old, const Value *fresh) {
  if (!old || old->op != fresh->op || old->type != fresh->type) return false;
  return old->op == OP_FUNCTION ? as_function(old)->type == as_function(fresh)->type
                                : as_global(old)->value_type == as_global(fresh)->value_type;
}

static void await_definition(Importer *im, uint32_t symbol, Value *v) {
  as_symbol(v)->linkage = LINKAGE_INTERNAL;
  as_symbol(v)->visibility = VISIBILITY_DEFAULT;
  as_symbol(v)->comdat = NULL;
  im->file->brought[symbol] = v;
  VEC_PUSH(im->m->scratch, &im->undefined, symbol);
}

static Value *bind(void *state, BitcodeReader *reader, uint32_t symbol) {
  Importer *im = state;
  const ListedSymbol *listed = &im->file->index->list.symbols.items[symbol];
  Value *fresh = bitcode_make_symbol(reader, symbol), *old = im->file->brought[symbol];
  if (!can_stand_for(old, fresh))
    old = linkage_is_local((Linkage)listed->linkage) ? NULL : module_find_symbol(im->m, listed->name);
  if (can_stand_for(old, fresh)) {
    value_remove(fresh);
    return old;
  }
  symbol_set_name(im->m, fresh, listed->name);
  VEC_PUSH(im->m->scratch, &im->arrivals, fresh);
  if (listed->is_defined) await_definition(im, symbol, fresh);
  return fresh;
}

static void claim_declaration(Importer *im, Function *fn, uint32_t symbol) {
  Value *own = bitcode_make_symbol(im->reader, symbol);
  if (!can_stand_for(&fn->value, own))
    fail_on(im->m, &fn->value, "it is declared as %s, but the built-in function of that name is %s",
            type_text(im->m, fn->type), type_text(im->m, as_function(own)->type));
  fn->attrs = as_function(own)->attrs;
  value_remove(own);
  VEC_PUSH(im->m->scratch, &im->arrivals, &fn->value);
  await_definition(im, symbol, &fn->value);
}

// The symbol that defines a declared function, or NO_SYMBOL.
static uint32_t defining_symbol(const LinkedFile *file, const Function *fn) {
  if (!function_is_declaration(fn) || fn->intrinsic) return NO_SYMBOL;
  const SymbolList *list = &file->index->list;
  uint32_t symbol = symbol_list_find(list, function_name(fn));
  bool is_defined =
      symbol != NO_SYMBOL && list->symbols.items[symbol].is_defined && list->symbols.items[symbol].op == OP_FUNCTION;
  return is_defined ? symbol : NO_SYMBOL;
}

void link_definitions(Module *m, Str bitcode) {
  Importer im = {m, find_file(m, bitcode)};
  ArenaMark mark = arena_mark(m->scratch);
  TypeMerger merger = {m, m->scratch};
  FOR_FUNCTIONS (fn, m) {
    uint32_t symbol = defining_symbol(im.file, fn);
    if (symbol == NO_SYMBOL) continue;
    if (!im.reader) im.reader = bitcode_open(m, im.file->index, &merger, bind, &im);
    claim_declaration(&im, fn, symbol);
  }
  for (uint32_t i = 0; i < im.undefined.count; i++)
    bitcode_define(im.reader, im.undefined.items[i], im.file->brought[im.undefined.items[i]]);
  if (im.reader) verify_arrivals(m, im.arrivals.items, im.arrivals.count);
  arena_release(m->scratch, mark);
}
