rank: 70
possible: ran("change.pace")
