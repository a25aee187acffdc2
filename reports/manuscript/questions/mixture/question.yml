rank: 30
possible: ran("exposure.mixture")
