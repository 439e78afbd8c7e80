//! Shaders and scenes are embedded, so a change to one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets");
}
