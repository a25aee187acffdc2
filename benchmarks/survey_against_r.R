# Refits a weighted report's estimates with the survey package. Run by survey_against_r.py.
# Usage: Rscript survey_against_r.R FOLDER, which holds rows.csv and plan.json, and gets r.csv.
suppressMessages({library(survey); library(splines)})
options(survey.lonely.psu = "adjust")
folder <- commandArgs(TRUE)[1]
plan <- jsonlite::fromJSON(file.path(folder, "plan.json"))
d <- read.csv(file.path(folder, "rows.csv"), na.strings = "", check.names = FALSE)
d <- d[!is.na(d$stratum) & !is.na(d$psu), ]

# Everything is derived here, from the table's own columns.
d$analysed <- !is.na(d$analysed)
limited <- function(x) {
  reach <- 5 * mad(x, na.rm = TRUE)
  pmin(pmax(x, median(x, na.rm = TRUE) - reach), median(x, na.rm = TRUE) + reach)
}
d$biological_age <- d$biological_age - d$acceleration + limited(d$acceleration)
d$acceleration <- limited(d$acceleration)
d$gap_acceleration <- limited(d$gap_acceleration)
d$exposure <- factor(d$exposure, plan$levels)
d$body_mass <- ifelse(is.na(d$weight + d$height), d$bmi, d$weight / (d$height / 100)^2)
d$absi <- d$waist / 100 / (d$body_mass^(2 / 3) * sqrt(d$height / 100))
d$whtr <- d$waist / d$height
for (shape in c("absi", "whtr")) {
  edges <- quantile(d[d$analysed, shape], 1:4 / 5, na.rm = TRUE)
  rank <- findInterval(d[[shape]], edges, left.open = TRUE) + 1
  d[[paste0(shape, "_rank")]] <- rank
  d[[paste0(shape, "_group")]] <- factor(paste0("Q", rank), paste0("Q", 1:5))
}
d$disease_count <- rowSums(d[plan$diseases])
d$count_group <- cut(d$disease_count, c(-1, 0, 1, Inf), c("0", "1", "2+"))

# The design is declared on the whole table, and each analysis is a subset of it.
declare <- function(weight) {
  d$w <- ifelse(is.na(d[[weight]]), 0, d[[weight]])
  svydesign(~psu, strata = ~stratum, weights = ~w, nest = TRUE, data = d)
}
whole <- declare("survey_weight")
fasting <- if (length(plan$fasting_markers)) declare("fasting_weight")
domain <- function(columns, among = TRUE, design = whole) {
  design$variables <- design$variables[unique(c(columns, "w"))]
  design[which(d$analysed & among & design$variables$w > 0 & complete.cases(design$variables)), ]
}

found <- list()
record <- function(analysis, key, n, estimate, se, df = NA, back = identity) {
  reach <- qt(0.975, df) * se
  found[[length(found) + 1]] <<- data.frame(
    analysis, key, n, estimate = back(estimate), se,
    ci_low = back(estimate - reach), ci_high = back(estimate + reach))
}
spread <- function(column) {
  sqrt(coef(svyvar(reformulate(column), domain(c(column, "biological_age")))))
}

# Table 1
for (group in plan$groups) for (variable in plan$described) {
  among <- if (group %in% plan$levels) d$exposure %in% group
    else if (group != "all") is.na(d$exposure)
    else !is.na(d$exposure) | length(plan$groups) > length(plan$levels) + 1
  design <- domain(variable, among, if (variable %in% plan$fasting_markers) fasting else whole)
  mean <- svymean(reformulate(variable), design)
  record("Table 1 means", paste(variable, group), nrow(design), coef(mean), c(SE(mean)), degf(design))
}

# The coefficients of `term`, with the model's size and degrees of freedom.
regress <- function(outcome, term, adjust, family = gaussian(), among = TRUE) {
  formula <- reformulate(c(term, adjust), outcome)
  design <- domain(all.vars(formula), among)
  design$variables <- droplevels(design$variables)
  fit <- svyglm(formula, design, family = family, control = glm.control(1e-12, 100))
  own <- 1 + seq_len(max(1, nlevels(design$variables[[term]]) - 1))
  list(n = nrow(design), b = coef(fit)[own], se = SE(fit)[own], df = fit$df.residual)
}
keep <- function(analysis, key, fit, scale = 1, back = identity) {
  record(analysis, key, fit$n, fit$b * scale, fit$se * scale, fit$df, back)
}

for (model in c("age_sex", "adjusted")) for (level in plan$levels[-1]) {
  adjust <- c("sex * ns(age, 4)", if (model == "adjusted") unlist(plan$covariates$exposure))
  pair <- d$exposure %in% c(plan$levels[1], level)
  keep("gap_years", paste(level, model), regress("gap_acceleration", "exposure", adjust, among = pair))
}

covariates <- unlist(plan$covariates$health)
for (model in c("crude", "age_sex", "adjusted")) {
  key <- function(outcome, term, per) paste(outcome, term, model, per)
  # The models of age and sex use the same people as the adjusted ones.
  nested <- function(outcome, term, last, family = gaussian()) {
    if (model == "crude") return(regress(outcome, term, NULL, family))
    adjust <- c("ns(age, 4)", "sex", if (model == "adjusted") last)
    regress(outcome, term, adjust, family, complete.cases(d[last]))
  }
  for (shape in c("absi", "whtr")) {
    on <- function(term) nested("biological_age", term, c(covariates, "body_mass"))
    slope <- on(shape)
    keep("Linear", key(shape, "continuous", "unit"), slope)
    keep("Linear", key(shape, "continuous", "sd"), slope, spread(shape))
    keep("Linear", key(shape, paste0("Q", 2:5), "level"), on(paste0(shape, "_group")))
    keep("Linear", key(shape, "trend", "level"), on(paste0(shape, "_rank")))
  }
  groups <- nested("biological_age", "count_group", covariates)
  keep("Linear", key("disease_count", c("1", "2+"), "level"), groups)

  for (outcome in c("disease_count", plan$diseases)) {
    counted <- outcome == "disease_count"
    fit <- nested(outcome, "biological_age", covariates, if (counted) quasipoisson() else quasibinomial())
    analysis <- if (counted) "Poisson" else "Logistic"
    keep(analysis, key(outcome, "biological_age", "year"), fit, 1, exp)
    if (model != "crude") keep(analysis, key(outcome, "biological_age", "sd"), fit, spread("acceleration"), exp)
  }
}

write.csv(do.call(rbind, found), file.path(folder, "r.csv"), row.names = FALSE)
