// From LLVM IR to what the emitter takes, for Vulkan.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
#include "debug/debug.h"
#include "extension/extension.h"
#include "legalize/legalize.h"
#include "pass/passes.h"
#include "vulkan/floats/floats.h"
#include "vulkan/memory/memory.h"
#include "vulkan/passes.h"
#include "vulkan/structurizer/structurize.h"

static const Pass passes[] = {
    PASS(resolve_aliases),
    PASS(apply_contraction_mode),
    PASS(expand_constant_expressions),
    PASS(bind_constant_buffers), // only metadata ties members to their buffers, so nothing may be removed yet
    PASS(choose_entry_points),
    PASS(call_constructors),
    PASS(define_static_guards),
    PASS(lower_extensions), // adds modes to the entry points; inlining then copies decorations with their values

    // Logical addressing has no pointer or handle in memory or across a call. This also makes constants of the
    // operands that must be, in unoptimised input.
    PASS(inline_calls),
    PASS(keep_stage_outputs), // before a store of an undefined value goes
    PASS(promote_allocas),
    PASS(simplify),
    PASS(remove_dead_code),

    PASS(relax_conversions),
    PASS(preserve_special_values), // goes by the source's fast-math flags, which lowering does not keep
    PASS(lower_shader_intrinsics), // makes atomics, calls of builtins, and operations on any type
    PASS(lower_builtins),
    PASS(lower_traps), // after inlining, so that few functions need report one
    PASS(settle_stage_variables),
    PASS(narrow_lane_indices), // before a long vector's index becomes comparisons
    PASS(expand_operations),
    PASS(legalize_types),

    PASS(lower_memory),
    PASS(lower_texture_intrinsics), // only now does each handle have its descriptor's type
    PASS(expand_operations),        // for what those two made
    PASS(legalize_types),
    PASS(simplify),
    PASS(guard_integer_domains), // after all that makes a remainder or picks a lane
    PASS(select_operations),     // an atomic's semantics depend on its pointer's final storage class
    PASS(select_extension_instructions),
    PASS(guard_float_domains), // of the selected instructions, whichever dialect they came from
    PASS(fuse_products),
    PASS(lower_helper_invocations), // once every atomic and derivative is an instruction
    PASS(remove_dead_code),

    PASS(apply_stage_rules), // on the code that will be emitted, and no other
    PASS(request_rounding),
    PASS(state_float_freedom),
    PASS(declare_shader_linkage),
    PASS(structurize),              // after all that adds a branch
    PASS(settle_divergent_indices), // structure shows where invocations part and meet
    PASS(lower_debug_info),
};

Pipeline vulkan_pipeline(void) { return (Pipeline){passes, COUNT_OF(passes)}; }
