"""The launcher. It is copied into the sandbox and runs there on the students' interpreter.

So it needs only the standard library of Python 3.9, and imports as little as it can: every module makes
each fork slower. It holds no answers and judges nothing.
"""
