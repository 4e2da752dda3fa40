# Each failed check stops its own invocation, and no other.
@noinline element(values, i) = values[i]

function program(id::UInt32, n::UInt32)
    i = Int(id)
    value = if i < 3
        element((i, 10, Int(n)), 2i)
    elseif i < 5
        (10:2:n+5)[i]
    elseif i < 7
        n ÷ (i - 5)
    elseif i < 10
        Int(UInt8(i * 30))
    elseif i < 13
        unsafe_trunc(Int, sqrt(11f0 - i) + 0.5f0)
    else
        Base.checked_mul(typemax(Int) ÷ 14, i) >> 40
    end
    value % UInt32
end
