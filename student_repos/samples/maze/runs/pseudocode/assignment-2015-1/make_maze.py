# Sample: pseudocode.
procedure maze(cell):
    mark cell as visited
    for each neighbour of cell, in random order
        if neighbour is not visited then maze(neighbour)
