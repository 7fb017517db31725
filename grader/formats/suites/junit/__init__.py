"""JUnit 4 and 5. `inside` holds the driver, which is compiled once on each machine."""
