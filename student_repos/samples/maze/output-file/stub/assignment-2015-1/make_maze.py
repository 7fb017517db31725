"""Sample: a stub that exits with 0 and writes nothing."""


def main():
    """To do: make the maze."""


main()
