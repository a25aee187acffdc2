# Writes mixed.csv, a synthetic cohort with irregular visits, and mixed.json, what lme4 computes
# from it. Run from this folder: Rscript mixed.R
# Debian: r-cran-{lme4,jsonlite}
suppressMessages(library(lme4))
set.seed(3)
n <- 70
id <- rep(seq_len(n), sample(1:5, n, TRUE))
years <- round(ave(runif(length(id), 0.3, 2), id, FUN = function(gaps) cumsum(gaps) - gaps[1]), 2)
arm <- sample(c("a", "b", "c"), n, TRUE)[id]
age <- sample(30:70, n, TRUE)[id]
level <- rnorm(n, 0, 4)
pace <- 0.1 * level + rnorm(n, 0, 0.8)
noise <- rnorm(length(id), 0, 1.5)
d <- data.frame(id, years, arm, age,
  y = round(0.2 * age + level[id] + (pace[id] + 0.5 * (arm == "b")) * years + noise, 2),
  # People differ in neither level nor pace, so the variances lie on their boundary.
  flat = round(noise - 0.7 * ave(noise, id), 2))
write.csv(d, "mixed.csv", row.names = FALSE)

exact <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
fitted <- function(outcome, random) {
  fit <- lmer(as.formula(paste(outcome, "~ years * arm + age +", random)), d, control = exact)
  terms <- c("years", "armb", "armc", "years:armb", "years:armc")
  list(estimates = fixef(fit)[terms], errors = sqrt(diag(vcov(fit)))[terms],
       covariance = as.vector(VarCorr(fit)$id), residual_variance = sigma(fit)^2)
}
jsonlite::write_json(digits = NA, auto_unbox = TRUE, pretty = TRUE, path = "mixed.json", list(
  intercepts = fitted("y", "(1 | id)"), slopes = fitted("y", "(years | id)"),
  boundary = fitted("flat", "(1 | id)")))
