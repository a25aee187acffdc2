"""What every chapter's figures share. They are drawn from public tables alone."""
