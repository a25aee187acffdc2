rank: 20
possible: ran("exposure.models") and results.exposures and findings("exposure").models.exposures[0].terms
