"""From a table as its owner saved it to known columns in known units."""
