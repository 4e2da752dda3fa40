// Reads a function's block: its constants and metadata, its instructions, and the names of its values.
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

// The value or block that the record names, or NULL if its name is not kept. Most are ruled out by their id alone:
// names come in no order, so looking at each value would miss the cache.
static Value *take_named_value(BitcodeReader *r, bool keeps_all) {
  uint64_t id = take_field(r);
  if (r->stream.code == NAME_OF_BLOCK) return keeps_all && id < r->blocks.count ? &r->blocks.items[id]->value : NULL;
  if (r->stream.code != NAME_OF_VALUE || (!keeps_all && id >= r->variables_end)) return NULL;
  Value *v = bitcode_value(r, id);
  return is_local(v) && (keeps_all || !has_minor_name(v)) ? v : NULL;
}

static void read_names(BitcodeReader *r) {
  BitScope outer = bitstream_enter(&r->stream);
  bool keeps_all = keeps_minor_names(r->m);
  for (;;) {
    if (!keeps_all) bitstream_skip_numbered_from(&r->stream, r->variables_end);
    if (!bitcode_next_record(r, &outer)) return;
    Value *named = take_named_value(r, keeps_all);
    if (named) value_set_name(r->m, named, bitcode_take_text(r));
  }
}

static void read_inner_block(BitcodeReader *r) {
  switch (r->stream.code) {
  case BLOCK_CONSTANTS: bitcode_read_constants(r); break;
  case BLOCK_METADATA: bitcode_read_metadata(r); break;
  case BLOCK_ATTACHMENTS: bitcode_read_attachments(r); break;
  case BLOCK_VALUE_NAMES: read_names(r); break;
  default: bitstream_skip_block(&r->stream);
  }
}

static void resolve_forward_values(BitcodeReader *r) {
  for (uint32_t i = 0; i < r->forward_values.count; i++) {
    const ForwardValue *forward = &r->forward_values.items[i];
    Value *value = bitcode_value(r, forward->id);
    if (value->type != forward->holder->type) bitcode_fail(r, "a value is used with the wrong type");
    if (forward->holder->op == OP_PHI)
      set_operand(forward->holder, forward->slot, value);
    else
      value_replace(forward->holder, value);
  }
}

void bitcode_read_body(BitcodeReader *r, Function *fn) {
  uint32_t module_values = r->values.count, module_metadata = r->metadata.count;
  r->function = fn;
  r->blocks.count = r->instructions.count = r->forward_values.count = 0;
  r->location = NULL;
  // A linker may yet replace symbols, and debug records and locations arrive after their instructions.
  r->check.is_plain = !r->on_demand && !r->m->keeps_debug_info;
  r->check.homes.count = 0;
  for (uint32_t i = 0; i < fn->type->member_count; i++) VEC_PUSH(r->m->scratch, &r->values, fn->arguments[i]);
  r->variables_end = bitcode_next_id(r);

  BitScope outer = bitstream_enter(&r->stream);
  while (bitcode_read_instructions(r) == BIT_BLOCK) read_inner_block(r);
  bitstream_leave(&r->stream, outer);
  if (r->block || !fn->first || r->token) bitcode_fail(r, "a function is unfinished");
  resolve_forward_values(r);
  early_check_finish(&r->check, fn);

  r->function = NULL;
  r->values.count = module_values;
  r->metadata.count = r->metadata_defined = module_metadata;
}
