//! Prints what the runners do for the file that $PROGRAM names. A panic leaves the word as the runners fill it.

include!(env!("PROGRAM"));

fn main() {
    print!("main[0]:");
    for id in 0..16 {
        print!(" {}", std::panic::catch_unwind(|| run(id, 9)).unwrap_or(0xcdcdcdcd));
    }
    println!();
}
