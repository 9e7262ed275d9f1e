fn main() {
    // `sqlx::migrate!` embeds this folder, and cannot tell cargo so itself.
    println!("cargo:rerun-if-changed=../../migrations");
}
