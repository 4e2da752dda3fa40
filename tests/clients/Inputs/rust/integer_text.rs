// The commonest `write!`, of integers and a string.
use core::fmt::{self, Write};

struct Hash(u32);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| hash.wrapping_mul(31) ^ u32::from(byte));
        Ok(())
    }
}

fn run(id: u32, n: u32) -> u32 {
    let mut hash = Hash(0);
    write!(hash, "item {id} of {:5}: {:#x} {}", -(n as i64), id * 77, ["even", "odd"][id as usize % 2]).unwrap();
    hash.0
}
