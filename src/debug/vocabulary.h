// How DWARF's numbers and LLVM's flags are written in SPIR-V's debug sets. Each table serves both directions.
#ifndef LLSPV_DEBUG_VOCABULARY_H
#define LLSPV_DEBUG_VOCABULARY_H

#include "gen/spirv_enums.h"
#include "ir/debug_node.h"

// Some sets have no operand for the producer. An OpModuleProcessed then holds this text and the producer's name.
#define DEBUG_PRODUCER_PREFIX "Debug info producer: "
// The sets have no type for `void` but as a result, so a basic type of this name stands for it.
#define DEBUG_VOID_NAME "void"

// Consumers disagree about the numbers of the instructions for parameter packs and template templates, and one that
// meets the wrong one crashes. So both are written as plain parameters. A pack's are called Ts#0, Ts#1 and so on, as
// GDB calls them, and an empty pack is one called Ts#. A template's type is an opaque one, with this before its name.
#define DEBUG_PACK_MARK '#'
#define DEBUG_TEMPLATE_PREFIX "template "

typedef enum DebugTable {
  TABLE_ENCODING,
  TABLE_QUALIFIER,
  TABLE_COMPOSITE,
  TABLE_OPERATION,
  TABLE_LANGUAGE,
  TABLE_LANGUAGE_200,
} DebugTable;

// False if the other side has no such thing.
bool debug_word_to_spirv(DebugTable table, uint64_t dwarf, uint32_t *spirv);
bool debug_word_to_dwarf(DebugTable table, uint64_t spirv, uint64_t *dwarf);

// The flags of a type, a variable or a subprogram, from whichever fields hold them.
uint32_t debug_flags_of(const Md *node, SpvSet set);
void debug_flags_apply(Md *node, uint64_t flags);

static inline bool set_is_debug(uint32_t set) {
  return set == SpvSetOpenCLDebug || set == SpvSetLegacyDebug || set == SpvSetShaderDebug100 ||
         set == SpvSetShaderDebug200;
}

static inline bool is_debug_instruction(const Value *v) {
  return v && v->op == OP_EXT_INST && set_is_debug(v->spirv.set);
}
static inline bool is_debug(const Value *v, SpvDebug number) {
  return is_debug_instruction(v) && v->spirv.opcode == number;
}

#endif
