fn main() {
    // The samples are embedded, and cargo cannot see that by itself.
    println!("cargo::rerun-if-changed=projects");

    // With this manifest, Windows opens no console for a program that is started from the desktop.
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rerun-if-changed=app/topple.manifest");
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{}/app/topple.manifest", env!("CARGO_MANIFEST_DIR"));
        // The main thread gets the 8 MB of stack that it has on Linux and macOS, in place of 1 MB.
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
}
