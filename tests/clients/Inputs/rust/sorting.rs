// The sorts and searches of slices, some of which are recursive.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Record {
    group: u8,
    name: &'static str,
    weight: i64,
}

fn run(id: u32, n: u32) -> u32 {
    let mut state = id + 1;
    let mut random = || {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        state >> 12
    };
    let mut words: [u32; 150] = core::array::from_fn(|_| random() % 1000);
    let mut reals = words.map(|x| x as f32 - 500.0);
    let mut records: [Record; 40] = core::array::from_fn(|_| Record {
        group: random() as u8 % 4,
        name: ["oak", "ash", "oaks", ""][random() as usize % 4],
        weight: -i64::from(random()),
    });
    let words = &mut words[..(n * id + 10) as usize];
    words.sort_unstable();
    records.sort_unstable();
    let median = *reals.select_nth_unstable_by(75, f32::total_cmp).1;
    let place = words.binary_search(&1001).unwrap_err() + words.partition_point(|x| *x < 400);
    let keys = records.iter().map(|record| record.weight as u32 ^ record.name.len() as u32);
    words.iter().copied().chain(keys).fold(median.to_bits() + place as u32, |hash, x| hash.wrapping_mul(31) ^ x)
}
