"""`[[function]]` and `[[class]]`: calls are made on the reference and on the work, and compared.

A case is a few lines of Python, such as `search(3, (1, 5))`. `inside` runs them in the sandbox and prints a
record of each as text. Everything else happens outside, where the answers are.
"""
