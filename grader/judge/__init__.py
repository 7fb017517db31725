"""From one submission to its findings. The judge knows no format, test framework or language by name.

`submission` finds and builds the program. `examination` then tries it: `schedule` gives the cases to a
`runner`, and `verdicts` turns the trials into a verdict for each check. `findings` adds the evidence.
"""
