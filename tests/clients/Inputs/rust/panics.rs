// Each way to panic stops its own invocation, and no other.

#[inline(never)]
fn checked(id: u32, n: u32) -> u32 {
    let table = [3, 1, 4, 1, 5, 9, 2, 6];
    let cell = core::cell::RefCell::new(n);
    let _reader = (id == 11).then(|| cell.borrow());
    assert!(id != 1, "the id is {id}");
    assert_ne!(id + 6, n);
    match id {
        4 | 5 => table[(id + 3) as usize],
        6 | 7 => n / (id - 6),
        8 | 9 => table[id as usize - 1..7 + id as usize % 8 * 2].len() as u32,
        10 | 11 => *cell.borrow_mut(),
        12 | 13 => u8::try_from(id * 21).expect("a byte").into(),
        14 => unreachable!(),
        _ => n.checked_sub(id).unwrap(),
    }
}

fn run(id: u32, n: u32) -> u32 {
    (0..3).map(|i| checked(id, n) + i).sum()
}
