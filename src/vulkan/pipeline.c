// From LLVM IR to what the emitter takes, for Vulkan.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
#include "check/check.h"
#include "debug/debug.h"
#include "extension/extension.h"
#include "legalize/legalize.h"
#include "opencl/opencl.h"
#include "pass/passes.h"
#include "vulkan/calls/calls.h"
#include "vulkan/floats/floats.h"
#include "vulkan/kernels/kernels.h"
#include "vulkan/memory/memory.h"
#include "vulkan/passes.h"
#include "vulkan/structurizer/structurize.h"

static void recover_kernel_handles(Module *m) {
  if (m->host_interface) recover_handles(m);
}

static void evaluate_kernel_constructors(Module *m) {
  if (m->host_interface) evaluate_constructors(m);
}

static const Pass passes[] = {
    PASS(resolve_aliases, .gives = NO_ALIASES),
    PASS(lower_variadic_functions, .needs = NO_ALIASES),
    PASS(adapt_calls, .needs = NO_ALIASES),
    PASS(apply_contraction_mode),
    PASS(expand_constant_expressions, .gives = NO_CONSTANT_EXPRESSIONS),
    // Only metadata ties members to their buffers, so nothing may be removed yet:
    PASS(bind_constant_buffers, .needs = NO_ALIASES | NO_CONSTANT_EXPRESSIONS),
    PASS(adopt_kernels, .needs = NO_ALIASES),
    PASS(choose_entry_points, .gives = ENTRY_POINTS),
    PASS(evaluate_kernel_constructors, .needs = ENTRY_POINTS),
    PASS(call_constructors, .needs = ENTRY_POINTS),
    PASS(lower_static_objects),
    PASS(shorten_fatal_paths, .needs = ENTRY_POINTS), // so that fewer functions have their address taken
    PASS(number_functions, .needs = ENTRY_POINTS, .undoes = NO_CONSTANT_EXPRESSIONS),
    PASS(expand_constant_expressions, .gives = NO_CONSTANT_EXPRESSIONS),
    PASS(lower_runtime_calls, .needs = NO_ALIASES), // once the calls are direct
    // Adds modes to the entry points; inlining then copies decorations with their values:
    PASS(lower_extensions, .needs = ENTRY_POINTS),

    // A pointer costs least where its root is in sight. This also makes constants of the operands that must be, in
    // unoptimised input.
    PASS(inline_calls, .needs = NO_ALIASES | ENTRY_POINTS, .gives = INLINED),
    PASS(keep_stage_outputs, .needs = ENTRY_POINTS), // before a store of an undefined value goes
    PASS(promote_allocas),
    PASS(simplify),
    PASS(remove_dead_code),
    PASS(optimize, .needs = ENTRY_POINTS),

    PASS(relax_conversions),
    PASS(recover_kernel_handles), // builtins need the types of their images
    // Once promotion shows the roots of arguments, and before a builtin misses a constant:
    PASS(share_callees, .needs = INLINED | ENTRY_POINTS),
    PASS(lower_builtins, .needs = NO_ALIASES, .gives = BUILTINS_LOWERED),
    PASS(preserve_special_values, .needs = ENTRY_POINTS), // goes by the source's fast-math flags, which expansions drop
    PASS(lower_group_functions, .needs = INLINED | BUILTINS_LOWERED),
    PASS(lower_printf_calls, .needs = INLINED | BUILTINS_LOWERED),
    PASS(expand_instructions, .needs = BUILTINS_LOWERED, .gives = OWN_INSTRUCTIONS),
    // Once accesses and built-in inputs can be seen:
    PASS(bind_kernel_arguments, .needs = ENTRY_POINTS | INLINED | OWN_INSTRUCTIONS, .gives = ARGUMENTS_BOUND),
    PASS(bind_program_buffers,
         .needs = ARGUMENTS_BOUND | INLINED | OWN_INSTRUCTIONS), // in the sets after the arguments'
    PASS(derive_inputs, .needs = ENTRY_POINTS | BUILTINS_LOWERED | NO_CONSTANT_EXPRESSIONS),
    PASS(unwrap_texture_operands),
    // After inlining, so that few functions need report one:
    PASS(lower_traps, .needs = ENTRY_POINTS, .gives = NO_TRAPS),
    PASS(settle_stage_variables, .needs = ENTRY_POINTS | NO_CONSTANT_EXPRESSIONS, .gives = STAGE_VARIABLES),
    PASS(widen_stage_variables, .needs = STAGE_VARIABLES),
    PASS(optimize_builtins, .needs = ENTRY_POINTS | BUILTINS_LOWERED),
    PASS(recover_extensions),  // so that an offset shows its index and its stride
    PASS(narrow_lane_indices), // before a long vector's index becomes comparisons
    PASS(expand_operations, .needs = NO_CONSTANT_EXPRESSIONS | NO_TRAPS | OWN_INSTRUCTIONS, .gives = EXPANDED),
    PASS(legalize_types, .needs = NO_CONSTANT_EXPRESSIONS | EXPANDED, .gives = LEGAL_TYPES),

    PASS(lower_memory, .needs = NO_CONSTANT_EXPRESSIONS | INLINED | LEGAL_TYPES, .gives = TYPED_POINTERS,
         .undoes = EXPANDED | LEGAL_TYPES),
    PASS(size_local_arguments, .needs = TYPED_POINTERS),
    PASS(lower_texture_intrinsics, .needs = TYPED_POINTERS), // only now does each handle have its descriptor's type
    PASS(expand_operations, .needs = NO_CONSTANT_EXPRESSIONS, .gives = EXPANDED), // for what those two made
    PASS(legalize_types, .needs = EXPANDED, .gives = LEGAL_TYPES),
    PASS(narrow_integers, .needs = LEGAL_TYPES), // once the accesses have taken the words of their indices
    PASS(simplify),
    PASS(guard_integer_domains, .needs = LEGAL_TYPES), // after all that makes a remainder or picks a lane
    // An atomic's semantics depend on its pointer's final storage class:
    PASS(select_operations, .needs = EXPANDED | LEGAL_TYPES | TYPED_POINTERS, .gives = SELECTED),
    PASS(select_extension_instructions, .needs = LEGAL_TYPES),
    PASS(guard_float_domains, .needs = SELECTED), // of the selected instructions, whichever dialect they came from
    PASS(fuse_products, .needs = LEGAL_TYPES),
    // Once every atomic and derivative is an instruction:
    PASS(lower_helper_invocations, .needs = ENTRY_POINTS | SELECTED),
    PASS(remove_dead_code),

    // On the code that will be emitted, and no other:
    PASS(apply_stage_rules, .needs = ENTRY_POINTS | SELECTED, .gives = STAGE_RULES),
    PASS(request_rounding, .needs = ENTRY_POINTS),
    // After all that makes an integer, or goes by a conversion's types:
    PASS(emulate_integers, .needs = LEGAL_TYPES | SELECTED | TYPED_POINTERS),
    PASS(state_float_freedom, .needs = ENTRY_POINTS | SELECTED),
    PASS(declare_shader_linkage, .needs = ENTRY_POINTS, .gives = LINKED),
    PASS(structurize, .needs = LEGAL_TYPES | TYPED_POINTERS, .gives = STRUCTURED), // after all that adds a branch
    // Structure shows where invocations part and meet:
    PASS(settle_divergent_indices, .needs = TYPED_POINTERS | STRUCTURED),
    PASS(settle_image_types, .gives = IMAGE_TYPES),
    PASS(check_spirv, .needs = TYPED_POINTERS | IMAGE_TYPES),
    PASS(lower_debug_info, .needs = TYPED_POINTERS, .gives = NO_DEBUG_RECORDS),
    PASS(add_clspv_reflection, .needs = ENTRY_POINTS | TYPED_POINTERS),
};

Pipeline vulkan_pipeline(void) { return (Pipeline){passes, COUNT_OF(passes)}; }
