// `write!` to a buffer, with integers, floats, strings and derived Debug. Its objects call each other in a circle.
use core::fmt::{self, Write};

struct Buffer {
    bytes: [u8; 400],
    length: usize,
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.length + text.len();
        self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.length = end;
        Ok(())
    }
}

#[derive(Debug)]
#[allow(dead_code)]
enum Reading {
    Missing,
    Level { name: &'static str, values: [i16; 2], flag: Option<char> },
}

struct Celsius(f32);

impl fmt::Display for Celsius {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:+.2}°C", self.0)
    }
}

fn run(id: u32, n: u32) -> u32 {
    let mut buffer = Buffer { bytes: [0; 400], length: 0 };
    let level = Reading::Level { name: "a\n\"é", values: [id as i16, -3], flag: char::from_digit(id, 10) };
    let reading = if id % 4 == 0 { Reading::Missing } else { level };
    write!(buffer, "{id} {:#06x} {:>width$} {:b}", id * 77, -(n as i64), id, width = id as usize).unwrap();
    write!(buffer, "{:*^9} {}", "mid", u128::MAX >> id).unwrap();
    write!(buffer, "{} {} {:e}", Celsius(id as f32 * 1.7 - 9.0), f64::from(id) * 0.1, f64::from(n << id) * 1e30).unwrap();
    write!(buffer, "{reading:?} {reading:#?}").unwrap();
    buffer.bytes[..buffer.length].iter().fold(0, |hash, byte| hash.wrapping_mul(31) ^ u32::from(*byte))
}
