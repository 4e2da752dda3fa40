// 128-bit integers, the checked, wrapping and saturating operations, and the exact ones on floats.

fn power_mod(mut base: u128, mut exponent: u32, modulus: u64) -> u128 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * base % u128::from(modulus);
        }
        base = base * base % u128::from(modulus);
        exponent >>= 1;
    }
    result
}

fn run(id: u32, n: u32) -> u32 {
    let wide = u128::from(id + 1).wrapping_mul(0x2360ed051fc65da44385df649fccf645);
    let (signed, word, byte) = (wide as i128, (wide >> 40) as u64, wide as i8);
    let real = signed as f64;
    let results = [
        power_mod(word.into(), n, u64::MAX - 58),
        wide.rotate_right(id * 9).swap_bytes() ^ wide.reverse_bits(),
        u128::from(wide.leading_zeros() + wide.count_ones() * 256 + (wide << id).trailing_zeros() * 65536),
        signed.div_euclid(-i128::from(word)) as u128,
        signed.checked_mul(id as i128 - 2).unwrap_or(7) as u128,
        signed.saturating_add(i128::MAX / 2).abs_diff(-5) >> n,
        u128::from(word.ilog10() + n.saturating_pow(id) / 2),
        u128::from(word.overflowing_mul(word >> (id * 4)).1),
        (byte.saturating_mul(3) as u128) ^ (byte.rem_euclid(7) as u128),
        u128::from(u32::from_be_bytes(wide.to_le_bytes()[id as usize % 12..][..4].try_into().unwrap())),
        u128::from(real.to_bits()) + u128::from((wide as f32).to_bits()),
        (real * 4.0) as i128 as u128,
        ((real as f32) as u8 as u128) + (f32::from(byte) * 300.5) as i16 as u16 as u128,
        u128::from((f32::from(byte) % 7.5).abs().clamp(0.5, 6.0).copysign(real as f32).max(-3.0).to_bits()),
        real.total_cmp(&1e37) as i8 as u128,
        core::time::Duration::from_nanos(word).saturating_mul(n).as_micros(),
    ];
    let hash = results.iter().fold(0u128, |hash, x| (hash ^ x).wrapping_mul(0x1000000000000000000013b).rotate_left(29));
    (hash ^ hash >> 32 ^ hash >> 64 ^ hash >> 96) as u32
}
