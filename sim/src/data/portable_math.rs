//! Gives rapier the same trigonometry on Linux as in WebAssembly, whichever C library the game runs on.
//!
//! Even with `enhanced-determinism`, rapier calls the C library for a body's principal axes, a convex hull's first
//! triangle, a joint's limits and its tree's upkeep. C libraries differ in the last bit, which is enough to change a
//! collapse. The linker takes these definitions in their place, for all code that is linked into the same file.

#![expect(unsafe_code, reason = "only a symbol of the same name can stand in for the C library's")]

// Hidden symbols are bound when the file is linked, so a host that loads it neither replaces them nor gets them.
std::arch::global_asm!(".hidden acosf", ".hidden cosf", ".hidden sinf", ".hidden sincosf", ".hidden log2f");

#[unsafe(no_mangle)]
extern "C" fn acosf(value: f32) -> f32 {
    libm::acosf(value)
}

#[unsafe(no_mangle)]
extern "C" fn cosf(angle: f32) -> f32 {
    libm::cosf(angle)
}

#[unsafe(no_mangle)]
extern "C" fn sinf(angle: f32) -> f32 {
    libm::sinf(angle)
}

/// The compiler joins a sine and a cosine of one angle into this call.
#[unsafe(no_mangle)]
unsafe extern "C" fn sincosf(angle: f32, sine: *mut f32, cosine: *mut f32) {
    unsafe {
        sine.write(libm::sinf(angle));
        cosine.write(libm::cosf(angle));
    }
}

#[unsafe(no_mangle)]
extern "C" fn log2f(value: f32) -> f32 {
    libm::log2f(value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_standard_functions_give_what_libm_gives() {
        for step in 1..10_000 {
            let value = std::hint::black_box(step as f32 / 10_000.0);
            assert_eq!(value.acos(), libm::acosf(value));
            assert_eq!(value.log2(), libm::log2f(value));
            assert_eq!((value * 6.0).sin_cos(), (libm::sinf(value * 6.0), libm::cosf(value * 6.0)));
        }
    }
}
