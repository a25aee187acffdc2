# Writes terms.json: splines, interactions, quartiles and Rubin's rules, from sample.csv.
# Run from this folder: Rscript terms.R. Debian: r-cran-{survey,survival,mitools,jsonlite}
suppressMessages({library(survey); library(survival); library(splines); library(mitools)})
d <- read.csv("sample.csv")
d$band <- cut(d$sbp, c(0, 115, 135, 999), c("low", "mid", "high"))
design <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = d)
strict <- glm.control(epsilon = 1e-14, maxit = 100)
percentiles <- function(at) unname(coef(svyquantile(~urea, design, at, ci = FALSE)))

knots <- percentiles(c(0.05, 0.35, 0.65, 0.95))
middle <- percentiles(0.5)
at <- c(3, 4.5, 7)
bend <- function(x) ns(x, knots = knots[2:3], Boundary.knots = knots[c(1, 4)])
# The same space of curves, with the straight line apart from the two columns that bend.
curved <- function(x) bend(x)[, 1:2]
# The Wald test of regTermTest, which can't find these terms in a Cox model.
tested <- function(fit, pattern) {
  own <- grep(pattern, names(coef(fit)))
  statistic <- c(coef(fit)[own] %*% solve(vcov(fit)[own, own], coef(fit)[own])) / length(own)
  df <- if (inherits(fit, "coxph")) fit$degf.resid else fit$df.residual
  list(statistic = statistic, p = pf(statistic, length(own), df, lower.tail = FALSE))
}
spline <- function(fitter, outcome) {
  fit <- fitter(reformulate(c("bend(urea)", "age"), outcome))
  own <- grep("^bend", names(coef(fit)))
  rise <- bend(at) - bend(rep(middle, length(at)))
  apart <- fitter(reformulate(c("urea", "curved(urea)", "age"), outcome))
  list(curve = list(estimate = c(rise %*% coef(fit)[own]),
                    se = sqrt(diag(rise %*% vcov(fit)[own, own] %*% t(rise)))),
       nonlinearity = tested(apart, "^curved"))
}
crossed <- function(fitter, outcome) {
  fit <- fitter(reformulate(c("urea * band", "age"), outcome))
  own <- grep(":", names(coef(fit)))
  list(products = list(estimate = unname(coef(fit)[own]), se = unname(sqrt(diag(vcov(fit)))[own])),
       test = tested(fit, ":"))
}
models <- list(
  linear = list(function(f) svyglm(f, design), "clock"),
  logistic = list(function(f) svyglm(f, design, family = quasibinomial(), control = strict), "disease"),
  cox = list(function(f) svycoxph(f, design), "Surv(months, died)"))

edges <- percentiles(1:3 / 4)
by_quartile <- svyglm(clock ~ quartile + age, update(design, quartile = cut(urea, c(-Inf, edges, Inf))))

# Three stand-ins for imputations, which differ in the covariate.
fits <- lapply(c("albumin", "sbp", "age"), function(name) lm(reformulate(c("smoker", name), "clock"), d))
pooled <- MIcombine(lapply(fits, function(fit) coef(fit)["smoker"]),
                    lapply(fits, function(fit) vcov(fit)["smoker", "smoker", drop = FALSE]))

jsonlite::write_json(auto_unbox = TRUE, digits = 12, pretty = TRUE, path = "terms.json", list(
  "coding" = list(knots = knots, median = middle, edges = edges, sd = sqrt(svyvar(~urea, design)[[1]])),
  "spline" = c(list(at = at), lapply(models, function(model) do.call(spline, model))),
  "interaction" = lapply(models, function(model) do.call(crossed, model)),
  "quartiles" = list(estimate = unname(coef(by_quartile)[2:4]), se = unname(SE(by_quartile)[2:4])),
  "MIcombine" = list(estimates = sapply(fits, function(fit) coef(fit)[["smoker"]]),
                     variances = sapply(fits, function(fit) vcov(fit)["smoker", "smoker"]),
                     estimate = coef(pooled)[[1]], se = sqrt(vcov(pooled)[[1]]), df = pooled$df[[1]])))
