"""From findings and decisions to a mark, and to the reasons why a person should look at it."""
