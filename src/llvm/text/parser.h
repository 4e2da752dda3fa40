// What the parts of the text reader share. It is a recursive descent in one pass: whatever is used before its
// definition gets a stand-in, which the definition fills in or replaces.
#ifndef LLSPV_LLVM_TEXT_PARSER_H
#define LLSPV_LLVM_TEXT_PARSER_H

#include "ir/typing.h"
#include "llvm/merge_types.h"
#include "llvm/text/lexer.h"

// What a name or a number stands for.
typedef struct NameBinding {
  void *item;
  uint32_t scope; // the function that it belongs to, so that one table serves all of them
  bool is_defined;
} NameBinding;

// One kind of names: types, symbols, locals or metadata.
typedef struct Names {
  VEC(NameBinding) numbered;
  Map sparse;
  StrMap named;
  VEC(Token) early_uses; // the first use of each name that was not yet defined
  uint32_t scope;
  uint64_t next_number; // for what is defined without a name
} Names;

// A function, a call or a global whose attributes include a group, which comes later in the file.
typedef struct GroupUse {
  Value *user;
  AttrList *list; // NULL for a global, and for a call that has no attributes of its own
  uint64_t group;
} GroupUse;

// A global whose initialiser names a later symbol. It is read again at the end, so that its constants are interned.
typedef struct EarlyInitializer {
  Global *global;
  Type *type;
  const char *start;
} EarlyInitializer;

typedef struct EarlyIntrinsicCall {
  Value *call;
  Token name;
} EarlyIntrinsicCall;

// A type's definition that was read ahead of its turn.
typedef struct ReadType {
  Token name;
  const char *next; // the start of the token after it
} ReadType;

// A cache from a text to the type or constant that it spells. Vectors, handles and floats are slow to parse and much
// repeated.
typedef struct Repeat {
  Str text;
  const Type *context; // a constant's type, or NULL for a type
  void *meaning;
} Repeat;

enum { REPEAT_COUNT = 512 };

typedef struct Parser {
  Lexer lexer;
  Module *m;
  uint32_t depth;

  Names types, symbols, locals, metadata, spirv_constants;
  Map groups; // to an AttrList
  StrMap unknown_attributes;
  StrMap comdats;
  TypeMerger *merger; // NULL unless inputs are being linked
  VEC(ReadType) read_types;
  uint32_t skipped_types;
  StrMap block_numbers; // by label, for the addresses of blocks
  uint32_t block_address_count;
  Map erased_types;
  bool has_typed_pointers;
  uint32_t program_space; // of functions
  Md *skipped_node;
  Repeat repeats[REPEAT_COUNT];

  // Stacks, on which nested lists are gathered.
  ValueVec values;
  TypeVec type_list;
  VEC(Md *) nodes;
  VEC(AttrSet) attribute_sets;
  VEC(StringAttr) string_attributes;
  VEC(uint64_t) group_numbers;

  // Left for the end of the module.
  VEC(GroupUse) group_uses;
  VEC(EarlyInitializer) early_initializers;
  VEC(EarlyIntrinsicCall) early_intrinsic_calls;
  ValueVec unaligned;
  Str data_layout;
  uint64_t early_symbol_uses;

  Function *fn;
} Parser;

static inline const Token *current(const Parser *p) { return &p->lexer.token; }
static inline void advance(Parser *p) { lexer_advance(&p->lexer); }
static inline bool at(const Parser *p, int kind) { return current(p)->kind == kind; }
static inline bool at_word(const Parser *p, Keyword keyword) { return current(p)->keyword == keyword; }
static inline Position position_of(const Parser *p, const Token *t) { return lexer_position_of(&p->lexer, t->start); }
static inline Position here(const Parser *p) { return position_of(p, current(p)); }
_Noreturn static inline void expected(const Parser *p, const char *what) { lexer_fail_expected(&p->lexer, what); }

static inline bool accept(Parser *p, int kind) {
  if (!at(p, kind)) return false;
  advance(p);
  return true;
}

static inline bool accept_word(Parser *p, Keyword keyword) {
  if (!at_word(p, keyword)) return false;
  advance(p);
  return true;
}

static inline void expect(Parser *p, char mark) {
  if (!accept(p, mark)) expected(p, (char[]){'\'', mark, '\'', '\0'});
}

// Drives a list that ends in `closing`: for (uint32_t i = 0; list_continues(p, ')', i); i++) ...
static inline bool list_continues(Parser *p, char closing, uint64_t index) {
  if (accept(p, closing)) return false;
  if (index > 0 && !accept(p, ',')) expected(p, (char[]){'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', closing, '\'', 0});
  return true;
}

// Lowered IR mixes the forms of a type, such as `float*` and `ptr`.
static inline bool parser_types_agree(const Parser *p, Type *a, Type *b) {
  return a == b || (p->m->is_lowered_text && types_match(p->m, a, b));
}

// names.c
void parser_expect_word(Parser *p, Keyword keyword);
Str parse_string(Parser *p);
uint64_t parse_unsigned(Parser *p, uint64_t limit);
// Brackets a recursive step, and fails past the limit on nesting.
void parser_enter(Parser *p, const char *what);
static inline void parser_leave(Parser *p) { p->depth--; }
// The nearest keyword from `first` to `last` as "; did you mean ...?", or "".
const char *parser_suggestion(Parser *p, Str word, Keyword first, Keyword last);
// The meaning of a text, or NULL if that is not known.
void *parser_known_meaning(Parser *p, Str text, const Type *context);
void parser_note_meaning(Parser *p, Repeat repeat);
// If the text from this token to the next `closing` is known, passes it and gives its meaning. Otherwise it gives NULL
// and fills in `fresh`, for parser_remember once that text is parsed.
void *parser_recall(Parser *p, char closing, const Type *context, Repeat *fresh);
void parser_remember(Parser *p, Repeat *fresh, void *meaning);
// The binding of a number that has one in this scope, and is not sparse; or NULL.
static inline NameBinding *names_peek(const Names *names, const Token *name) {
  if (!name->is_small || name->number >= names->numbered.count) return NULL;
  NameBinding *binding = &names->numbered.items[name->number];
  return binding->scope == names->scope ? binding : NULL;
}
// A quick way to define a number that an earlier scope had, and this one has not met. False if the name is another.
static inline bool names_define_fresh(Names *names, const Token *name, void *item) {
  if (!name->is_small || name->number >= names->numbered.count || names_peek(names, name)) return false;
  names->numbered.items[name->number] = (NameBinding){item, names->scope, true};
  names->next_number = name->number + 1;
  return true;
}
// The binding is valid until the next lookup. Its item is NULL at the first sight of the name.
NameBinding *names_use(Parser *p, Names *names, const Token *name);
// Fails if the name is defined already. An empty name takes the next number.
NameBinding *names_define(Parser *p, Names *names, const Token *name);
// Fails on a name that was used but never defined, and then forgets all of them.
void names_close(Parser *p, Names *names, const char *what);
static inline Str name_text(const Token *name) { return name->is_small ? STR("") : name->text; }
// As it is written, sigil and all, for a message.
const char *name_spelling(Parser *p, const Token *name);

// types.c
Type *parse_type(Parser *p);
// With the pointees of LLVM 14 to 16, which parser_erase removes.
Type *parse_type_as_written(Parser *p);
Type *parser_erase(Parser *p, Type *type);
uint32_t parse_address_space(Parser *p, uint32_t otherwise);
void parse_type_definition(Parser *p);

// merge_structs.c
void merge_structs_ahead(Parser *p, TypeMerger *merger);
bool skip_type_read_ahead(Parser *p); // false unless the current token starts such a definition

// attributes.c
// Leaves the numbers of the groups that it meets on p->group_numbers. False if nothing was kept.
bool parse_attributes(Parser *p, AttrSet *set);
uint8_t parse_convention(Parser *p);
uint64_t parse_alignment(Parser *p); // after "align"
// Parses the attributes of a result or a parameter into a new set on p->attribute_sets.
bool push_attributes(Parser *p);
// Parses the attributes after a function's or a call's parameters, and gives `user` those and all the pushed sets.
void parse_function_attributes(Parser *p, Value *user, bool any_kept);
void parser_use_groups(Parser *p, Value *user, AttrList *list);
void parse_attribute_group(Parser *p);
void parser_apply_groups(Parser *p);

// values.c and numbers.c
Value *parse_value(Parser *p, Type *type);
Value *parse_typed_value(Parser *p);
Value *parse_constant(Parser *p, Type *type);
Value *parse_callee(Parser *p, uint32_t address_space);
Block *parse_block_name(Parser *p);
// The number that stands for the address of the block whose name is the current token.
Value *parser_block_number(Parser *p);
void parser_define_value(Parser *p, Names *names, const Token *name, Value *value);
Value *parse_integer(Parser *p, Type *type);
Value *parse_float(Parser *p, Type *type);

// operations.c
// Parses what follows the name of an operation that can be a constant expression, or could once. It leaves the
// operands on p->values, and fills in the rest of `shape`, whose op and FLAG_CONSTANT are given.
void parse_operation(Parser *p, Value *shape);
uint16_t parse_flags(Parser *p);
// Passes a comma, and says whether an operand follows it rather than an attachment.
bool parser_more_operands(Parser *p);

// instructions.c
void parse_body(Parser *p);
void parser_set_default_alignments(Parser *p);

// lowered.c. In LLVM's own text these find nothing.
void parse_lowered_heading(Parser *p);
bool accept_lowered(Parser *p, const char *word);
Type *parse_signed_type(Parser *p); // as in "si32"; on anything else it fails with "expected a type"
Type *parse_lowered_type_suffix(Parser *p, Type *type);
void parse_struct_layout(Parser *p, Type *named);
Type *parse_pointee_hint(Parser *p);
const Decoration *parse_value_decorations(Parser *p);
Value *parse_spirv_constant(Parser *p, Type *type);
bool parse_spirv_operation(Parser *p, Value *shape);
void parse_lowered_suffix(Parser *p, Value *v); // "as TYPE" and the decorations
void parse_lowered_function_suffix(Parser *p, Function *fn);
bool parse_lowered_entity(Parser *p); // "$0 = ..." or "roots(...)"

// metadata.c
Md *parse_metadata(Parser *p);
void parse_attachment(Parser *p, Value *v);
Value *parse_debug_record(Parser *p); // NULL if it is not kept
void parse_metadata_definition(Parser *p);
void parse_named_metadata(Parser *p);

#endif
