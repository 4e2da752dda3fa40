#include "debug/vocabulary.h"

// A row maps `count` consecutive numbers of DWARF, from `dwarf` on, to those from `spirv` on. The first match wins. A
// bare number is from NonSemantic.Shader.DebugInfo.200, for which gen/ has no names.
typedef struct NumberRange {
  uint8_t table, count;
  uint16_t dwarf, spirv;
} NumberRange;

static const NumberRange rows[] = {
    {TABLE_ENCODING, 2, DW_ATE_address, SpvDebugBaseTypeAttributeEncodingAddress},
    {TABLE_ENCODING, 5, DW_ATE_float, SpvDebugBaseTypeAttributeEncodingFloat},
    {TABLE_ENCODING, 1, DW_ATE_UTF, SpvDebugBaseTypeAttributeEncodingUnsigned},
    {TABLE_ENCODING, 1, DW_ATE_complex_float, 8}, // only in version 200

    {TABLE_QUALIFIER, 1, DW_TAG_const_type, SpvDebugTypeQualifierConstType},
    {TABLE_QUALIFIER, 1, DW_TAG_volatile_type, SpvDebugTypeQualifierVolatileType},
    {TABLE_QUALIFIER, 1, DW_TAG_restrict_type, SpvDebugTypeQualifierRestrictType},
    {TABLE_QUALIFIER, 1, DW_TAG_atomic_type, SpvDebugTypeQualifierAtomicType},

    {TABLE_COMPOSITE, 1, DW_TAG_class_type, SpvDebugCompositeTypeClass},
    {TABLE_COMPOSITE, 1, DW_TAG_structure_type, SpvDebugCompositeTypeStructure},
    {TABLE_COMPOSITE, 1, DW_TAG_union_type, SpvDebugCompositeTypeUnion},

    {TABLE_OPERATION, 1, DW_OP_deref, SpvDebugOperationDeref},
    {TABLE_OPERATION, 1, DW_OP_plus, SpvDebugOperationPlus},
    {TABLE_OPERATION, 1, DW_OP_minus, SpvDebugOperationMinus},
    {TABLE_OPERATION, 1, DW_OP_plus_uconst, SpvDebugOperationPlusUconst},
    {TABLE_OPERATION, 1, DW_OP_swap, SpvDebugOperationSwap},
    {TABLE_OPERATION, 1, DW_OP_xderef, SpvDebugOperationXderef},
    {TABLE_OPERATION, 1, DW_OP_stack_value, SpvDebugOperationStackValue},
    {TABLE_OPERATION, 1, DW_OP_constu, SpvDebugOperationConstu},
    {TABLE_OPERATION, 1, DW_OP_LLVM_fragment, SpvDebugOperationFragment},
    // Version 200 adds these. Of its list, only what LLVM allows in an expression is here.
    {TABLE_OPERATION, 1, DW_OP_LLVM_convert, 10},
    {TABLE_OPERATION, 4, DW_OP_consts, 20}, // DW_OP_consts to DW_OP_over
    {TABLE_OPERATION, 1, DW_OP_rot, 25},
    {TABLE_OPERATION, 3, DW_OP_abs, 26},   // DW_OP_abs to DW_OP_div
    {TABLE_OPERATION, 5, DW_OP_mod, 29},   // DW_OP_mod to DW_OP_or
    {TABLE_OPERATION, 4, DW_OP_shl, 34},   // DW_OP_shl to DW_OP_xor
    {TABLE_OPERATION, 6, DW_OP_eq, 39},    // DW_OP_eq to DW_OP_ne
    {TABLE_OPERATION, 97, DW_OP_lit0, 46}, // DW_OP_lit0 to DW_OP_regx
    {TABLE_OPERATION, 1, DW_OP_bregx, 144},
    {TABLE_OPERATION, 1, DW_OP_deref_size, 146},
    {TABLE_OPERATION, 1, DW_OP_push_object_address, 149},
    {TABLE_OPERATION, 1, DW_OP_LLVM_arg, 165},
    {TABLE_OPERATION, 1, DW_OP_LLVM_implicit_pointer, 166},
    {TABLE_OPERATION, 1, DW_OP_LLVM_tag_offset, 167},

    {TABLE_LANGUAGE, 1, DW_LANG_OpenCL, SpvSourceLanguageOpenCL_C},
    {TABLE_LANGUAGE, 1, DW_LANG_C99, SpvSourceLanguageOpenCL_C},
    {TABLE_LANGUAGE, 1, DW_LANG_C11, SpvSourceLanguageOpenCL_C},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus_14, SpvSourceLanguageCPP_for_OpenCL},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus_14, SpvSourceLanguageOpenCL_CPP},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus_14, SpvSourceLanguageSYCL},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus, SpvSourceLanguageCPP_for_OpenCL},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus_17, SpvSourceLanguageCPP_for_OpenCL},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus_20, SpvSourceLanguageCPP_for_OpenCL},
    {TABLE_LANGUAGE, 1, DW_LANG_C_plus_plus_11, SpvSourceLanguageCPP_for_OpenCL},

    {TABLE_LANGUAGE_200, 1, DW_LANG_Python, 200},
    {TABLE_LANGUAGE_200, 1, DW_LANG_Julia, 201},
    {TABLE_LANGUAGE_200, 1, DW_LANG_Rust, 202},
    {TABLE_LANGUAGE_200, 1, DW_LANG_D, 203},
    {TABLE_LANGUAGE_200, 2, DW_LANG_Fortran77, 204},
    {TABLE_LANGUAGE_200, 1, DW_LANG_Fortran95, 206},
    {TABLE_LANGUAGE_200, 2, DW_LANG_Fortran03, 207},
    {TABLE_LANGUAGE_200, 1, DW_LANG_Fortran08, 209},
    {TABLE_LANGUAGE_200, 1, DW_LANG_Fortran18, 209},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C, 210},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C99, 211},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C11, 212},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C11, 213},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C17, 213},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C_plus_plus, 214},
    {TABLE_LANGUAGE_200, 2, DW_LANG_C_plus_plus_03, 215},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C_plus_plus_14, 217},
    // LLVM 14 has no names for the later standards.
    {TABLE_LANGUAGE_200, 1, DW_LANG_C_plus_plus_14, 218},
    {TABLE_LANGUAGE_200, 1, DW_LANG_C_plus_plus_14, 219},
    {TABLE_LANGUAGE_200, 2, DW_LANG_C_plus_plus_17, 218},
};

bool debug_word_to_spirv(DebugTable table, uint64_t dwarf, uint32_t *spirv) {
  for (const NumberRange *row = rows; row < rows + COUNT_OF(rows); row++) {
    if (row->table != table || dwarf - row->dwarf >= row->count) continue;
    *spirv = row->spirv + (uint32_t)(dwarf - row->dwarf);
    return true;
  }
  return false;
}

bool debug_word_to_dwarf(DebugTable table, uint64_t spirv, uint64_t *dwarf) {
  for (const NumberRange *row = rows; row < rows + COUNT_OF(rows); row++) {
    if (row->table != table || spirv - row->spirv >= row->count) continue;
    *dwarf = row->dwarf + (spirv - row->spirv);
    return true;
  }
  return false;
}

enum { FLAG_BIT_FIELD_200 = 1 << 18 };

// A bit in a field of LLVM's node, and SPIR-V's flag for it. "Public" is both of the first two, on each side.
static const struct {
  uint8_t field;
  uint32_t llvm, spirv;
} flag_rows[] = {
    {DI_FLAGS, DIFlagPrivate, SpvDebugInfoFlagsFlagIsPrivateMask},
    {DI_FLAGS, DIFlagProtected, SpvDebugInfoFlagsFlagIsProtectedMask},
    {DI_FLAGS, DIFlagFwdDecl, SpvDebugInfoFlagsFlagFwdDeclMask},
    {DI_FLAGS, DIFlagArtificial, SpvDebugInfoFlagsFlagArtificialMask},
    {DI_FLAGS, DIFlagExplicit, SpvDebugInfoFlagsFlagExplicitMask},
    {DI_FLAGS, DIFlagPrototyped, SpvDebugInfoFlagsFlagPrototypedMask},
    {DI_FLAGS, DIFlagObjectPointer, SpvDebugInfoFlagsFlagObjectPointerMask},
    {DI_FLAGS, DIFlagStaticMember, SpvDebugInfoFlagsFlagStaticMemberMask},
    {DI_FLAGS, DIFlagLValueReference, SpvDebugInfoFlagsFlagLValueReferenceMask},
    {DI_FLAGS, DIFlagRValueReference, SpvDebugInfoFlagsFlagRValueReferenceMask},
    {DI_FLAGS, DIFlagEnumClass, SpvDebugInfoFlagsFlagIsEnumClassMask},
    {DI_FLAGS, DIFlagTypePassByValue, SpvDebugInfoFlagsFlagTypePassByValueMask},
    {DI_FLAGS, DIFlagTypePassByReference, SpvDebugInfoFlagsFlagTypePassByReferenceMask},
    {DI_FLAGS, DIFlagBitField, FLAG_BIT_FIELD_200},
    {DI_SP_FLAGS, DISPFlagLocalToUnit, SpvDebugInfoFlagsFlagIsLocalMask},
    {DI_SP_FLAGS, DISPFlagDefinition, SpvDebugInfoFlagsFlagIsDefinitionMask},
    {DI_SP_FLAGS, DISPFlagOptimized, SpvDebugInfoFlagsFlagIsOptimizedMask},
    {DI_IS_LOCAL, 1, SpvDebugInfoFlagsFlagIsLocalMask},
    {DI_IS_DEFINITION, 1, SpvDebugInfoFlagsFlagIsDefinitionMask},
};

uint32_t debug_flags_of(const Md *node, SpvSet set) {
  uint32_t flags = 0;
  for (size_t i = 0; i < COUNT_OF(flag_rows); i++)
    if (di_number(node, flag_rows[i].field) & flag_rows[i].llvm) flags |= flag_rows[i].spirv;
  return set == SpvSetShaderDebug200 ? flags : flags & ~(uint32_t)FLAG_BIT_FIELD_200;
}

void debug_flags_apply(Md *node, uint64_t flags) {
  if (flags & SpvDebugInfoFlagsFlagLValueReferenceMask) flags &= ~(uint64_t)SpvDebugInfoFlagsFlagRValueReferenceMask;
  for (size_t i = 0; i < COUNT_OF(flag_rows); i++) {
    uint64_t others = di_number(node, flag_rows[i].field) & ~(uint64_t)flag_rows[i].llvm;
    di_set_number(node, flag_rows[i].field, flags & flag_rows[i].spirv ? others | flag_rows[i].llvm : others);
  }
}
