// A shader cannot print, so printf appends a record to a buffer, for the host to print after the dispatch. The buffer's
// first word counts the words after it. A record is the number of its format, and then its arguments:
//
//   printf("%v2d %s\n", v, "yes")   ->   at = reserve(4)
//                                        put(at, the number of "%d,%d %s\n"), put(at + 1, v.x), put(at + 2, v.y)
//                                        put(at + 3, the number of "yes")
//
// A format is rewritten into one of C's, so that a host need not know OpenCL's vectors.
#include "ir/call_graph.h"
#include "ir/typing.h"
#include "legalize/plain.h"
#include "vulkan/kernels/kernels.h"

typedef struct Printer {
  Module *m;
  Builder b;
  Value *call;
  StrMap numbers; // from a text and its arguments' sizes, to an i32
} Printer;

// Strings.

// One of the literals that a pointer may point to.
typedef struct Literal {
  Global *variable;
  uint64_t offset;
  Str text;
} Literal;

typedef struct Literals {
  VEC(Literal) all;
  Map seen; // by the id of a value, with the lowest bit set for a constant's
  ValueVec pending;
} Literals;

// NULL if an index varies.
static Value *without_offset(Module *m, Value *pointer, uint64_t *offset) {
  for (pointer = strip_pointer_casts(pointer); pointer->op == OP_GEP;
       pointer = strip_pointer_casts(operand(pointer, 0))) {
    uint64_t step;
    if (!gep_constant_offset(m, pointer, &step)) return NULL;
    *offset += step;
  }
  return pointer;
}

static bool is_known_constant(const Value *v) {
  return v && v->op == OP_GLOBAL && as_global(v)->is_constant && !as_global(v)->externally_initialized && v->count;
}

static bool add_literal(Module *m, Literals *literals, Value *pointer) {
  Literal literal = {0};
  Value *start = without_offset(m, pointer, &literal.offset);
  if (!is_known_constant(start) || !const_as_text(m, operand(start, 0), &literal.text) ||
      literal.offset > literal.text.size)
    return false;
  literal.variable = as_global(start);
  literal.text = str_drop(literal.text, (size_t)literal.offset);
  VEC_PUSH(m->scratch, &literals->all, literal);
  return true;
}

static void follow(Module *m, Literals *literals, Value *v) {
  uint64_t key = (uint64_t)v->id << 1 | is_constant(v);
  if (!(v->type->traits & TRAIT_POINTER) || !map_add_key(m->scratch, &literals->seen, key)) return;
  VEC_PUSH(m->scratch, &literals->pending, v);
}

// The constant table that a load reads. Unoptimised code copies one to a private array, which nothing else may write.
static Value *table_behind(const Value *load) {
  const Value *root = pointer_root(operand(load, 0)), *source = NULL;
  if (root->op != OP_ALLOCA) return is_known_constant(root) ? operand(root, 0) : NULL;
  FOR_BODY (inst, load->block->function)
    for (uint32_t i = 0; i < inst->count; i++) {
      if (operand(inst, i)->type->kind != TYPE_POINTER || pointer_root(operand(inst, i)) != root) continue;
      Intrinsic intrinsic = intrinsic_of(inst);
      if (intrinsic == INTRINSIC_MEMCPY && i == 0 && !source)
        source = pointer_root(operand(inst, 1));
      else if (!only_reads_through(inst, i))
        return NULL;
    }
  return is_known_constant(source) ? operand(source, 0) : NULL;
}

// Looks through choices, and through loads from tables.
static Literals find_literals(Printer *p, Value *pointer) {
  Module *m = p->m;
  Literals literals = {0};
  bool is_known = pointer->type->kind == TYPE_POINTER;
  for (follow(m, &literals, pointer); is_known && literals.pending.count;) {
    Value *v = strip_pointer_casts(VEC_POP(&literals.pending));
    if (v->op == OP_PHI || v->op == OP_SELECT || v->op == OP_CONST_AGGREGATE) {
      for (uint32_t i = 0; i < v->count; i++) follow(m, &literals, operand(v, i));
    } else if (v->op == OP_LOAD) {
      Value *table = table_behind(v);
      if (table) follow(m, &literals, table);
      is_known = table != NULL;
    } else if (v->op != OP_CONST_NULL && !is_undefined(v)) {
      is_known = add_literal(m, &literals, v);
    }
  }
  if (!is_known || !literals.all.count)
    fail_on(m, p->call, "on Vulkan printf's format and its strings must be literals, or choices among literals");
  return literals;
}

static Value *points_to(Builder *b, Value *pointer, const Literal *literal) {
  Value *start = build_offset(b, &literal->variable->value, literal->offset);
  return build_compare(b, ICMP_EQ, pointer, build_cast(b, OP_ADDRSPACECAST, start, pointer->type));
}

// Records.

typedef struct Record {
  Buffer format;
  Buffer sizes;   // a byte for each argument
  ValueVec words; // the first is kept for the format's number
} Record;

static Value *number_of(Printer *p, Str text, Str sizes) {
  Module *m = p->m;
  Buffer key = {.arena = m->arena};
  buffer_str(&key, text);
  buffer_char(&key, '\0');
  buffer_str(&key, sizes);
  Str both = buffer_finish(&key);
  void **known = strmap_slot(m->arena, &p->numbers, both);
  if (*known) return *known;
  Value *number = *known = const_i32(m, m->host_interface->formats.count);
  VEC_PUSH(m->arena, &m->host_interface->formats,
           (PrintFormat){str_take(both, text.size), str_drop(both, text.size + 1)});
  return number;
}

static void add_bits(Printer *p, Record *record, Value *x) {
  Module *m = p->m;
  Builder *b = &p->b;
  bool is_wide = x->type->bits == 64;
  buffer_char(&record->sizes, is_wide ? 8 : 4);
  if (is_wide && (x->op == OP_CONST_INT || x->op == OP_CONST_FLOAT)) // so as to need no 64-bit type
    x = const_aggregate(m, type_vector(m, m->i32, 2),
                        VALUES(const_i32(m, (uint32_t)x->bits), const_i32(m, (uint32_t)(x->bits >> 32))));
  Value *words = is_wide ? bitcast(b, x, type_vector(m, m->i32, 2)) : resize(b, float_bits(b, x), m->i32);
  for (uint32_t i = 0; i < type_lanes(words->type); i++) {
    Value *word = build_lane_range(b, words, i, 1);
    VEC_PUSH(m->scratch, &record->words, word);
  }
}

// C widens a float to pass it, which the host may as well do. A half goes as a float.
static void add_number(Printer *p, Record *record, Value *x) {
  Module *m = p->m;
  if (x->type->kind == TYPE_POINTER) x = build_cast(&p->b, OP_PTRTOINT, x, m->i64);
  if ((x->type->kind != TYPE_INT && x->type->kind != TYPE_FLOAT) || (x->type->bits > 32 && x->type->bits != 64))
    fail_on(m, p->call, "printf cannot print a value of the type %s", type_text(m, x->type));
  if (x->op == OP_FPEXT) x = operand(x, 0);
  if (x->type->kind == TYPE_FLOAT && x->type->bits < 32) x = build_cast(&p->b, OP_FPEXT, x, m->f32);
  add_bits(p, record, x);
}

static void add_string(Printer *p, Record *record, Value *pointer) {
  Literals literals = find_literals(p, pointer);
  Value *number = NULL;
  for (uint32_t i = 0; i < literals.all.count; i++) {
    Value *own = number_of(p, literals.all.items[i].text, STR(""));
    number = i ? build_select(&p->b, points_to(&p->b, pointer, &literals.all.items[i]), own, number) : own;
  }
  add_bits(p, record, number);
}

static Str take_while(Str *s, const char *letters) {
  size_t size = 0;
  while (size < s->size && char_is_one_of(s->data[size], letters)) size++;
  Str taken = str_take(*s, size);
  *s = str_drop(*s, size);
  return taken;
}

// `rest` starts after the %. A vector's lanes are printed with commas between them.
static void add_conversion(Printer *p, Record *record, Str *rest, Value *x) {
  Str layout = take_while(rest, "-+ #.0123456789");
  uint64_t lanes = 1;
  if (str_eat(rest, "v")) str_eat_number(rest, &lanes);
  Str length = take_while(rest, "hlzjt");
  char letter = rest->size ? rest->data[0] : '\0';
  *rest = str_drop(*rest, 1);
  if (!char_is_one_of(letter, "diouxXfFeEgGaAcsp")) fail_on(p->m, p->call, "printf's format has an unknown conversion");
  if (!x || lanes != type_lanes(x->type))
    fail_on(p->m, p->call, "printf's format has a conversion for which no argument fits");
  if (str_is(length, "hl") || char_is_one_of(letter, "fFeEgGaAcsp"))
    length = STR("");
  else if (length.size && length.data[0] != 'h') // C's long may have 32 bits
    length = scalar_bits(x->type) == 64 ? STR("ll") : STR("");
  for (uint32_t i = 0; i < lanes; i++) {
    buffer_format(&record->format, "%s%%%.*s%.*s%c", i ? "," : "", STR_ARG(layout), STR_ARG(length), letter);
    (letter == 's' ? add_string : add_number)(p, record, build_lane_range(&p->b, x, i, 1));
  }
}

static Value *argument_of(const Printer *p, uint32_t index) {
  Operation o = {.operands = operands(p->call)};
  return index < p->call->count ? pointer_operand(&o, index) : NULL;
}

// Arguments that no conversion takes are left out.
static Record make_record(Printer *p, Str format) {
  Module *m = p->m;
  Record record = {{.arena = m->scratch}, {.arena = m->scratch}};
  VEC_PUSH(m->scratch, &record.words, NULL);
  // clvk drops all the records after one whose format has no %.
  if (!str_contains(format, "%")) {
    buffer_text(&record.format, "%s");
    add_bits(p, &record, number_of(p, format, STR("")));
    format = STR("");
  }
  for (uint32_t taken = 0; format.size;) {
    if (str_is(format, "%")) format = STR("%%"); // C leaves this undefined, and programs mean the sign itself
    if (str_eat(&format, "%%")) {
      buffer_text(&record.format, "%%");
    } else if (str_eat(&format, "%")) {
      add_conversion(p, &record, &format, argument_of(p, ++taken));
    } else {
      buffer_char(&record.format, format.data[0]);
      format = str_drop(format, 1);
    }
  }
  Str text = buffer_finish(&record.format);
  record.words.items[0] = number_of(p, text, buffer_finish(&record.sizes));
  return record;
}

// Calls.

static Function *declare(Module *m, Str name, Type *result, uint32_t count) {
  return function_new(m, name, type_function(m, result, (Type *[]){m->i32, m->i32}, count, false));
}

// Gives whether the last word found room.
static Value *append_record(Printer *p, Str format) {
  Module *m = p->m;
  HostInterface *host = m->host_interface;
  if (!host->reserve_words) {
    host->reserve_words = declare(m, STR("printf.reserve"), m->i32, 1);
    host->put_word = declare(m, STR("printf.put"), m->i1, 2);
  }
  Record record = make_record(p, format);
  Value *at = build_call(&p->b, host->reserve_words, VALUES(const_i32(m, record.words.count))), *fits = NULL;
  for (uint32_t i = 0; i < record.words.count; i++)
    fits = build_call(&p->b, host->put_word, VALUES(add_int(&p->b, at, i), record.words.items[i]));
  return fits;
}

static Value *lower_call(void *state, Value *inst) {
  Printer *p = state;
  if (operation_code(inst) != IN_OPENCL(Printf) || !inst->count || inst->type != p->m->i32) return NULL;
  Builder *b = &p->b;
  *b = builder_before(p->m, inst);
  b->token = NULL;
  p->call = inst;
  Value *format = argument_of(p, 0), *fits = const_bool(p->m, false);
  Literals formats = find_literals(p, format);
  if (formats.all.count == 1) fits = append_record(p, formats.all.items[0].text);
  for (uint32_t i = 0; formats.all.count > 1 && i < formats.all.count; i++) {
    Branch chosen = branch_begin(b, points_to(b, format, &formats.all.items[i]));
    Value *own = append_record(p, formats.all.items[i].text);
    fits = branch_end(b, &chosen, own, fits);
  }
  return build_select(b, fits, const_i32(p->m, 0), const_signed(p->m, p->m->i32, -1));
}

void lower_printf_calls(Module *m) {
  HostInterface *host = m->host_interface;
  if (!host) return;
  Printer printer = {m};
  FOR_DEFINITIONS (fn, m)
    if (fn->ops & OP_BIT(OP_EXT_INST)) rewrite_function(m, fn, OP_BIT(OP_EXT_INST), lower_call, &printer);
  if (!host->reserve_words) return;
  CallGraph graph = call_graph_build(m);
  uint32_t *prints = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  const ValueVec *calls = &graph.calls[host->reserve_words->value.id];
  for (uint32_t i = 0; i < calls->count; i++) prints[calls->items[i]->block->function->value.id] = true;
  spread_to_callers(&graph, prints);
  // clvk binds the buffer for every kernel of the module.
  for (uint32_t i = 0; i < host->kernels.count; i++)
    host->kernels.items[i]->prints =
        m->options->has_clspv_reflection || prints[host->kernels.items[i]->function->value.id];
}

// The buffer.

typedef struct Appender {
  Builder b;
  Value *buffer, *room; // in words, with the count
} Appender;

static Appender begin_definition(Module *m, Function *fn) {
  fn->linkage = LINKAGE_INTERNAL;
  Builder b = builder_at_end(m, block_append_new(m, fn));
  Appender a = {builder_before(m, build_ret(&b, const_zero(m, fn->type->element)))};
  Type *type =
      type_handle(m, HANDLE_BUFFER, type_array(m, m->i32, 0), (uint32_t[]){SpvStorageClassStorageBuffer, true}, 2);
  a.buffer = build_descriptor(&a.b, type, m->host_interface->printf_set, 0, STR("printf"));
  a.room = call_resource_intrinsic(&a.b, "getdimensions.x", m->i32, VALUES(a.buffer));
  return a;
}

static Value *word_at(Appender *a, Value *index) {
  return call_resource_intrinsic(&a->b, "getpointer", type_pointer(a->b.m, SPACE_STORAGE_BUFFER),
                                 VALUES(a->buffer, index));
}

// The count stops rising once it is past the end, so that it cannot wrap round.
static void define_reserve(Module *m, Function *fn) {
  Appender a = begin_definition(m, fn);
  Builder *b = &a.b;
  Atomic atomic = {.ordering = ORDER_MONOTONIC, .scope = SCOPE_DEVICE, .operation = RMW_ADD};
  Value *count = word_at(&a, const_i32(m, 0)), *used = build_atomic_access(b, OP_LOAD, m->i32, atomic, VALUES(count));
  Branch has_room = branch_begin(b, build_compare(b, ICMP_ULT, used, a.room));
  Value *start = build_atomic_access(b, OP_ATOMIC_RMW, m->i32, atomic, VALUES(count, fn->arguments[0]));
  start = add_int(b, branch_end(b, &has_room, start, used), 1);
  set_operand(b->before, 0, start);
}

// A record that overhangs the end keeps the words that fit, so the host never reads one that was not written.
static void define_put(Module *m, Function *fn) {
  Appender a = begin_definition(m, fn);
  Value *fits = build_compare(&a.b, ICMP_ULT, fn->arguments[0], a.room);
  Branch branch = branch_begin(&a.b, fits);
  build_store(&a.b, word_at(&a, fn->arguments[0]), fn->arguments[1], 0);
  branch_end(&a.b, &branch, NULL, NULL);
  set_operand(a.b.before, 0, fits);
}

void define_printf_buffer(Module *m) {
  define_reserve(m, m->host_interface->reserve_words);
  define_put(m, m->host_interface->put_word);
}
