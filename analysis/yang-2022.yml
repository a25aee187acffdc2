# The design of Yang et al. (2022) on NHANES: a clock of check-up results in people of 45 or more,
# set against body shape and disease, without survey weights. The paper's ages reach 90, and it
# names no limit for outliers. Urine albumin stands in for its four dipstick tests, and the
# diseases are NHANES's seven self-reported ones.
# First run: bioage nhanes --cycles 2001-2016 --out analysis/nhanes
title: Biological age and health in NHANES, after Yang et al.
setting: >-
  The National Health and Nutrition Examination Survey of the civilian, non-institutionalised
  population of the United States.
data: nhanes/nhanes.parquet
id: id
age: age
sex: sex
ages: [45, 79]
exclude:
  - {column: not_examined, reason: Interviewed but not examined}
  - {column: pregnant, reason: Pregnant}
eligibility: {marker_missing: 0.8, person_missing: 0.2, outliers: true, outlier_sd: 4}
imputer: auto  # The winner of the trial on simulated gaps, as in the paper.
age_bands: [55, 65, 75]
diseases: [hypertension, diabetes, kidney_disease, heart_disease, stroke, cancer, copd]
covariates: [family_history]
smallest_group: 1  # The data are public.
markers: [sbp, dbp, height, weight, waist, bmi, hemoglobin, wbc, platelets, glucose, alt, ast,
  bilirubin, total_cholesterol, triglycerides, ldl, hdl, urine_albumin]
units:
  sbp: mmHg
  dbp: mmHg
  height: cm
  weight: kg
  waist: cm
  bmi: kg/m²
  hemoglobin: g/dL
  wbc: 10^9/L
  platelets: 10^9/L
  glucose: mg/dL
  alt: U/L
  ast: U/L
  bilirubin: mg/dL
  total_cholesterol: mg/dL
  triglycerides: mg/dL
  ldl: mg/dL
  hdl: mg/dL
  urine_albumin: mg/L
