cp "$ASSIGNMENT/test_roman.py" .
PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 "$PYTHON" -m pytest -q
