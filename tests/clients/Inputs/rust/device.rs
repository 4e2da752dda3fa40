//! Exports the function `run` of the file that $PROGRAM names, for a kernel or a shader to call.
#![no_std]

include!(env!("PROGRAM"));

#[unsafe(no_mangle)]
pub extern "C" fn program(id: u32, n: u32) -> u32 {
    run(id, n)
}

unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
