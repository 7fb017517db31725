"""All that knows what earlier releases stored. Each step is applied as the data is read."""
