rank: 40
possible: ran("scan")
