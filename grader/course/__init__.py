"""What the instructor brings: roster, settings, deadlines and overrides."""
