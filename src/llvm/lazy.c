// The table of a symbol list's names. The rest of lazy.h is in bitcode/index.c and bitcode/on_demand.c.
#include "llvm/lazy.h"

void symbol_list_close(Arena *arena, SymbolList *list) {
  list->by_name = table_with_room(arena, list->symbols.count);
  for (uint32_t i = 0; i < list->symbols.count; i++) {
    ListedSymbol *symbol = &list->symbols.items[i];
    if (!symbol->name.size || linkage_is_local((Linkage)symbol->linkage)) continue;
    table_add(arena, &list->by_name, str_hash(symbol->name), symbol);
    if (symbol->linkage == LINKAGE_APPENDING && symbol->is_defined) VEC_PUSH(arena, &list->appending, i);
  }
}

uint32_t symbol_list_find(const SymbolList *list, Str name) {
  Probe probe = table_probe(&list->by_name, str_hash(name));
  for (const ListedSymbol *symbol; (symbol = table_next(&list->by_name, &probe));)
    if (str_equal(symbol->name, name)) return (uint32_t)(symbol - list->symbols.items);
  return NO_SYMBOL;
}
