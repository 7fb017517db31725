"""Rust's `#[test]`, in `tests/` or inside the student's own files, built by rustc."""
