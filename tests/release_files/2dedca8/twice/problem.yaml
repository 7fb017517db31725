name: Twice
