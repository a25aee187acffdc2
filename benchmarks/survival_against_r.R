# Fits the models of survival_against_r.py to rows.csv in the given folder, and writes r.csv.
suppressMessages({library(survey); library(survival); library(splines)})
folder <- commandArgs(TRUE)[1]
d <- read.csv(file.path(folder, "rows.csv"))
d$state <- factor(d$event + 2 * d$competing, 0:2, c("censored", "event", "competing"))
design <- svydesign(~cluster, weights = ~weight, data = d)

terms <- function(fit) list(estimate = coef(fit)[[1]], se = sqrt(vcov(fit)[1, 1]))
at_five_years <- function(fit) summary(fit, times = 5)
means <- function(fit) with(list(t = summary(fit, rmean = 5)$table),
  list(estimate = t[, "rmean"], se = t[, "se(rmean)"]))
subdistribution <- Surv(fgstart, fgstop, fgstatus) ~ x + male

analyses <- list(
  "Cox" = function() terms(coxph(Surv(time, event) ~ x + male + ns(age, 4), d)),
  "Cox, age scale, strata, clusters" = function()
    terms(coxph(Surv(age, exit, event) ~ x + strata(male), d, cluster = cluster)),
  "Cox, age scale, strata, survey" = function()
    terms(svycoxph(Surv(age, exit, event) ~ x + strata(male), design)),
  "Fine-Gray" = function() terms(coxph(subdistribution,
    finegray(Surv(time, state) ~ x + male + id, d, etype = "event"), weights = fgwt, cluster = id)),
  "Fine-Gray, late entry" = function() terms(coxph(subdistribution,
    finegray(Surv(entry, late_exit, state) ~ x + male + cluster, d, etype = "event", id = id),
    weights = fgwt, cluster = cluster)),
  "Kaplan-Meier" = function() with(at_five_years(survfit(Surv(time, event) ~ male, d)),
    list(estimate = surv, se = std.err)),
  "Cumulative incidence" = function() with(at_five_years(survfit(Surv(time, state) ~ male, d)),
    list(estimate = pstate[, 2], se = std.err[, 2])),
  "Restricted mean" = function() means(survfit(Surv(time, event) ~ male, d)),
  "Concordance" = function() with(concordance(Surv(time, event) ~ x, d, reverse = TRUE),
    list(estimate = concordance, se = sqrt(var * nrow(d) / (nrow(d) - 1)))))

found <- lapply(names(analyses), function(name) {
  seconds <- system.time(result <- analyses[[name]]())
  data.frame(analysis = name, result, seconds = seconds[["user.self"]] + seconds[["sys.self"]])
})
write.csv(do.call(rbind, found), file.path(folder, "r.csv"), row.names = FALSE)
