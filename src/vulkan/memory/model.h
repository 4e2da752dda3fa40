// What the steps of lower_memory share.
//
// A reference, which is a pointer or a handle, is taken apart into a source and an offset from it. A source is
// either one root, or a merge of several references: a phi, a select, a load, or a parameter. A merge is computed at
// run time as plain integers. Its key says which root, and which element of an array of descriptors.
//
//   trace_references   gives each reference an address, and lists the sites that use one
//   solve_sources      finds the roots that each merge may refer to
//   plan_roots         chooses how each root is declared
//   encode_references  computes the merges, and replaces references that are stored, compared or cast
//   lower_sites        makes the access chains, loads and stores
//   finish_roots       numbers the bindings, decorates the variables, and converts the initialisers
//
// A buffer device address has no root. It is a number, which is an offset from null, and is computed in 64 bits.
#ifndef LLSPV_VULKAN_MEMORY_MODEL_H
#define LLSPV_VULKAN_MEMORY_MODEL_H

#include "builtin/rows.h"
#include "vulkan/memory/offset.h"
#include "vulkan/memory/shape.h"

typedef enum RootKind {
  ROOT_NULL,
  ROOT_VARIABLE, // an alloca or a global
  ROOT_GIVEN,    // a parameter, or the result of an instruction that this pass does not lower
  ROOT_BUFFER,   // the descriptor of a storage or uniform buffer
  ROOT_OPAQUE,   // any other descriptor
} RootKind;

// One declaration of a root. Only a buffer can have several, on the same binding.
typedef struct View {
  struct View *next;
  Type *word; // the element of the word array, or NULL for the root's own type
  const Shape *shape;
  Value *variable; // made on first use
} View;

typedef struct Binding {
  uint32_t set;
  uint32_t number; // until it is assigned, an implicit binding's place in the order of declaration
  uint32_t count;  // of descriptors; 0 if unbounded
  bool is_implicit;
  uint32_t kernel; // each has bindings of its own: its function's id plus one, or 0 in a shader
  Str name;
} Binding;

typedef struct Root {
  RootKind kind;
  uint32_t id;
  uint32_t key;   // of its first descriptor
  uint32_t space; // in the output
  Value *value;
  Type *type;   // of its content, if it is memory
  Type *handle; // if it has one
  Binding binding;
  const struct Root *counter; // of a buffer that has one
  View *views;

  uint32_t family;            // roots of one family may share a pool; 0 if this one may not
  uint32_t pooled_count;      // of a pool: how many variables it has taken in
  struct Root *pool;          // that has taken this root in
  uint64_t pool_offset;       // once that is laid out
  VEC(struct Root *) members; // of a pool, likewise

  bool is_read, is_written;
  bool is_aliased;       // another variable on its binding may write the same memory
  bool is_volatile;      // an access is, and its instruction cannot say so
  bool has_plain_access; // one that is not atomic
  bool holds_references;
  bool is_read_only;
  bool is_fixed;  // its type may not change
  bool is_open;   // a parameter whose type must be guessed
  bool is_sized;  // an attribute gives its extent
  bool is_flat;   // FORM_FLAT
  bool is_punned; // it is an array of words, and has no view of its own type
  bool has_atomics;
  bool has_wide_atomics, has_narrow_atomics;
  uint32_t address;    // in narrow_pointers.c: where its range starts, or a buffer's rank from 1; 0 if it has none yet
  uint32_t texel_size; // the largest that a pointer into the image states, or 0
  uint64_t extent;     // the bytes that an open parameter, a pool, or each texel of an image, is known to have
} Root;

enum { INDEX_VARIES = -1, NO_ANCHOR = -1, LIMIT_REFERENTS = 1024 };

// A root that a source may refer to. The offset in it is `residue` plus a multiple of `modulus`, which may be 0.
// The null root with a modulus stands for any number that is no address, such as the other member of a union.
typedef struct Referent {
  Root *root;
  int64_t residue, modulus;
  int64_t index;       // of the descriptor, or INDEX_VARIES
  const Value *origin; // of such a number, if the program may have meant it as a physical address
  bool wraps;          // as an offset may. The modulus is then a power of two
  bool needs_alias;    // it can come here only if the host binds one buffer as two arguments
} Referent;

typedef struct Address Address;
typedef struct Flow Flow;

typedef struct Source {
  VEC(Referent) referents; // by root id
  Value *value;            // the instruction that makes a merge or a counter's handle
  Type *type;              // that value's, which may be an aggregate that holds references
  const Address **inputs;  // by operand
  VEC(Flow *) readers;
  bool is_merge;
  VEC(const Address *) cast_from; // of an inttoptr: the pointers whose integers it is plainly computed from
  bool has_only_casts;            // and no other integer

  // At run time. The offset is bias + unit * units. Each value is NULL if it never varies.
  Value *key, *index, *units, *coordinate;
  int64_t bias, unit;
  Value *number; // the whole pointer: as an i64 if it may be a device address, or as an i32 if it is narrow
} Source;

struct Address {
  Source *source;
  Offset offset;
  int64_t anchor;    // the offset of the buffer's member that it is confined to, or NO_ANCHOR
  Value *coordinate; // of a texel, in place of the source's
  uint32_t texel_size;
  Value *distance; // with device addresses, the offset again as an i64, or NULL for 0
};

static inline bool may_be_null(const Source *source) {
  return source->referents.count && source->referents.items[0].root->kind == ROOT_NULL;
}
static inline bool may_be_number(const Address *address) {
  return may_be_null(address->source) && address->source->referents.items[0].modulus;
}

// An address, once its root is known.
typedef struct Place {
  Root *root;
  Value *index;
  Offset offset;
  int64_t anchor;
  Value *coordinate;
  uint32_t texel_size;
} Place;

typedef enum SiteKind {
  SITE_DROPPED,
  SITE_ACCESS, // a load, a store or an atomic
  SITE_LENGTH, // of a buffer
  SITE_ESCAPE, // any other instruction with a reference as an operand
  SITE_VALUE,  // a comparison, a test of the space, a cast to an integer, or the extraction of plain data
} SiteKind;

typedef struct Site {
  SiteKind kind;
  Value *inst;
  Type *type;             // that an access reads or writes
  const Address **inputs; // by operand; NULL for one that holds no reference
  const Address *copied;  // where the value of a store was loaded from
  bool is_blank;          // it stores a copy of padding that holds nothing
  bool is_addressed;      // it is an access that may go through a device address
  bool is_hidden;         // it is a ptrtoint that only the `cast_from` lists need know of
  Source *result;         // of a load that gives references
} Site;

// How many of the leading operands may be references that the site goes through.
static inline uint32_t site_pointer_count(const Site *site) {
  return site->kind == SITE_ESCAPE ? site->inst->count : site->kind == SITE_ACCESS || site->kind == SITE_LENGTH;
}

// A function whose parameters and result are merges.
typedef struct Receiver Receiver;

// A call of such a function, or a return from it.
typedef struct Handover {
  Value *inst;
  const Address **inputs; // by operand
  const Receiver *receiver;
  Source *result; // of a call that gives references
} Handover;

// An input of a merge that is in another function.
typedef struct Link {
  const Address *from;
  Source *into;
} Link;

typedef struct Memory {
  Module *m;
  Shapes shapes;
  VEC(Root *) roots;  // the null root is first
  VEC(Root *) pooled; // those that have joined a pool, until the solver has seen to them
  VEC(Source *) merges;
  VEC(Site) sites; // in program order
  VEC(Handover) handovers;
  VEC(Link) links;
  Map receivers; // by function id
  ValueVec obsolete;
  Map constant_addresses;
  Map far_bases;
  Map overloads;
  Map qualified_blocks;
  Table descriptors;
  ValueVec chain;          // the operands of the access chain being made
  uint32_t ordered_memory; // SpvMemorySemanticsMask: the kinds that some acquire or release covers
  bool has_sequential_fence;
  const ValueVec *reached_globals;
  uint32_t *owners;     // by constant id, as in call_graph.h and for globals too. NULL if they do not matter
  uint64_t fixed_bytes; // that the ranges of variables take so far
  Map addressed_buffers, buffer_ranges; // by kernel, and by function and kernel
} Memory;

static inline Root *null_root(const Memory *memory) { return memory->roots.items[0]; }

// trace.c
void trace_references(Memory *memory);
// For a constant that is or holds a reference.
const Address *constant_address(Memory *memory, Value *constant);

// calls.c
// Whether only this module calls it, with references. It may be NULL.
bool receives_references(const Function *fn);
// The function that a call enters or a return leaves, or NULL.
static inline Function *handover_function(const Value *inst) {
  return inst->op == OP_RET ? inst->block->function : called_function(inst);
}
const Address *parameter_address(Memory *memory, const Value *parameter);
// Gives the address of a call's result, or NULL.
const Address *trace_handover(Memory *memory, Value *inst, const Address **inputs);
// These two encode the merges between functions, before and after all others.
void receive_references(Memory *memory);
void hand_references_over(Memory *memory);

// provenance.c
void solve_sources(Memory *memory);
// Adds all that the address may refer to.
void source_include(Memory *memory, Source *source, const Address *address);

// owners.c
// By function id, those of each entry point.
const ValueVec *reached_globals(Memory *memory);
void find_owners(Memory *memory);
// Whether a pointer to it means the same in every launch of every kernel.
bool outlives_launch(const Root *root);
// Whether one kernel alone runs the instruction, and only another can name the root.
bool is_foreign(const Memory *memory, const Root *root, const Value *inst);
// Fails if the site would give a kernel another's resource.
void check_owner(const Memory *memory, const Site *site, const Root *root);

// integer_casts.c
// Fills in `cast_from`, `has_only_casts` and `is_hidden`.
void trace_integer_casts(Memory *memory);

// pools.c
void find_families(Memory *memory);
Root *root_or_pool(Root *root);
// Before the layout, a member may be at any word of its pool.
Referent referent_in_pool(Referent referent);
// Pools the source's new root with its others of that family, if they are many or any is pooled. Says whether it did.
bool pool_if_crowded(Memory *memory, const Source *source, Root *added);
// Gives the members their offsets, and the pools their variables.
void lay_out_pools(Memory *memory);
Referent referent_at_pool_offset(Referent referent);

// plan.c
// Whether a valid program can reach that root at the site.
bool site_reaches(const Site *site, const Root *root);
void plan_roots(Memory *memory);

// ordering.c
void note_ordering(Memory *memory, const Value *inst);
// Makes an atomic load or store a read-modify-write, if sequential consistency needs that.
void order_sequentially(Memory *memory, Site *site);
// Decorates the root's variables with what a driver must not assume about them.
void qualify_root(Memory *memory, const Root *root);

// encode.c
void encode_references(Memory *memory);
// A merge between functions travels as the integers that vary. These three give their types, compute them for one
// input, and let the merge stand for them. The first two give their number.
enum { MOST_PARTS = 4 };
uint32_t choose_parts(Memory *memory, Source *merge, Type **types);
uint32_t build_parts(Memory *memory, Builder *b, const Address *input, const Source *merge, Value **parts);
void take_parts(Memory *memory, Builder *b, Source *merge, Value *const *parts);
// A constant with its references encoded.
Value *encode_constant(Memory *memory, Value *constant);
// The plain integer for an address, or for a sum or difference of two. Fails on any other expression.
Value *fold_address_arithmetic(Memory *memory, Value *constant);
Value *build_source_key(Builder *b, const Source *source);
// In bytes.
Value *build_offset_in_root(Builder *b, const Address *address);
// Whether the key is that of an earlier root, or of none.
Value *build_key_below(Builder *b, Value *key, const Root *root);
// With device addresses, the pointer as an i64.
Value *build_wide_number(Builder *b, const Address *address);
// The builder may be NULL, as in offset.h.
Place place_of_address(Builder *b, const Address *address, const Referent *referent);

// narrow_pointers.c
bool is_narrow(const Memory *memory, const Source *source);
// Of null, or of a root whose size is known.
uint32_t fixed_address(Memory *memory, Root *root);
// Any pointer as an i32.
Value *build_narrow_address(Memory *memory, Builder *b, const Address *address);
// Gives a key and an offset to each narrow pointer that the site goes through, or whose space it tests.
void find_narrow_roots(Memory *memory, const Site *site);

// sites.c
void lower_sites(Memory *memory);
// Removes a lowered instruction. With no result, its value is poison.
void replace_site(Module *m, Value *inst, Value *result);

// copies.c
void expand_memory_intrinsics(Memory *memory);
// Before a load, copies its bytes to a variable. Before a store, copies them from one, or with none writes zeros.
void copy_for_access(Memory *memory, Value *access, Value *variable);

// large_values.c
void keep_large_values_in_memory(Memory *memory);

// far_pointers.c
void compute_far_pointers(Memory *memory);
// Whether it is an offset from null, or from another constant that is no address.
bool starts_from_number(const Value *pointer);
// The ptrtoint of the base, if the inttoptr stands for a getelementptr. Or NULL.
const Value *far_pointer_base(const Memory *memory, const Value *cast);

// generic_casts.c
void expand_generic_casts(Module *m);
static inline bool is_space_test(const Value *inst) {
  return is_spirv(inst, SpvOpGenericCastToPtrExplicit) && type_is_int(inst->type, 1);
}
Value *build_space_test(Builder *b, const Site *site);

// device_addresses.c
bool may_be_device_address(const Module *m, const Value *pointer, const Address *address);
// The result, if the access has one. `is_one_case` says that the pointer may also point to a variable.
Value *build_device_access(Memory *memory, Builder *b, const Site *site, bool is_one_case);

// roots.c
Root *root_new(Memory *memory, RootKind kind, Value *value);
Root *root_for_variable(Memory *memory, Value *variable);
Root *root_for_given(Memory *memory, Value *given);
// `word` is NULL for the root's own type.
View *root_view(Memory *memory, Root *root, Type *word);
// The only view of a root that is no buffer.
View *root_main_view(Memory *memory, Root *root);
Value *view_variable(Memory *memory, Root *root, View *view);
void finish_roots(Memory *memory);

static inline bool space_is_laid_out(uint32_t space) {
  return space == SPACE_STORAGE_BUFFER || space == SPACE_UNIFORM || space == SPACE_PUSH_CONSTANT;
}
// Whether something outside the module dictates the types in it.
static inline bool space_is_interface(uint32_t space) {
  return space == SPACE_INPUT || space == SPACE_OUTPUT || space >= SPACE_OTHER_STORAGE;
}
static inline bool root_is_shared(const Root *root) {
  return root->space == SPACE_WORKGROUP || root->space == SPACE_STORAGE_BUFFER;
}
static inline bool root_is_array(const Root *root) { return root->binding.count != 1; }
// Whether stores to it can go, as they do for the globals that unoptimised HLSL keeps its handles in.
static inline bool root_is_write_only(const Root *root) {
  return root->holds_references && !root->is_read && root->kind == ROOT_VARIABLE &&
         (root->space == SPACE_FUNCTION || root->space == SPACE_PRIVATE);
}
// Whether the root is an image or a sampler rather than memory.
static inline bool root_is_opaque(const Root *root) { return root->handle && !root->type; }

// descriptors.c
// Fails on a wrong signature.
ResourceCall resource_call_of(Module *m, const Value *inst);
static inline bool type_is_buffer(const Type *type) { return type->handle == HANDLE_BUFFER; }
void root_set_handle(Root *root, Type *handle);
// For one of the four calls that make a handle.
Root *root_for_descriptor(Memory *memory, const Value *call, ResourceCall kind);
// How many keys the root takes: one for each descriptor, up to a limit.
uint32_t root_key_count(const Root *root);
Value *declare_descriptor(Memory *memory, const Root *root, Type *type);
void assign_bindings(Memory *memory);

// initializers.c
enum { MOST_CONSTANT_PARTS = LIMIT_INSTRUCTION_WORDS - 3 }; // of an OpConstantComposite
// Whether the root starts with a value that must be spelled out.
bool has_initial_data(const Root *root);
Value *initializer_in_shape(Memory *memory, const Root *root, const Shape *shape);
// Vulkan lets a workgroup variable start only as zero, and only since 1.3, so each entry point stores any other value.
void store_workgroup_initializers(Module *m);

// locate.c
typedef enum Outcome {
  LOCATED,
  IN_PADDING, // or outside the root
  UNLOCATED,  // an index may cross from one member into another
} Outcome;

typedef struct Location {
  Outcome outcome;
  const Shape *shape;
  Offset rest;         // within that shape
  uint64_t padding;    // how many bytes of it start here, at least
  const Shape *vector; // that the part is a lane of, if the lane is a constant
  uint64_t lane;
  bool splits_rows; // an index had to be divided between an array and the arrays in it
} Location;

// Descends from the view's type to the first part that starts at the offset and can stand for `wanted`, or else to
// the leaf that holds the byte there. With a builder, it leaves the indices for build_access_chain.
Location locate_offset(Memory *memory, Builder *b, const Place *place, const View *view, Offset offset, Type *wanted);
// Whether a part can be loaded or stored whole as that type, with a cast at most. NULL fits any but a block.
bool shape_stands_for(Memory *memory, const Shape *shape, Type *type);
// Leaves the indices of the whole view.
void start_access_chain(Memory *memory, const Place *place);
// The pointer to what was last located.
Value *build_access_chain(Memory *memory, Builder *b, const Place *place, View *view, const Shape *located);
// The pointer to an image's or a sampler's descriptor, and its value.
Value *build_descriptor_pointer(Memory *memory, Builder *b, const Place *place);
Value *build_descriptor_load(Memory *memory, Builder *b, const Place *place);

// access.c
static inline bool is_atomic_access(const Value *inst) {
  return inst->op == OP_ATOMIC_RMW || inst->op == OP_CMPXCHG || inst->atomic.ordering != ORDER_NOT_ATOMIC;
}
// Puts the alignment that the access promises into the place's offset. The builder may be NULL.
void assume_access_alignment(Memory *memory, Builder *b, const Site *site, Place *place);
// Whether the view can serve the access. It sets `splits_rows` if any location does.
bool access_fits(Memory *memory, const Site *site, const Place *place, View *view, bool *splits_rows);
// Whether those bytes are padding that holds nothing.
bool place_is_blank(Memory *memory, const Place *place, uint64_t size);
// The result, if the access has one.
Value *build_memory_access(Memory *memory, Builder *b, const Site *site, const Place *given);
// Whether a buffer can be declared with elements of that 8-bit or 16-bit type.
bool may_view_as(const Module *m, Type *narrow);
bool has_no_data(Module *m, Type *type);
// Sets a word that other invocations may write to (word & kept) | bits, and leaves their bits as they find them.
void build_shared_store(Builder *b, Value *pointer, Value *kept, Value *bits);
// The same bits as another type of that size. An i1 is a byte.
Value *build_reinterpret(Builder *b, Value *value, Type *type);
// The site's instruction, on a pointer to its own type or the signed form of it.
Value *build_atomic_copy(Builder *b, const Value *inst, Value *pointer);
// (whole >> shift) as an integer of that type. `shift` is an i32.
Value *build_bits_of(Builder *b, Value *whole, Value *shift, Type *type);

// texels.c
Type *type_signed_int(Module *m, uint32_t bits);
// Fails if the call gives an image that no Vulkan descriptor can hold.
void check_bound_handle(Module *m, const Value *call);
bool image_is_sampled(const Type *image);
void note_texel_size(Root *root, uint32_t size);
void plan_texel_access(Memory *memory, const Site *site, const Place *place);
void plan_texel_intrinsic(Memory *memory, const Value *inst, Root *root);
// The type that an opaque descriptor is declared with.
Type *declared_handle_type(Memory *memory, const Root *root);
Value *build_texel_access(Memory *memory, Builder *b, const Site *site, const Place *given);
// Cuts an integer or a vector of them to that many i32 lanes, or pads it with zeros.
Value *build_coordinate(Builder *b, Value *coordinate, uint32_t lanes);

#endif
