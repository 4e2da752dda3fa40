// Atomics of each width, on the stack and in statics. Each invocation keeps to its own, so that no order matters.
use core::sync::atomic::{Ordering::*, *};

static COUNTS: [AtomicU32; 16] = [const { AtomicU32::new(5) }; 16];
static BYTES: [AtomicU8; 16] = [const { AtomicU8::new(0xf0) }; 16];

fn run(id: u32, n: u32) -> u32 {
    let (count, byte) = (&COUNTS[id as usize], &BYTES[id as usize]);
    let (lock, short, long) = (AtomicBool::new(false), AtomicI16::new(-7), AtomicU64::new(1 << 40));
    let (mut first, mut second) = (id, n);
    let pointer = AtomicPtr::new(&mut first);
    while lock.compare_exchange_weak(false, true, Acquire, Relaxed).is_err() {}
    count.fetch_add(id, Relaxed);
    count.fetch_max(n, AcqRel);
    let before = count.fetch_update(SeqCst, SeqCst, |x| (x % 2 == 0).then_some(x * 3)).unwrap_or(1);
    byte.fetch_nand(id as u8 * 17, Release);
    short.fetch_min(4 - id as i16, Relaxed);
    long.fetch_sub(id.into(), SeqCst);
    if id % 3 == 0 {
        pointer.swap(&mut second, AcqRel);
    }
    fence(SeqCst);
    let chosen = unsafe { *pointer.load(Acquire) };
    let was_locked = lock.swap(false, Release).into();
    [count.load(Acquire), before, byte.load(SeqCst).into(), short.into_inner() as u32, chosen, was_locked]
        .iter()
        .fold((long.load(Relaxed) >> 12) as u32, |hash, x| hash.wrapping_mul(31) ^ x)
}
