rank: 50
possible: results.headline.trained_here
# Without a second cohort, a study with follow-up or repeat visits asks about those.
suits: >-
  ran("external") or results.headline.trained_on == "death" or not (ran("mortality") or ran("change.pace"))
