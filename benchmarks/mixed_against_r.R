# Fits the models of mixed_against_r.py to one table, and prints lme4's numbers as JSON.
suppressMessages(library(lme4))
visits <- read.csv(commandArgs(TRUE)[1])
exact <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10), calc.derivs = FALSE)
fitted <- function(random) {
  formula <- as.formula(paste("y ~ years * group + age +", random))
  seconds <- system.time(fit <- lmer(formula, visits, control = exact))[["user.self"]]
  terms <- c("years", "group", "age", "years:group")
  list(estimates = fixef(fit)[terms], errors = sqrt(diag(vcov(fit)))[terms],
       sds = c(attr(VarCorr(fit)$id, "stddev"), sigma(fit)), seconds = seconds)
}
cat(jsonlite::toJSON(list(intercepts = fitted("(1 | id)"), slopes = fitted("(years | id)")), digits = NA))
