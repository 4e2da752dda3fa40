// Checks SPIR-V input against the target that the options describe. The module is never rewritten to fit: each version
// has its own rules for interfaces and operands, and a capability can only be lowered in IR.
#include "spirv/admission.h"

static const char *environment_name(uint32_t pointer_bits) {
  if (!pointer_bits) return "Vulkan";
  return pointer_bits == 32 ? "OpenCL with 32-bit pointers" : "OpenCL with 64-bit pointers";
}

static Str triple_of(Context *ctx, WordVec words) {
  const uint32_t *inst = words.items + SPIRV_HEADER_WORDS, *end = words.items + words.count;
  while (inst < end && spirv_opcode(inst) != SpvOpMemoryModel) inst += spirv_word_count(inst);
  if (inst == end) fail(ctx, "the module has no OpMemoryModel");
  if (inst[1] == SpvAddressingModelPhysical32) return STR("spirv32");
  if (inst[1] == SpvAddressingModelPhysical64 || inst[2] == SpvMemoryModelOpenCL) return STR("spirv64");
  return STR("spirv-unknown-vulkan1.4-library");
}

Target *target_of_spirv(Context *ctx, WordVec words) { return target_new(ctx, triple_of(ctx, words)); }

static void check_version(Context *ctx, const Target *target, uint32_t version, bool writes_spirv) {
  if (version > target->newest_version)
    fail(ctx, "the module is SPIR-V 1.%u, and the newest allowed is 1.%u; compile it again from its IR",
         spirv_minor(version), spirv_minor(target->newest_version));
  if (writes_spirv && target->named_version && version != target->named_version)
    fail(ctx, "the module is SPIR-V 1.%u, and cannot be rewritten as 1.%u; compile it again from its IR",
         spirv_minor(version), spirv_minor(target->named_version));
}

// `capability` is `declared`, or one that it implies.
static void check_capability(Context *ctx, const Target *target, const GrammarEntry *declared,
                             const GrammarEntry *capability) {
  if (!capability) return;
  if (target_avoids(target, (SpvCapability)capability->value)) {
    Str link =
        capability == declared ? STR("") : str_format(&ctx->arena, "implies %s, which ", spirv_entry_name(capability));
    fail(ctx, "the module declares the capability %s, which %.*s%s rules out", spirv_entry_name(declared),
         STR_ARG(link), ctx->options.profile.avoid_flag);
  }
  for (uint32_t i = 0; i < capability->capability_count; i++)
    check_capability(ctx, target, declared,
                     spirv_enumerant(SpvKindCapability, spirv_entry_capabilities(capability)[i]));
}

static void check_declaration(Context *ctx, const Target *target, const uint32_t *inst) {
  if (spirv_opcode(inst) == SpvOpCapability) {
    const GrammarEntry *capability = spirv_enumerant(SpvKindCapability, inst[1]);
    check_capability(ctx, target, capability, capability);
  } else if (spirv_opcode(inst) == SpvOpExtension) {
    Str name = spirv_string(&ctx->arena, inst + 1, spirv_word_count(inst) - 1);
    if (target_forbids(target, name))
      fail(ctx, "the module declares the extension %.*s, which the list of extensions rules out", STR_ARG(name));
  }
}

bool is_kernel_for_vulkan(Context *ctx, WordVec words) {
  return triple_pointer_bits(triple_of(ctx, words)) && target_is_vulkan(target_of_spirv(ctx, words));
}

void admit_spirv(Context *ctx, WordVec words, bool writes_spirv) {
  const Options *options = &ctx->options;
  if (!options->triple.size && !options->spirv_version && !options->max_spirv_version && !options->extensions.size &&
      !options->avoided_capabilities.size && !options->has_device_features)
    return;
  const Target *target = target_of_spirv(ctx, words);
  uint32_t pointer_bits = triple_pointer_bits(triple_of(ctx, words));
  if (pointer_bits != target->pointer_bits)
    fail(ctx, "the module is for %s, and the target is %s", environment_name(pointer_bits),
         environment_name(target->pointer_bits));
  check_version(ctx, target, words.items[1], writes_spirv);
  const uint32_t *inst = words.items + SPIRV_HEADER_WORDS;
  for (; spirv_opcode(inst) != SpvOpMemoryModel; inst += spirv_word_count(inst)) check_declaration(ctx, target, inst);
}
