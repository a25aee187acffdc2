# Writes the R files that tests/reading/test_files.py reads. Run it in this folder.
cohort <- read.csv("../inputs/clean.csv", check.names = FALSE, colClasses = c(id = "character"))
cohort$sex <- factor(cohort$sex)
cohort$smoker <- c(NA, rep(c(TRUE, FALSE), length.out = 79))
saveRDS(cohort, "cohort.rds")

dated <- data.frame(
  dob = as.Date(c("1950-01-01", NA, "1980-07-01")),
  date = as.POSIXct("2010-01-01 00:30", tz = "Asia/Seoul"),
  mcv = c(90L, NA, 85L)
)
dated$sex <- structure(c(1, 2, 2), labels = c(Male = 1, Female = 2),
                       class = c("haven_labelled", "vctrs_vctr", "double"))
class(dated) <- c("tbl_df", "tbl", "data.frame")
seed <- 1
save(cohort, dated, seed, file = "workspace.rda")
