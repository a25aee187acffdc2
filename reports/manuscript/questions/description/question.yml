# The question of last resort, which any study can answer.
rank: 100
possible: "true"
