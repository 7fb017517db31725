"""How alike programs are. Nothing here runs them."""
