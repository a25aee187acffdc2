"""From result tables to documents: numbers, escaping, templates, Quarto, the output folder."""
