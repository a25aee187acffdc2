rank: 80
possible: ran("health") and findings("health").main() | selectattr("is_known") | list
