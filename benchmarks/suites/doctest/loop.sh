"$PYTHON" -m doctest roman.py
