fn main() {
    // The samples are embedded, and cargo cannot see that by itself.
    println!("cargo::rerun-if-changed=projects");
}
