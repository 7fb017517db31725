"""`grade import`: from the tests that an instructor has to an ordinary assignment folder.

    files ──read──▶ a Draft ──complete──▶ a Draft with its program and points ──write──▶ the folder

Each kind of source has a small reader in `readers/`. Whatever a step guesses or leaves out goes into the
draft's notes, which the instructor is shown. Only `listing.py` runs anything, and that in the sandbox.
"""
