rank: 60
possible: ran("mortality")
