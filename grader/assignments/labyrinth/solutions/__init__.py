"""All that needs the reference simulator. The student kit leaves this package out."""
