// What the parts of the linker share.
//
// Each input makes its own symbols in the module, outside the table of names. The linker chooses one copy for each
// name, and follows the operands from the roots, reading each body as it comes to it. At the end, the copies that lost
// become forwarding notes, and those that were not reached are removed. All of its state is in the scratch arena.
#ifndef LLSPV_LINK_LINKER_H
#define LLSPV_LINK_LINKER_H

#include "link/link.h"

#define MODULE_FLAGS "llvm.module.flags"

typedef struct Linker Linker;
typedef struct Copy Copy;
typedef VEC(Copy *) CopyVec;

// One input or library.
typedef struct Unit {
  LinkInput input;
  Linker *linker;
  const SymbolList *list;
  BitcodeReader *reader; // NULL for text, and until a library is opened
  Map copies;            // by symbol
  Str triple, data_layout, source_name;
  NamedMetadataVec named_metadata;
  bool is_used;     // false for a library that has given nothing
  TypeVec laid_out; // the types whose layout its code relies on
  Map is_laid_out;  // by type id
} Unit;

// An element of an appending array.
typedef struct ListItem {
  Value *value;
  bool is_kept;
} ListItem;

typedef VEC(ListItem *) ListItemVec;

// One unit's declaration or definition of a symbol.
struct Copy {
  Unit *unit;
  const ListedSymbol *listed;
  Value *value;
  uint32_t symbol, serial;
  Linkage linkage;
  bool is_defined; // and not in a comdat that lost
  bool is_read;    // it has its body or its initialiser
  bool is_kept;
  bool is_named_entry;    // by the option
  bool is_demoted;        // it was an entry point
  Copy *chosen;           // what stands for it, once something has reached it
  Copy *twin;             // the private copy of a definition that lost, for its unit's aliases
  Copy *rival;            // an earlier declaration of its name, which it could not join
  ListItemVec dependents; // that stay if it does
};

// What is known of a name that is not local.
typedef struct Name {
  Copy *definition;
  CopyVec declarations; // that stay, if there is no definition
  ListItemVec items;    // of an appending array, from all its parts
  bool is_searched;     // in the libraries
} Name;

// The comdats of one name.
typedef struct Group {
  Comdat comdat;
  const Comdat *lasting; // the same, in the module's arena
  Copy *first;           // a member from the unit that won
  Unit *last_seen;
  CopyVec members; // from that unit
} Group;

struct Linker {
  Module *m;
  Arena *arena;
  LinkHelp help;
  Unit *units;
  uint32_t unit_count, input_count; // the libraries follow the inputs
  Unit *lead;                       // whose target the module has
  bool selects_entries;
  TypeMerger merger;
  CopyVec copies;
  CopyVec kept;
  uint32_t followed_count; // the rest of `kept` is the worklist
  Map copy_of_value;
  StrMap names, groups;
  Map walked_constants;
  ValueVec constants; // reached, with operands yet to be followed
};

static inline Name *name_of(Linker *l, const Copy *copy) {
  return STRMAP_ENSURE(l->arena, &l->names, copy->listed->name, Name);
}
static inline bool is_local_copy(const Copy *copy) {
  return linkage_is_local(copy->linkage) || !copy->listed->name.size;
}
// NULL for a symbol that a reader declared for its own use.
static inline Copy *copy_of_value(const Linker *l, const Value *symbol) {
  return map_get(&l->copy_of_value, symbol->id);
}

static inline Type *type_of_symbol(const Value *v) {
  return v->op == OP_FUNCTION ? as_function(v)->type : as_global(v)->value_type;
}

static inline bool is_entry_point(const Value *v) {
  return v->op == OP_FUNCTION && (as_function(v)->convention == CONVENTION_SPIR_KERNEL ||
                                  attr_string(&as_function(v)->attrs->function, "hlsl.shader"));
}

// units.c
// Text is read whole, and bitcode of an input gets all its symbols. Any other library waits until it is asked for one.
void start_unit(Linker *l, Unit *unit);
Copy *copy_in(Unit *unit, uint32_t symbol);
Copy *definition_in(Unit *unit, Str name); // or NULL
Copy *copy_new(Unit *unit, uint32_t symbol, Value *value);
void read_definition(Copy *copy);
void close_unit(Unit *unit);
// As a message names it: "a.ll:3:13", or "b.bc".
const char *place_of(const Copy *copy);
const char *name_of_unit(const Unit *unit);

// resolve.c
// Chooses among the inputs' comdats and definitions.
void resolve_inputs(Linker *l);
void offer_definition(Linker *l, Copy *copy);
Copy *find_definition(Linker *l, Str text); // in the libraries too. NULL if there is none
// The copy that stands for this one.
Copy *choose_copy(Linker *l, Copy *copy);
// Fails unless `chosen` can serve the users of `copy`, and then gives it what `copy` says of the symbol.
void join_copies(Linker *l, const Copy *copy, Copy *chosen);
_Noreturn void fail_other_type(Linker *l, const Copy *copy, const Copy *chosen);
// Whether the device provides a variable that is only declared. It is then known by its decorations, not by its name.
bool is_interface_variable(const Value *v);
// The group that the copy belongs to and that its unit won, or NULL.
Group *group_of(Linker *l, const Copy *copy);

// reach.c
Copy *reach_copy(Linker *l, Copy *copy); // gives the chosen one
void keep_item(Linker *l, ListItem *item);
// Follows all that has been reached, until nothing is new.
void follow_reached(Linker *l);

// lists.c
void add_appending_arrays(Linker *l, Unit *unit);
void finish_appending_array(Linker *l, Copy *array);

// targets.c
void choose_lead(Linker *l);
void check_triple(Linker *l, const Unit *unit);
void note_layout_use(Unit *unit, Type *type);
void check_layout(Linker *l, const Unit *unit);

// metadata.c
void merge_named_metadata(Linker *l);
// Equal nodes have equal keys.
Str node_key(Linker *l, const Md *node);

// flags.c
void merge_module_flags(Linker *l);

#endif
