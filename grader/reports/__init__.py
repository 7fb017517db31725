"""Results in; terminal, HTML, CSV, CI formats and gradebooks out."""
