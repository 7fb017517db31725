# Written by `grade init github`. This mark is advice: the instructor's own run is the record.
name: Check

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "@@python"
@@{compilers}      - name: Install the kit
        run: python -I -m pip install --quiet -r @@requirements
      - name: Check the program
        run: python -I -m grader check --if-begun
