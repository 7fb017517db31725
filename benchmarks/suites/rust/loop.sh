rustc --edition=2021 --crate-type=rlib --crate-name=roman src/lib.rs
rustc --edition=2021 --test "$ASSIGNMENT/tests/roman.rs" --extern roman=libroman.rlib -o tests
./tests
