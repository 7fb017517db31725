"""Finding the fewest small edits that mend one submission. It asks the judge, and knows no format.

`search` decides which edit to try next. `bench` tries one version of the work on one case, as cheaply as it
can. `proof` grades a version that has passed every case, and tries it on fresh ones.
"""
