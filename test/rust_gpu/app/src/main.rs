//! Says where the build script wrote.

fn main() {
    print!("{}", env!("OUT_DIR"));
}
