//! The build script.

mod checkout;
mod scripts;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // All that the binary is made from, so that the commit that it names has its code.
    for input in ["src", "themes", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    if let Some(source) = checkout::source() {
        println!("cargo::rustc-env=TOOLPRESS_CHECKOUT={source}");
    }
    scripts::write()
}
