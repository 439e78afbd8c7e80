//! Shaders and scenes are embedded, so a change to one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets");

    // Tests that read the reference data show as ignored, rather than passing, where there is none.
    println!("cargo::rustc-check-cfg=cfg(shoal_data)");
    println!("cargo::rerun-if-env-changed=SHOAL_DATA");
    if std::env::var_os("SHOAL_DATA").is_some() {
        println!("cargo::rustc-cfg=shoal_data");
    }
}
