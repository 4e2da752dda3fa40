# Structs, tuples, small unions, closures and loops.
struct Particle
    position::NTuple{3,Float32}
    velocity::NTuple{3,Float32}
    charge::Int8
    is_alive::Bool
end

@noinline function step(p::Particle, dt)
    position = p.position .+ dt .* p.velocity
    Particle(position, map((x, v) -> abs(x) > 4 ? -v : v, position, p.velocity), -p.charge, maximum(position) < 5)
end

@noinline first_above(values, limit) = findfirst(>(limit), values)
@noinline halve(x) = iseven(x) ? x ÷ 2 : x * 0.5f0

function program(id::UInt32, n::UInt32)
    particles = ntuple(i -> Particle((Float32(i), id * 0.25f0, -1f0), (0.5f0, i - 2f0, 1.5f0), i % Int8, true), Val(4))
    for _ in 1:n
        particles = map(p -> p.is_alive ? step(p, 0.5f0) : p, particles)
    end
    chosen = particles[id%4+1]
    totals = (energy=sum(p -> sum(abs2, p.velocity), particles), alive=count(p -> p.is_alive, particles))
    hash = UInt32(0)
    for (i, x) in enumerate(chosen.position), j in i:2:n
        hash = bitrotate(hash, 5) ⊻ reinterpret(UInt32, x * j)
    end
    place = something(first_above(chosen.position, 2f0), 7)
    hash + (place + 8 * totals.alive + 64 * chosen.charge) % UInt32 + reinterpret(UInt32, totals.energy + halve(Int(id)))
end
