# The design of Mamoshina et al. (2019) on NHANES: a clock of blood tests, trained on non-smokers,
# with smokers matched on age and sex, gaps filled by regression, and no survey weights.
# The paper also matched on residence, which NHANES doesn't publish. Ferritin is left out, since
# NHANES measures it mostly in women under 50.
# First run: bioage nhanes --cycles 2001-2016 --out analysis/nhanes
title: Smoking and biological age in NHANES, after Mamoshina et al.
setting: >-
  The National Health and Nutrition Examination Survey of the civilian, non-institutionalised
  population of the United States.
data: nhanes/nhanes.parquet
id: id
age: age
sex: sex
ages: [20, 79]
exclude:
  - {column: not_examined, reason: Interviewed but not examined}
  - {column: pregnant, reason: Pregnant}
exposure: {column: smoking, reference: never, exposed: current, match: []}
imputer: regression
age_bands: [30, 40, 50, 60, 70]
risk_groups: {cholesterol_ratio: 4, glucose: 5}
smallest_group: 1  # The data are public.
markers: [hba1c, bun, glucose, total_cholesterol, hdl, triglycerides, albumin, alt, ast, alp,
  creatinine, bilirubin, total_protein, sodium, potassium, calcium, hemoglobin, rbc, mcv, mchc,
  rdw, platelets, wbc]
units:
  hba1c: '%'
  bun: mg/dL
  glucose: mg/dL
  total_cholesterol: mg/dL
  hdl: mg/dL
  triglycerides: mg/dL
  albumin: g/dL
  alt: U/L
  ast: U/L
  alp: U/L
  creatinine: mg/dL
  bilirubin: mg/dL
  total_protein: g/dL
  sodium: mmol/L
  potassium: mmol/L
  calcium: mg/dL
  hemoglobin: g/dL
  rbc: 10^12/L
  mcv: fL
  mchc: g/dL
  rdw: '%'
  platelets: 10^9/L
  wbc: 10^9/L
  fasting_glucose: mg/dL
