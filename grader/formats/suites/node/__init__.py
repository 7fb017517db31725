"""`node:test` files. `adapter` runs in the grader, and `driver.cjs` in the sandbox."""
