# Usage: julia emit.jl PROGRAM.jl FOLDER
# Writes the IR of the function `program`, and of each method that it calls, as one file each. Then prints what the
# runners should. An exception leaves the word as they fill it.
using InteractiveUtils

const PARAMETERS = Base.CodegenParams(gcstack_arg=false, safepoint_on_entry=false)

function callees(signature)
    code, _ = only(Base.code_typed_by_type(signature))
    calls = (code.code[i] for i in eachindex(code.code) if code.ssavaluetypes[i] !== Union{})
    signatures = [call.args[1].def.specTypes for call in calls if Meta.isexpr(call, :invoke)]
    filter(signature -> !(signature.parameters[1] <: Type{<:Exception}), signatures)
end

# Each use of a method has its own number. What they share is the name, and the types of the parameters.
function stable_name(name, parameters)
    plain = replace(parameters, r"\w\(.*?\)|%\".*?\"" => "")
    types = (m.match for m in eachmatch(r"(?<=^|, )\w+", plain))
    name == "program" ? "@program" : "@\"$name.$(join(types, '.'))\""
end

# A device has no run-time system. So, as Julia's GPU packages do, this makes a trap of each block that throws.
function device_ir(signature)
    f, types = signature.parameters[1].instance, Tuple{signature.parameters[2:end]...}
    ir = sprint(io -> code_llvm(io, f, types; raw=true, dump_module=true, debuginfo=:none, params=PARAMETERS))
    ir = replace(ir, r"(?ms)^define [^\n]*@\"?jfptr_.*?^}" => "")
    ir = replace(ir, r"(?m)(^  .*\n)+(?=  unreachable)" => "  call void @llvm.trap()\n")
    ir = replace(ir, r"(?m)^  .*%(thread_ptr|tls_p|gcframe|frame\.prev|task\.).*\n" => "") # the collector's roots
    for m in collect(eachmatch(r"(?m)^de[^@]*(@\"?(?:julia|j)_(.+?)_\d+\"?)\((.*)\)", ir))
        ir = replace(ir, m[1] * "(" => stable_name(m[2], m[3]) * "(")
    end
    ir
end

include(abspath(ARGS[1]))
signatures = Any[Tuple{typeof(program),UInt32,UInt32}]
for (i, signature) in enumerate(signatures)
    write(joinpath(ARGS[2], "$i.ll"), device_ir(signature))
    union!(signatures, callees(signature))
end

result(id) = try program(UInt32(id), UInt32(9)) catch; 0xcdcdcdcd end
println("main[0]: ", join(map(result, 0:15), ' '))
