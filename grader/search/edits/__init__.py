"""Small edits to a program's text. Each replaces one span, so the layout and the comments around it stay.

Nothing here runs a program. `mutations` are the edits that `--mutants` makes to break a right program. The
search for a fix tries those, and the rest of `catalogue`, to mend a wrong one.
"""
