"""An output folder's marks, and the decisions that change them."""
