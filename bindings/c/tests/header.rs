//! The header is what the source says.

use std::path::Path;

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(root));
    let mut made = Vec::new();
    builder.with_src(root.join("src/lib.rs")).generate().unwrap().write(&mut made);
    let path = root.join("include/topple.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == made, "renew it with `UPDATE_HEADER=1 cargo test -p topple-c`");
}
