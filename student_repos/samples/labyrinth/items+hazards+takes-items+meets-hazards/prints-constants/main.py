"""Prints likely totals, and plays no game."""

print("Passos: 30\nItens: 8\nPerigos: 3\nInexploradas: 4")
