cp "$ASSIGNMENT/test_roman.py" .
"$PYTHON" -m unittest 2>&1
