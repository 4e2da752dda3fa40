# Complex numbers, wide and narrow integers, and half floats. Nothing here rounds differently on a device.
function escape_time(c, limit)
    z = zero(c)
    for i in 1:limit
        z = z^2 + c
        abs2(z) > 4 && return i
    end
    0
end

function program(id::UInt32, n::UInt32)
    c = ComplexF32(id * 0.125f0 - 1.5f0, 0.375f0)
    gaussian = complex(Int(id), -Int(n))^3 * conj(2 + 3im)
    wide = widemul(0x9e3779b97f4a7c15, UInt64(id) + 0xfffffff1)
    small = Float16(id) * Float16(0.3) + Float16(n)
    parts = (
        escape_time(c, 5n), reinterpret(UInt64, imag(c * (0.1 + 2im))), real(gaussian), imag(gaussian),
        wide >> (4id), wide ÷ 1000003, mod(-Int128(wide >> 1), 97), count_ones(wide), bswap(id % UInt16),
        reinterpret(UInt16, small), gcd(6Int(id), 84), fld(-Int(id), 3), cld(id, 4), hash(Int(id)), bitreverse(id),
        unsafe_trunc(Int, round(id * 0.5)), reinterpret(UInt64, mod(id * -1.75, 2.5)), isless(c.re, -0f0),
    )
    foldl((total, part) -> 0x01000193 * total ⊻ part % UInt32 ⊻ (part >> 32) % UInt32, parts; init=UInt32(1))
end
