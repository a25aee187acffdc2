# Writes mediation.json: mediation and a scan in follow_up.csv and sample.csv. Each effect is worked
# out from R's own fits, and its error from how it moves with each sampling unit's weight.
# Run from this folder: Rscript mediation.R
# Debian: r-cran-{survey,survival,jsonlite}
suppressMessages({library(survey); library(survival)})
survey <- function(rows) svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = rows)

# `predictor` fits the outcome, and returns a function that predicts it in changed rows.
effects <- function(d, predictor, low, high) {
  path <- coef(lm(m ~ a + covariate, d, weights = weight))[["a"]]
  predicted <- predictor(d)
  mean_at <- function(a, through) {
    changed <- d
    changed$m <- d$m + path * (through - d$a)
    changed$a <- a
    weighted.mean(predicted(changed), d$weight)
  }
  neither <- mean_at(low, low); mediator <- mean_at(low, high)
  exposure <- mean_at(high, low); both <- mean_at(high, high)
  c(both - neither, (both - mediator + exposure - neither) / 2, (both - exposure + mediator - neither) / 2)
}
with_errors <- function(d, ...) {
  d$weight <- d$weight / mean(d$weight)
  unit <- paste(d$stratum, d$psu)
  moved <- function(one, by) effects(transform(d, weight = weight * (1 + by * (unit == one))), ...)
  slopes <- t(sapply(unique(unit), function(one) (moved(one, 1e-3) - moved(one, -1e-3)) / 2e-3))
  totals <- svytotal(slopes, survey(transform(d[!duplicated(unit), ], weight = 1)))
  list(estimate = effects(d, ...), se = unname(SE(totals)))
}
logistic <- function(d) {
  fit <- glm(disease ~ a + m + covariate, quasibinomial, d, weights = weight, epsilon = 1e-12)
  function(rows) predict(fit, rows, type = "response")
}
linear <- function(d) {
  fit <- lm(sbp ~ a + m + covariate, d, weights = weight)
  function(rows) predict(fit, rows)
}
# The cumulative incidence by time 50, with a step at every event's time.
incidence <- function(d) {
  times <- sort(unique(d$time[d$time <= 50]))
  fits <- lapply(1:2, function(k)
    coxph(Surv(time, cause == k) ~ a + m + covariate, d, weights = weight, model = TRUE, eps = 1e-11))
  function(rows) {
    steps <- lapply(fits, function(fit) {
      so_far <- summary(survfit(fit, se.fit = FALSE), times, extend = TRUE)$cumhaz
      outer(diff(c(0, so_far)), predict(fit, rows, type = "risk", reference = "sample"))
    })
    total <- pmax(steps[[1]] + steps[[2]], 1e-300)
    colSums(exp(total - apply(total, 2, cumsum)) * -expm1(-total) * steps[[1]] / total)
  }
}

s <- transform(read.csv("sample.csv"), m = clock - age, covariate = age)
f <- transform(read.csv("follow_up.csv"), a = z, m = x + z / 2, covariate = as.numeric(site == "a"))
scanned <- sapply(c("glucose", "ferritin", "smoker"), function(name)
  coef(summary(svyglm(reformulate(c(name, "age", "male"), "clock"), survey(s))))[2, ])
jsonlite::write_json(digits = NA, path = "mediation.json", list(
  disease = with_errors(transform(s, a = smoker), logistic, 0, 1),
  amount = with_errors(transform(s, a = albumin), linear, s$albumin, s$albumin + 2),
  endpoint = with_errors(f, incidence, 0, 1),
  scan = list(estimate = unname(scanned[1, ]), se = unname(scanned[2, ]), p = unname(scanned[4, ]))
))
