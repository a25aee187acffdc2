# The loop that scan_against_r.py times. Usage: Rscript scan_against_r.R COHORT.csv FOUND.csv
suppressMessages({library(survey); library(splines)})
files <- commandArgs(TRUE)
d <- read.csv(files[1])
exposures <- grep("^x", names(d), value = TRUE)
for (name in c("race", "education", "cycle", "smoking")) d[[name]] <- factor(d[[name]])
d$spline <- ns(d$age, 4)
# The design holds one exposure at a time, so that R isn't slowed by copying the others.
design <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE,
  data = d[setdiff(names(d), exposures)])

spent <- system.time(found <- sapply(exposures, function(name) {
  design$variables$x <- d[[name]]
  fit <- svyglm(y ~ x + male * spline + race + education + cycle + smoking, design)
  c(coef(summary(fit))["x", c(1, 2, 4)], nobs(fit))
}))
found <- setNames(data.frame(t(found)), c("estimate", "se", "p", "n"))
found$seconds <- spent[["user.self"]] + spent[["sys.self"]]
write.csv(found, files[2], row.names = FALSE)
