//! Links the Linux binary so that it starts quickly. A hook pays for the start twice at each tool call.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = std::env::var("TARGET").unwrap_or_default();
    if !target.ends_with("-linux-gnu") {
        return;
    }
    // A position-independent binary has the loader rewrite some 45,000 pointers, which takes longer than all of
    // `git --version`. Libraries, the heap and the stack are still placed at random.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the compiler's unwinder linked in, `libgcc_s` need not be loaded.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
}
