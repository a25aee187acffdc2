"""How every model allows for age, in the columns of a cohort's analysis frame."""

from bioage.stats.terms import Spline

AGE = Spline("age")
AGE_BY_SEX = Spline("age", by="sex")
