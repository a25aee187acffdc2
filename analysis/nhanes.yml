# Every chapter but external validation, with all 50 markers and the survey's design.
# First run: bioage nhanes --cycles 2001-2016 --out analysis/nhanes
title: Biological age in NHANES
setting: >-
  The National Health and Nutrition Examination Survey of the civilian, non-institutionalised
  population of the United States.
data: nhanes/nhanes.parquet
id: id
age: age
sex: sex
ages: [20, 79]  # Since 2007, everyone of 80 or more is recorded as 80.
exclude:
  - {column: not_examined, reason: Interviewed but not examined}
  - {column: pregnant, reason: Pregnant}
exposure: {column: smoking, reference: never, exposed: [current, former], dose: pack_years}
diseases: [hypertension, diabetes, kidney_disease, heart_disease, stroke, cancer, copd]
models: [[race, cycle, family_history, education, income_to_poverty]]
groups: [race, cycle]
survival: {time: followup_months, event: died, unit: months}
survey: {weight: survey_weight, stratum: stratum, psu: psu, fasting_weight: fasting_weight}
smallest_group: 1  # The data are public.
markers: [height, weight, bmi, waist, sbp, dbp, pulse, albumin, total_protein, globulin, alt, ast,
  alp, ggt, ldh, bilirubin, creatinine, bun, uric_acid, glucose, triglycerides, calcium,
  phosphorus, iron, sodium, potassium, chloride, bicarbonate, wbc, lymphocyte_pct, monocyte_pct,
  neutrophil_pct, eosinophil_pct, basophil_pct, rbc, hemoglobin, hematocrit, mcv, mch, mchc, rdw,
  platelets, mpv, hba1c, total_cholesterol, hdl, ldl, crp, urine_albumin, urine_creatinine]
units:
  height: cm
  weight: kg
  bmi: kg/m²
  waist: cm
  sbp: mmHg
  dbp: mmHg
  pulse: /min
  albumin: g/dL
  total_protein: g/dL
  globulin: g/dL
  alt: U/L
  ast: U/L
  alp: U/L
  ggt: U/L
  ldh: U/L
  bilirubin: mg/dL
  creatinine: mg/dL
  bun: mg/dL
  uric_acid: mg/dL
  glucose: mg/dL
  triglycerides: mg/dL
  calcium: mg/dL
  phosphorus: mg/dL
  iron: µg/dL
  sodium: mmol/L
  potassium: mmol/L
  chloride: mmol/L
  bicarbonate: mmol/L
  wbc: 10^9/L
  lymphocyte_pct: '%'
  monocyte_pct: '%'
  neutrophil_pct: '%'
  eosinophil_pct: '%'
  basophil_pct: '%'
  rbc: 10^12/L
  hemoglobin: g/dL
  hematocrit: '%'
  mcv: fL
  mch: pg
  mchc: g/dL
  rdw: '%'
  platelets: 10^9/L
  mpv: fL
  hba1c: '%'
  total_cholesterol: mg/dL
  hdl: mg/dL
  ldl: mg/dL
  crp: mg/L
  urine_albumin: mg/L
  urine_creatinine: mg/dL
  fasting_glucose: mg/dL
  ferritin: ng/mL
  cotinine: ng/mL
variables:
  race:
    label: race and ethnicity
    definition: Self-reported, in the five groups that every cycle has.
  education:
    definition: The highest level completed, in five groups.
  income_to_poverty:
    label: income-to-poverty ratio
    definition: Family income divided by the federal poverty guideline, top-coded at 5.
  cycle:
    label: survey cycle
  smoking:
    definition: Never-smokers had smoked under 100 cigarettes in their life. The others were current
      smokers if they smoked every day or on some days, and former smokers if not.
  pack_years:
    label: pack-years
    definition: Packs a day times years of regular smoking, at the rate of the last 30 days or at
      quitting.
  hypertension:
    definition: A self-reported diagnosis of high blood pressure.
  diabetes:
    definition: A self-reported diagnosis, other than in pregnancy. Borderline diabetes was not counted.
  kidney_disease:
    label: kidney disease
    definition: A self-reported diagnosis of weak or failing kidneys.
  heart_disease:
    label: heart disease
    definition: A self-reported diagnosis of heart failure, coronary heart disease, angina or heart
      attack.
  stroke:
    definition: A self-reported diagnosis.
  cancer:
    definition: A self-reported diagnosis of any cancer.
  copd:
    label: COPD
    definition: A self-reported diagnosis of emphysema or chronic bronchitis. The question for 2017-2020
      and later also names chronic obstructive pulmonary disease.
  family_history:
    label: family history
    definition: Diabetes, or a heart attack or angina before the age of 50, in a blood relative. "Unknown"
      was a level of its own.
  died:
    definition: Found by linkage to the National Death Index, up to 31 December 2019.
