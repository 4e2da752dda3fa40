// A stack machine, with enums that hold data, Option, Result, `?` and destructors.
use core::cell::{Cell, RefCell};

#[derive(Clone, Copy, PartialEq)]
enum Op {
    Push(i64),
    Small { low: u8, high: i16 },
    Scale(f32),
    Load(&'static i32),
    Add,
    Divide,
    SkipIf(Option<core::num::NonZeroU8>, bool),
}

enum Fault {
    Underflow,
    Overflow(usize),
    ZeroDivisor { dividend: i64 },
}

#[derive(Default)]
struct Stack {
    items: [Option<i64>; 4],
    depth: usize,
}

impl Stack {
    fn push(&mut self, value: i64) -> Result<(), Fault> {
        *self.items.get_mut(self.depth).ok_or(Fault::Overflow(self.depth))? = Some(value);
        self.depth += 1;
        Ok(())
    }

    fn pop(&mut self) -> Result<i64, Fault> {
        self.depth = self.depth.checked_sub(1).ok_or(Fault::Underflow)?;
        self.items[self.depth].take().ok_or(Fault::Underflow)
    }
}

struct Counted<'a>(&'a Cell<u32>);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}

fn execute(ops: &[Op], stack: &mut Stack, steps: &Cell<u32>) -> Result<i64, Fault> {
    let mut ops = ops.iter();
    while let Some(op) = ops.next() {
        let _step = Counted(steps);
        let value = match *op {
            Op::Push(value) => value,
            Op::Small { low, high } => i64::from(high) << 8 | i64::from(low),
            Op::Scale(factor) => (stack.pop()? as f32 * factor) as i64,
            Op::Load(place) => (*place).into(),
            Op::Add => stack.pop()? + stack.pop()?,
            Op::Divide => {
                let dividend = stack.pop()?;
                dividend.checked_div(stack.pop()?).ok_or(Fault::ZeroDivisor { dividend })?
            }
            Op::SkipIf(Some(count), true) => {
                ops.nth(usize::from(count.get()) - 1);
                continue;
            }
            Op::SkipIf(..) => continue,
        };
        stack.push(value)?;
    }
    stack.pop()
}

static TABLE: [i32; 3] = [-40, 500, 7];

fn run(id: u32, n: u32) -> u32 {
    let ops = [
        Op::Push(i64::from(id % 3)),
        Op::Small { low: id as u8, high: -(n as i16) },
        Op::Load(&TABLE[id as usize % 3]),
        Op::Push(1 << 33),
        Op::SkipIf(core::num::NonZeroU8::new(id as u8 % 4), id > 6),
        Op::Add,
        Op::Scale(0.25),
        Op::Push(3),
        Op::Add,
        Op::Add,
        Op::Divide,
    ];
    let (stack, steps) = (RefCell::new(Stack::default()), Cell::new(0));
    let code = match execute(&ops[usize::from(id % 5 == 4)..], &mut stack.borrow_mut(), &steps) {
        Ok(value) => (value >> 8) as u32,
        Err(Fault::Underflow) => 1,
        Err(Fault::Overflow(depth)) => 10 + depth as u32,
        Err(Fault::ZeroDivisor { dividend }) => dividend as u32,
    };
    code.wrapping_mul(100).wrapping_add(steps.get() * 2 + u32::from(ops.contains(&Op::Load(&7))))
}
