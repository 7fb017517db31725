"""One reader for each kind of source. Each gives a `Draft`, or None if the files are not of its kind."""
