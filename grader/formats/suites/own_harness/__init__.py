"""Any other test harness: a command of the instructor's that writes TAP or JUnit XML."""
