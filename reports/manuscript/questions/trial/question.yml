rank: 10
possible: ran("change.trial") and findings("change").arms
