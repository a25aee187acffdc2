"""One person's page. Its words are in reports/person/."""
