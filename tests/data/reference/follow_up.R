# Writes follow_up.csv, a synthetic cohort with ties, late entry, competing events, families and a
# survey design, and follow_up.json, what R computes from it. Run from this folder: Rscript follow_up.R
# Debian: r-cran-{survey,survival,jsonlite}
suppressMessages({library(survey); library(survival)})
set.seed(2)
n <- 400
x <- round(rnorm(n), 1)
z <- rbinom(n, 1, 0.4)
entry <- sample(0:20, n, TRUE, c(15, rep(1, 20)))
ends <- cbind(runif(n, 5, 90), rexp(n, exp(-4.3 + 0.5 * x + 0.3 * z)), rexp(n, exp(-4.6 - 0.3 * x)))
d <- data.frame(x, z, entry, time = entry + ceiling(apply(ends, 1, min)),
  cause = apply(ends, 1, which.min) - 1, site = sample(c("a", "b", "c"), n, TRUE),
  family = sample(250, n, TRUE), weight = round(exp(rnorm(n, 6, 0.3))),
  stratum = sample(15, n, TRUE), psu = sample(2, n, TRUE))
write.csv(d, "follow_up.csv", row.names = FALSE)

d$id <- seq_len(n)
d$event <- d$cause == 1
d$state <- factor(d$cause, 0:2, c("censored", "event", "competing"))
survey <- function(rows) svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = rows)
design <- survey(d)
terms <- function(fit) list(estimate = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))))
late <- Surv(entry, time, event) ~ x + z
stratified <- Surv(entry, time, event) ~ x + z + strata(site)
zph <- cox.zph(coxph(stratified, d))$table

expanded <- function(formula, ...) finegray(formula, data = d, etype = "event", ...)
subdistribution <- Surv(fgstart, fgstop, fgstatus) ~ x + z
plain <- expanded(Surv(time, state) ~ .)
delayed <- finegray(Surv(entry, time, state) ~ x + z + family, d, etype = "event", id = id)
plain$both <- plain$fgwt * plain$weight

times <- c(15, 40, 70)
curve <- function(fit) with(summary(fit, times = times),
  list(estimate = surv, se = std.err, ci_low = lower, ci_high = upper, at_risk = n.risk))
incidence <- function(fit) with(summary(fit, times = times), list(estimate = pstate[, 2], se = std.err[, 2]))
means <- function(fit, rows = TRUE) with(list(t = summary(fit, rmean = 60)$table[rows, ]),
  list(estimate = unname(t[, "rmean"]), se = unname(t[, "se(rmean)"])))

# Any statistic's survey variance, from its numerical derivative in each row's weight.
linearised <- function(statistic) {
  influence <- sapply(seq_len(n), function(i) {
    nudged <- function(by) statistic(replace(d$weight, i, d$weight[i] * (1 + by)))
    (nudged(1e-3) - nudged(-1e-3)) / 2e-3
  })
  list(estimate = statistic(d$weight), se = c(SE(svytotal(influence / d$weight, design))))
}
lost <- function(w, rows) with(survfit(Surv(time, state) ~ 1, d[rows, ], weights = w[rows], se.fit = FALSE),
  sum(diff(c(0, pstate[, 2])) * pmax(60 - time, 0)))

# The AUC by counting every pair, with R's inverse-probability-of-censoring weights.
auc <- function(score, w, ipcw) {
  case <- d$time <= 40 & d$event
  control <- d$time > 40 | d$cause == 2
  pairs <- outer((w * ipcw)[case], (w * ipcw)[control])
  sum(pairs * (sign(outer(score[case], score[control], "-")) + 1) / 2) / sum(pairs)
}
ipcw <- rttright(Surv(pmin(time, 40.5), cause > 0 | time > 40) ~ 1, d, weights = weight) / d$weight
rate <- svyratio(~I(event + 0), ~I(time - entry), design)

jsonlite::write_json(auto_unbox = TRUE, digits = 12, pretty = TRUE, path = "follow_up.json", list(
  "cox, entry" = terms(coxph(late, d)),
  "cox, strata" = terms(coxph(Surv(time, event) ~ x + z + strata(site), d)),
  "cox, entry, strata, clusters" = terms(coxph(stratified, d, cluster = family)),
  "cox, entry, strata, survey" = terms(svycoxph(stratified, design)),
  "cox.zph, entry, strata" = list(statistic = unname(zph[1:2, "chisq"]), p = unname(zph[1:2, "p"])),
  "finegray" = terms(coxph(subdistribution, plain, weights = fgwt, cluster = id)),
  "finegray, entry, clusters" = terms(coxph(subdistribution, delayed, weights = fgwt, cluster = family)),
  "finegray, survey" = terms(svycoxph(subdistribution,
    svydesign(~psu, strata = ~stratum, weights = ~both, nest = TRUE, data = plain))),
  "survfit, entry" = curve(survfit(Surv(entry, time, event) ~ 1, d, conf.type = "log-log")),
  "incidence" = incidence(survfit(Surv(time, state) ~ 1, d)),
  "incidence, entry" = incidence(survfit(Surv(entry, time, state) ~ 1, d, id = id)),
  "incidence, survey" = linearised(function(w)
    summary(survfit(Surv(time, state) ~ 1, d, weights = w, se.fit = FALSE), times = 40)$pstate[, 2]),
  "rmean" = means(survfit(Surv(time, event) ~ z, d)),
  "rmean, entry" = means(survfit(Surv(entry, time, event) ~ z, d)),
  "rmean, difference, competing, survey" = linearised(function(w) lost(w, d$z == 0) - lost(w, d$z == 1)),
  "concordance, entry" = with(concordance(Surv(entry, time, event) ~ x, d, reverse = TRUE),
    list(estimate = concordance, se = sqrt(var))),
  "auc, survey" = linearised(function(w) auc(d$x, w, ipcw)),
  "auc, gain, survey" = linearised(function(w) auc(d$x, w, ipcw) - auc(d$z, w, ipcw)),
  "rate" = with(poisson.test(sum(d$event), sum(d$time - d$entry)),
    list(estimate = unname(estimate), ci_low = conf.int[1], ci_high = conf.int[2])),
  "rate, survey" = list(estimate = c(coef(rate))[[1]], se = c(SE(rate) / coef(rate))[[1]])))
