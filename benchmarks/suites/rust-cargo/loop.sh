cp -r "$ASSIGNMENT/Cargo.toml" "$ASSIGNMENT/tests" .
cargo test --offline 2>&1
