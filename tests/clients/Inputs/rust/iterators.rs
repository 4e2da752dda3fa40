// Iterators, slices, closures and strings.

fn mix(hash: u32, value: u32) -> u32 {
    (hash ^ value).wrapping_mul(16777619).rotate_left(5)
}

fn run(id: u32, n: u32) -> u32 {
    let mut data: [u32; 24] = core::array::from_fn(|i| (i as u32 * 37 + id * 11) % 101);
    let part = &data[id as usize % 5..][..n as usize];
    let evens: u32 = part.iter().filter(|x| *x % 2 == 0).map(|x| x * x).sum();
    let rises = data.windows(2).filter(|pair| pair[0] < pair[1]).count() as u32;
    let dot = part.iter().zip(data.iter().rev()).fold(0, |sum, (a, b)| sum + a * b);
    let (place, _) = data.iter().enumerate().max_by_key(|&(_, x)| x % 17).unwrap();
    let nested: u32 = (0..n).flat_map(|i| (0..i).step_by(2).map(move |j| i * j + id)).take(15).sum();
    let scanned = data.iter().scan(0, |sum, x| Some(core::mem::replace(sum, *sum + x))).skip_while(|x| *x < 300).nth(2);

    data.rotate_left(id as usize);
    data[2..n as usize].reverse();
    data.copy_within(1..n as usize, id as usize % 4);
    let (low, high) = data.split_at_mut(12);
    low[..4].swap_with_slice(&mut high[3..7]);
    data.chunks_exact_mut(5).for_each(|chunk| chunk[0] += chunk[4]);

    let text = ["12,-7,ünï,300", "5,,6,😀 x", " 77 ,8"][id as usize % 3];
    let parsed: i32 = text.split(',').filter_map(|word| word.trim().parse::<i32>().ok()).sum();
    let letters = text.chars().rev().map(|c| c.to_ascii_uppercase() as u32).fold(0, mix);
    let bytes = data.map(|x| x as u8 + 20);
    let facts = [
        core::str::from_utf8(&bytes[..n as usize]).is_ok(),
        text.contains("ünï"),
        text.ends_with(",8"),
        bytes[..n as usize] < bytes[3..],
        data[..id as usize % 3] == data[1..][..id as usize % 3],
        bytes.contains(&(id as u8 + 40)),
    ];

    [evens, rises, dot, place as u32, nested, scanned.unwrap_or(1), parsed as u32, letters]
        .into_iter()
        .chain(data)
        .chain(facts.map(u32::from))
        .fold(0, mix)
}
