# Refits a study of one continuous exposure with the survey package. Run by exposure_against_r.py.
# Usage: Rscript exposure_against_r.R FOLDER, which holds rows.csv, imputed.csv and plan.json.
suppressMessages({library(survey); library(survival); library(splines); library(mitools)})
options(survey.lonely.psu = "adjust")
folder <- commandArgs(TRUE)[1]
plan <- jsonlite::fromJSON(file.path(folder, "plan.json"), simplifyVector = FALSE)
read <- function(name) read.csv(file.path(folder, name), na.strings = "", stringsAsFactors = TRUE)
d <- read("rows.csv")
imputations <- if (plan$imputed) read("imputed.csv")
d$row <- seq_len(nrow(d))
d$x <- if (plan$log2) log2(d$amount) else d$amount
models <- lapply(plan$models, unlist)
last <- models[[length(models)]]
headline <- plan$clocks[[1]]

started <- proc.time()
seconds <- list()
lap <- function(name) {
  seconds[[name]] <<- sum((proc.time() - started)[1:2])
  started <<- proc.time()
}

# The design is declared on every row, and each analysis is a subset of it.
declare <- function(weight) {
  d$w <- ifelse(is.na(weight), 0, weight)
  svydesign(~psu, strata = ~stratum, weights = ~w, nest = TRUE, data = d)
}
domain <- function(design, columns, among = TRUE) {
  rows <- design$variables
  design <- design[which(among & rows$w > 0 & complete.cases(rows[columns])), ]
  design$variables <- droplevels(design$variables)
  design
}
found <- list()
record <- function(key, estimate, se, p_r = NA) {
  found[[length(found) + 1]] <<- data.frame(key, estimate = c(estimate), se = c(se), p_r)
}
own <- function(fit, pattern) grep(pattern, names(coef(fit)))
keep <- function(key, fit, pattern, scale = 1) {
  j <- own(fit, pattern)
  record(key, coef(fit)[j] * scale, sqrt(diag(vcov(fit)))[j] * scale)
}
# The Wald test of regTermTest.
test <- function(key, fit, pattern) {
  j <- own(fit, pattern)
  statistic <- c(coef(fit)[j] %*% solve(vcov(fit)[j, j], coef(fit)[j])) / length(j)
  df <- if (inherits(fit, "svycoxph")) fit$degf.resid else fit$df.residual
  record(key, statistic, NA, pf(statistic, length(j), df, lower.tail = FALSE))
}
percentiles <- function(column, design, at) {
  unname(coef(svyquantile(reformulate(column), design, at, ci = FALSE)))
}
# Harrell's knots for this many people or events, and all but one column of their spline.
knots_of <- function(column, design, size) {
  at <- list(c(10, 50, 90), c(5, 35, 65, 95), c(5, 27.5, 50, 72.5, 95))
  percentiles(column, design, at[[findInterval(size, c(0, 100, 1000))]] / 100)
}
bend <- function(x, knots) {
  inner <- knots[-c(1, length(knots))]
  ns(x, knots = inner, Boundary.knots = range(knots))[, seq_along(inner), drop = FALSE]
}
bend_term <- function(column, knots) sprintf("bend(%s, c(%s))", column, toString(sprintf("%.17g", knots)))
spread <- function(column, design) sqrt(svyvar(reformulate(column), design)[[1]])
in_quartiles <- function(design, edges) {
  design$variables$quartile <- cut(design$variables$amount, c(-Inf, edges, Inf))
  design$variables$rank <- as.integer(design$variables$quartile)
  design
}
adjusters <- function(names, design) {
  names[vapply(names, function(name) length(unique(design$variables[[name]])) > 1, TRUE)]
}

# The exposure against age acceleration.
exposed <- declare(d$exposure_weight)
complete <- domain(exposed, c("x", headline, last))
edges <- percentiles("amount", complete, 1:3 / 4)
knots <- knots_of("x", complete, nrow(complete))
middle <- percentiles("x", complete, 0.5)
sd <- spread("x", complete)
exposed <- in_quartiles(exposed, edges)

regress <- function(outcome, terms, covariates, design, odds = FALSE) {
  by_age <- if (length(adjusters("sex", design))) "sex * ns(age, 4)" else "ns(age, 4)"
  formula <- reformulate(c(terms, by_age, adjusters(covariates, design)),
                         if (odds) sprintf("I(%s > 0)", outcome) else outcome)
  if (!odds) return(svyglm(formula, design))
  svyglm(formula, design, family = quasibinomial(), control = glm.control(1e-12, 100))
}
for (clock in plan$clocks) {
  design <- domain(exposed, c("x", clock, last))
  for (odds in c(FALSE, TRUE)) for (number in seq_along(models)) {
    key <- function(term) paste("models", clock, if (odds) "odds_ratio" else "gap_years", number, term)
    on <- function(terms) regress(clock, terms, models[[number]], design, odds)
    line <- on("x")
    keep(key("unit"), line, "^x$")
    keep(key("sd"), line, "^x$", sd)
    keep(key(paste0("Q", 2:4)), on("quartile"), "^quartile")
    keep(key("trend"), on("rank"), "^rank$")
    curved <- on(c("x", bend_term("x", knots)))
    test(key("nonlinearity"), curved, "^bend")
    if (!odds && number == length(models)) {
      grid <- seq(min(knots), max(knots), length.out = plan$points)
      rise <- cbind(grid - middle, bend(grid, knots) - bend(rep(middle, plan$points), knots))
      j <- own(curved, "^x$|^bend")
      record(paste("curves", clock, seq_along(grid)), rise %*% coef(curved)[j],
             sqrt(diag(rise %*% vcov(curved)[j, j] %*% t(rise))))
    }
  }
  for (name in names(plan$subgroups)) {
    column <- plan$subgroups[[name]]
    known <- domain(design, column)
    for (level in levels(known$variables[[column]])) {
      fit <- regress(clock, "x", last, domain(known, "x", known$variables[[column]] == level))
      keep(paste("subgroups", clock, name, level), fit, "^x$")
    }
    test(paste("interaction", clock, name), regress(clock, paste("x *", column), last, known), "^x:")
  }
}
unweighted <- domain(declare(1 * (d$exposure_weight > 0)), c("x", headline, last))
keep("sensitivity unweighted", regress(headline, "x", last, unweighted), "^x$")
keep("sensitivity unlimited", regress("unlimited", "x", last, complete), "^x$")
well <- domain(complete, "x", complete$variables$ill == 0)
keep("sensitivity without_illness", regress(headline, "x", last, well), "^x$")

# Draws can't be repeated here, so R is given the completed data, and fits and pools them.
if (plan$imputed) {
  candidates <- domain(exposed, c("x", headline))
  fits <- lapply(split(imputations, imputations$draw), function(filled) {
    columns <- setdiff(names(filled), c("draw", "row"))
    candidates$variables[columns] <- filled[match(candidates$variables$row, filled$row), columns]
    lapply(c(x = "x", quartile = "quartile", rank = "rank"),
           function(term) regress(headline, term, last, candidates))
  })
  pooled <- function(term) MIcombine(lapply(fits, `[[`, term))
  keep("imputed unit", pooled("x"), "^x$")
  keep("imputed sd", pooled("x"), "^x$", sd)
  keep(paste0("imputed Q", 2:4), pooled("quartile"), "^quartile")
  keep("imputed trend", pooled("rank"), "^rank$")
}
lap("exposure")

# Acceleration and the exposure against each endpoint.
everyone <- declare(d$weight)
models <- lapply(plan$cox_models, unlist)
last <- models[[length(models)]]
# Fine and Gray's rows. The age spline is made first, so that its knots are those of the people.
staying_at_risk <- function(design, follow_up, competing, columns) {
  rows <- design$variables
  people <- data.frame(rows[c("psu", "stratum", "w", "sex", columns)], age = unclass(ns(rows$age, 4))[, ],
                       time = rows[[follow_up[1]]], state = factor(rows[[follow_up[2]]] + 2 * competing, 0:2))
  expanded <- finegray(Surv(time, state) ~ ., people, etype = "1")
  svydesign(~psu, strata = ~stratum, weights = ~I(w * fgwt), nest = TRUE, data = expanded)
}
fine_gray <- function(term, covariates, design) {
  adjust <- c("sex", paste0("age.", 1:4), covariates)
  svycoxph(reformulate(c(term, adjust), "Surv(fgstart, fgstop, fgstatus)"), design)
}
for (number in seq_along(plan$endpoints)) {
  endpoint <- plan$endpoints[[number]]
  follow_up <- paste0(c("time", "event"), number)
  cox <- function(terms, covariates, design) {
    adjust <- c(adjusters("sex", design), "ns(age, 4)", adjusters(covariates, design))
    svycoxph(reformulate(c(terms, adjust), sprintf("Surv(%s, %s)", follow_up[1], follow_up[2])), design)
  }
  for (clock in plan$clocks) {
    design <- domain(everyone, c(follow_up, clock, last))
    clock_sd <- spread(clock, domain(everyone, clock))
    late <- domain(design, clock, design$variables[[follow_up[1]]] > 2)
    fits <- c(lapply(models, function(covariates) cox(clock, covariates, design)),
              list(late = cox(clock, last, late)))
    key <- function(model, per, measure = "hazard_ratio") {
      paste("hazards", endpoint, clock, measure, model, per)
    }
    for (model in names(fits)) keep(key(model, c("year", "sd")), fits[[model]], clock, c(1, clock_sd))
    if (clock == headline) {
      design$variables$quarter <- design$variables[[paste0("quarter", number)]]
      for (model in names(models)) {
        keep(key(model, paste0("Q", 2:4)), cox("quarter", models[[model]], design), "^quarter")
        keep(key(model, "trend"), cox("as.integer(quarter)", models[[model]], design), "quarter")
      }
      primary <- names(models)[length(models)]
      at <- knots_of(clock, design, sum(design$variables[[follow_up[2]]]))
      curved <- cox(c(clock, bend_term(clock, at)), last, design)
      test(key(primary, "nonlinearity"), curved, "^bend")
      competing <- design$variables[[paste0("competing", number)]]
      if (any(competing == 1)) {
        expanded <- staying_at_risk(design, follow_up, competing, c(clock, "quarter", last))
        for (model in unique(c(names(models)[1], primary))) {
          fit <- fine_gray(clock, models[[model]], expanded)
          keep(key(model, c("year", "sd"), "subdistribution"), fit, clock, c(1, clock_sd))
        }
        fit <- fine_gray("quarter", last, expanded)
        keep(key(primary, paste0("Q", 2:4), "subdistribution"), fit, "^quarter")
      }
    }
    for (name in if (clock == headline) names(plan$subgroups)) {
      groups <- design$variables[[plan$subgroups[[name]]]]
      for (level in levels(groups)) {
        fit <- cox(clock, last, domain(design, clock, groups == level))
        keep(paste("hazard_subgroups", endpoint, name, level), fit, clock, clock_sd)
      }
    }
  }
  design <- domain(exposed, c(follow_up, "x", headline, last))
  design <- in_quartiles(design, percentiles("amount", design, 1:3 / 4))
  further <- c(models, list(with_acceleration = c(last, headline)))
  for (model in names(further)) {
    key <- function(term) paste("exposure_hazards", endpoint, model, term)
    keep(key(c("unit", "sd")), cox("x", further[[model]], design), "^x$", c(1, spread("x", design)))
    keep(key(paste0("Q", 2:4)), cox("quartile", further[[model]], design), "^quartile")
  }
}
lap("hazards")

# Mediation's two paths to an endpoint, for a doubling of the exposure or else for its SD.
for (number in which(plan$endpoints %in% plan$mediated)) {
  follow_up <- paste0(c("time", "event"), number)
  covariates <- union(last, unlist(tail(plan$models, 1)))
  design <- domain(exposed, c(follow_up, "x", headline, covariates))
  key <- function(measure) paste("mediation", plan$endpoints[[number]], measure)
  step <- if (plan$log2) 1 else spread("x", design)
  keep(key("gap_years"), regress(headline, "x", covariates, design), "^x$", step)
  onwards <- reformulate(c(headline, "x", "sex * ns(age, 4)", adjusters(covariates, design)),
                         sprintf("Surv(%s, %s)", follow_up[1], follow_up[2]))
  keep(key("hazard_ratio"), svycoxph(onwards, design), headline, spread(headline, domain(everyone, headline)))
}

write.csv(do.call(rbind, found), file.path(folder, "r.csv"), row.names = FALSE)
jsonlite::write_json(seconds, file.path(folder, "seconds.json"), auto_unbox = TRUE)
