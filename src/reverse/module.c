// Reads a Kernel module from its first instruction to its last.
#include "reverse/reader.h"
#include "reverse/reverse.h"

static _Noreturn void refuse_shader(const SpirvReader *r, const char *sign, const char *name) {
  fail(r->m->ctx, "this is a shader module (its %s is %s); only OpenCL kernel modules can be turned into LLVM IR", sign,
       name);
}

// The layout that consumers of the Khronos translator's output expect.
static void set_target(Module *m, bool is_64_bit) {
  m->triple = is_64_bit ? STR("spir64-unknown-unknown") : STR("spir-unknown-unknown");
  module_set_data_layout(
      m,
      str_format(m->arena, "e%s-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1%s",
                 is_64_bit ? "" : "-p:32:32", m->options->function_pointer_space ? "-P9" : ""));
}

static void read_target(SpirvReader *r) {
  for (uint32_t i = 0; i < r->entry_points.count; i++) {
    uint32_t model = r->words[r->entry_points.items[i] + 1];
    if (model != SpvExecutionModelKernel)
      refuse_shader(r, "execution model", spirv_enumerant_name(SpvKindExecutionModel, model));
  }
  const uint32_t *inst = r->words + SPIRV_HEADER_WORDS, *end = r->words + r->word_count;
  while (inst < end && spirv_opcode(inst) != SpvOpMemoryModel) inst += spirv_word_count(inst);
  if (inst == end) fail(r->m->ctx, "the module has no OpMemoryModel");
  if (inst[2] == SpvMemoryModelGLSL450 || inst[2] == SpvMemoryModelVulkan)
    refuse_shader(r, "memory model", spirv_enumerant_name(SpvKindMemoryModel, inst[2]));
  set_target(r->m, inst[1] != SpvAddressingModelPhysical32);
}

// Whether the scan, or the instruction that this one continues, has taken all that it says.
static bool is_already_read(SpvOp opcode) {
  switch (opcode) {
  case SpvOpNop:
  case SpvOpName:
  case SpvOpMemberName:
  case SpvOpLine:
  case SpvOpNoLine:
  case SpvOpExtInstImport:
  case SpvOpEntryPoint:
  case SpvOpDecorationGroup:
  case SpvOpGroupDecorate:
  case SpvOpGroupMemberDecorate:
  case SpvOpTypeForwardPointer:
  case SpvOpTypeStructContinuedINTEL:
  case SpvOpConstantCompositeContinuedINTEL:
  case SpvOpSpecConstantCompositeContinuedINTEL: return true;
  default: return spirv_annotates_id(opcode);
  }
}

static void note_generator(SpirvReader *r) {
  Module *m = r->m;
  uint32_t word = r->words[HEADER_GENERATOR];
  Md *parts[] = {md_new_value(m, const_int(m, m->i16, word >> 16)), md_new_value(m, const_int(m, m->i16, word))};
  md_named_append(m, STR("spirv.Generator"), md_new_tuple(m, parts, 2));
}

void read_spirv(Module *m, WordVec words) {
  ArenaMark mark = arena_mark(m->scratch);
  SpirvReader r = reader_open(m, words);
  read_target(&r);
  if (r.has_bool_vectors) choose_bool_vector_form(&r);
  if (r.has_sampled_images) choose_sampled_image_form(&r);
  parse_specializations(&r);
  claim_linked_names(&r);
  // Declaring the functions first keeps them in the module's order.
  for (uint32_t i = 0; i < r.functions.count; i++) reader_value(&r, r.words[r.functions.items[i] + 2]);

  uint32_t functions_read = 0;
  for (const uint32_t *inst = r.words + SPIRV_HEADER_WORDS; inst < r.words + r.word_count;
       inst += spirv_word_count(inst)) {
    r.inst = inst;
    if (spirv_opcode(inst) == SpvOpFunction) {
      const uint32_t *end = r.words + r.function_ends.items[functions_read++];
      read_function_body(&r, inst, end);
      inst = end;
    } else if (!is_already_read(spirv_opcode(inst))) {
      read_module_instruction(&r, inst);
    }
  }
  read_entry_points(&r);
  note_generator(&r);
  arena_release(m->scratch, mark);
}
