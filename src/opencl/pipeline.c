// From LLVM IR to what the emitter takes, for OpenCL.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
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
    PASS(resolve_aliases),
    PASS(apply_contraction_mode),
    PASS(promote_allocas_on_request),
    PASS(declare_source),
    PASS(declare_kernels),
    PASS(evaluate_constructors), // while the IR is still LLVM's
    PASS(confine_poison),        // likewise

    PASS(lower_extensions), // adds modes to the entry points, and takes the intrinsics that only extensions have
    PASS(recover_handles),  // builtins need the types of their images
    PASS(lower_builtins),
    PASS(rename_builtin_namesakes),
    PASS(adapt_host_arguments),      // once a pointer is no handle
    PASS(lower_traps),               // changes signatures, by which the passes above know handles and builtins
    PASS(construct_at_first_launch), // so a trap ends only its constructor, and leaves no group waiting
    PASS(move_globals),              // but for the builtin variables, which have their place by now
    PASS(initialize_local_memory),   // of what has just moved there, too
    PASS(outline_intrinsics),

    PASS(expand_constant_expressions),
    PASS(expand_operations),
    PASS(legalize_types), // of what the expansions made, too
    PASS(divide_long_arrays),
    PASS(select_operations),
    PASS(resolve_address_spaces), // once copies are instructions, which take any space
    PASS(select_extension_instructions),
    PASS(assume_source), // once address spaces are final

    PASS(decorate_symbols),     // once signatures are final
    PASS(restrict_contraction), // once all arithmetic is there
    PASS(set_float_defaults),
    PASS(place_allocas),
    PASS(merge_equal_targets),
    PASS(lower_loop_controls),    // once blocks are final
    PASS(confine_sampled_images), // likewise
    PASS(choose_pointees),
    PASS(lower_debug_info), // describes values as they will be emitted
};

Pipeline opencl_pipeline(void) { return (Pipeline){passes, COUNT_OF(passes)}; }
