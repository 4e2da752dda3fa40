// Traits, as generics and as objects, closures behind references, and pointers to functions.
use core::any::Any;
use core::ops::{Add, Mul};

#[derive(Clone, Copy)]
struct Point<T>(T, T);

impl<T: Add<Output = T> + Mul<Output = T>> Mul for Point<T> {
    type Output = T;
    fn mul(self, other: Self) -> T {
        self.0 * other.0 + self.1 * other.1
    }
}

trait Shape: Any {
    fn area(&self) -> u32;
    fn grow(&mut self, by: u16, twice: bool);
    fn corners(&self) -> Option<u8> {
        None
    }
}

struct Square(u32);
struct Strip(Point<u16>, u8);
struct Dot;

impl Shape for Square {
    fn area(&self) -> u32 {
        self.0.pow(2)
    }
    fn grow(&mut self, by: u16, twice: bool) {
        self.0 += u32::from(by) << u32::from(twice);
    }
    fn corners(&self) -> Option<u8> {
        Some(4)
    }
}

impl Shape for Strip {
    fn area(&self) -> u32 {
        u32::from(self.0 * Point(2, self.1.into()))
    }
    fn grow(&mut self, by: u16, _: bool) {
        self.0.1 += by;
    }
}

impl Shape for Dot {
    fn area(&self) -> u32 {
        1
    }
    fn grow(&mut self, _: u16, _: bool) {}
}

#[inline(never)]
fn visit(shapes: &[&mut dyn Shape], visitor: &mut dyn FnMut(&dyn Shape)) {
    shapes.iter().for_each(|shape| visitor(&**shape));
}

static STEPS: [fn(u32) -> u32; 3] = [u32::reverse_bits, |x| x / 3, u32::isqrt];

fn run(id: u32, n: u32) -> u32 {
    let mut shapes: [&mut dyn Shape; 3] = [&mut Square(id), &mut Strip(Point(n as u16, 3), id as u8), &mut Dot];
    shapes.swap(0, id as usize % 3);
    shapes[id as usize % 2].grow(n as u16, id > 7);
    let mut total = 0;
    visit(&shapes, &mut |shape| {
        total = total * 3 + shape.area() + shape.corners().map_or(0, u32::from) + size_of_val(shape) as u32;
    });
    let side = (&*shapes[0] as &dyn Any).downcast_ref::<Square>().map_or(0, |square| square.0);
    let (mut up, mut down) = (0..n, (id..20).rev().step_by(3));
    let numbers: &mut dyn Iterator<Item = u32> = if id % 2 == 0 { &mut up } else { &mut down };
    STEPS[id as usize % 3](total * 100 + side) ^ numbers.sum::<u32>()
}
