// From LLVM IR to what the emitter takes, for OpenCL.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
#include "check/check.h"
#include "debug/debug.h"
#include "extension/extension.h"
#include "extension/helpers.h"
#include "legalize/legalize.h"
#include "opencl/opencl.h"
#include "opencl/pointees.h"
#include "pass/passes.h"

static void promote_allocas_on_request(Module *m) {
  if (m->options->promote_allocas) promote_allocas(m);
}

static const Pass passes[] = {
    PASS(resolve_aliases, .gives = NO_ALIASES),
    PASS(optimize, .needs = NO_ALIASES), // may turn a call through a pointer into a direct one
    PASS(lower_variadic_functions, .needs = NO_ALIASES),
    PASS(adapt_calls, .needs = NO_ALIASES),
    PASS(apply_contraction_mode),
    PASS(promote_allocas_on_request),
    PASS(declare_source),
    PASS(declare_kernels, .needs = NO_ALIASES, .gives = ENTRY_POINTS),
    PASS(expose_generic_pointers, .needs = NO_ALIASES | ENTRY_POINTS),
    PASS(lower_static_objects, .needs = NO_ALIASES),
    PASS(evaluate_constructors, .needs = NO_ALIASES), // while the IR is still LLVM's
    PASS(confine_poison),                             // likewise
    PASS(shorten_fatal_paths, .needs = ENTRY_POINTS), // so that fewer functions have their address taken
    PASS(number_functions, .needs = ENTRY_POINTS),
    PASS(lower_runtime_calls, .needs = NO_ALIASES),           // once the calls are direct
    PASS(break_circular_initializers, .needs = ENTRY_POINTS), // once constructors have been evaluated

    // Adds modes to the entry points, and takes the intrinsics that only extensions have:
    PASS(lower_extensions, .needs = ENTRY_POINTS),
    PASS(adapt_to_amd_runtime), // before any intrinsic is lowered
    PASS(recover_handles),      // builtins need the types of their images
    PASS(lower_builtins, .needs = NO_ALIASES, .gives = BUILTINS_LOWERED),
    PASS(expand_instructions, .needs = BUILTINS_LOWERED, .gives = OWN_INSTRUCTIONS),
    PASS(optimize_builtins, .needs = ENTRY_POINTS | BUILTINS_LOWERED),
    PASS(rename_builtin_namesakes, .needs = ENTRY_POINTS),
    PASS(adapt_host_arguments, .needs = ENTRY_POINTS), // once a pointer is no handle
    // Changes signatures, by which the passes above know handles and builtins:
    PASS(lower_traps, .needs = ENTRY_POINTS | BUILTINS_LOWERED, .gives = NO_TRAPS),
    // So a trap ends only its constructor, and leaves no group waiting:
    PASS(construct_at_first_launch, .needs = ENTRY_POINTS | NO_TRAPS),
    // But for the builtin variables, which have their place by now:
    PASS(move_globals, .needs = NO_ALIASES | BUILTINS_LOWERED, .gives = GLOBALS_PLACED),
    PASS(initialize_local_memory, .needs = ENTRY_POINTS), // of what has just moved there, too
    // Before a comparison of pointers becomes one of integers:
    PASS(resolve_generic_pointers, .needs = BUILTINS_LOWERED | GLOBALS_PLACED),
    PASS(outline_intrinsics),

    PASS(expand_constant_expressions, .gives = NO_CONSTANT_EXPRESSIONS),
    PASS(expand_operations, .needs = NO_CONSTANT_EXPRESSIONS | NO_TRAPS | OWN_INSTRUCTIONS, .gives = EXPANDED),
    // Of what the expansions made, too:
    PASS(legalize_types, .needs = NO_CONSTANT_EXPRESSIONS | EXPANDED, .gives = LEGAL_TYPES),
    PASS(divide_long_arrays),
    PASS(select_operations, .needs = EXPANDED | LEGAL_TYPES, .gives = SELECTED),
    PASS(emulate_integers, .needs = LEGAL_TYPES | SELECTED),
    PASS(remove_leftovers), // of all those, and of linking
    // Once copies are instructions, which take any space:
    PASS(resolve_address_spaces, .needs = NO_CONSTANT_EXPRESSIONS | SELECTED),
    PASS(select_extension_instructions, .needs = LEGAL_TYPES),
    PASS(widen_vector_results, .needs = ENTRY_POINTS | LEGAL_TYPES), // once the built-in library is linked
    PASS(assume_source),                                             // once address spaces are final

    PASS(decorate_symbols, .needs = ENTRY_POINTS | LEGAL_TYPES, .gives = LINKED), // once signatures are final
    PASS(restrict_contraction, .needs = ENTRY_POINTS | SELECTED),                 // once all arithmetic is there
    PASS(set_float_defaults, .needs = ENTRY_POINTS),
    PASS(choose_stated_flags),
    PASS(place_allocas, .gives = ALLOCAS_PLACED),
    PASS(merge_equal_targets, .gives = DISTINCT_TARGETS),
    PASS(lower_loop_controls),                                                         // once blocks are final
    PASS(confine_sampled_images, .needs = SELECTED, .gives = SAMPLED_IMAGES_CONFINED), // likewise
    PASS(choose_pointees, .needs = BLOCKS_ORDERED | NO_CONSTANT_EXPRESSIONS | SELECTED, .gives = TYPED_POINTERS),
    PASS(settle_image_types, .gives = IMAGE_TYPES),
    PASS(check_spirv, .needs = TYPED_POINTERS | IMAGE_TYPES),
    // Describes values as they will be emitted:
    PASS(lower_debug_info, .needs = TYPED_POINTERS, .gives = NO_DEBUG_RECORDS),
};

Pipeline opencl_pipeline(void) { return (Pipeline){passes, COUNT_OF(passes)}; }
