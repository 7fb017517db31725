"""All that could generate a maze or give away how. The student kit leaves this package out."""
