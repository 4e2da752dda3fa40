# Julia's own maths, which is written in Julia. Each result is rounded, since a device may fuse what the host does not.
function program(id::UInt32, n::UInt32)
    x = (id + 1) * 0.37
    y, z = Float32(x), complex(x, -0.5n)
    results = (
        sin(x), cos(1e12 * id), tan(y), exp(x), exp2(-y), log(x), log1p(y), atan(x, -2.0), asin(y / 8), tanh(x), cbrt(x),
        x^2.5, sqrt(y), hypot(x, 3.0), sinpi(y), abs(z), imag(exp(z)), real(inv(z)), evalpoly(y, (1, 2, 3)),
    )
    foldl((total, r) -> 0x0000001f * total + unsafe_trunc(Int32, floor(64r + 0.3)) % UInt32, results; init=UInt32(0))
end
