# Blood cadmium, age acceleration and cardiovascular death in NHANES. It stops at 2014, since
# deaths from stroke are not released for later cycles. PhenoAge needs CRP, which 2011-2014 lacks.
# First run:
#   bioage nhanes --cycles 2005-2014 --add cadmium=PBCD:LBXBCD --out analysis/nhanes-cadmium
title: Blood cadmium, biological age and cardiovascular death in NHANES 2005-2014
setting: >-
  The National Health and Nutrition Examination Survey of the civilian, non-institutionalised
  population of the United States, 2005-2014.
data: nhanes-cadmium/nhanes.parquet
id: id
age: age
sex: sex
ages: [20, 79]
exclude:
  - {column: not_examined, reason: Interviewed but not examined}
  - {column: pregnant, reason: Pregnant}
survey: {weight: survey_weight, stratum: stratum, psu: psu, fasting_weight: fasting_weight}
smallest_group: 1  # The data are public.

clock: panelage
clocks: [phenoage]
exposure:
  column: cadmium
  label: blood cadmium
  unit: µg/L
  scale: log2
  weight: pbcd_weight
  definition: >-
    Measured in whole blood (NHANES variable LBXBCD). In 2013-2014 it was measured in half of
    adults, who have a weight of their own.
models:
  - [race, education, income_to_poverty, cycle]
  - [smoking, alcohol, physical_activity]
subgroups: [sex, race, smoking]
diseases: [hypertension, diabetes, kidney_disease, heart_disease, stroke]
survival:
  - label: cardiovascular death
    time: followup_months
    unit: months
    event: cause
    causes: [heart, stroke]
    definition: >-
      Heart disease or cerebrovascular disease as the underlying cause of death, from linkage to the
      National Death Index up to 31 December 2019.
  - {label: death, time: followup_months, unit: months, event: died}
mediation: [cardiovascular death]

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
  alcohol:
    label: alcohol use
    definition: Over the past year, none, moderate (up to 7 drinks a week in women and 14 in men)
      or heavy.
  physical_activity:
    label: physical activity
    definition: 'Active participants reported any moderate or vigorous leisure-time activity: in the
      past 30 days until 2006, in a typical week from 2007 to 2020, and at any frequency since.'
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
  died:
    definition: Found by linkage to the National Death Index, up to 31 December 2019.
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
