# Where NHANES keeps each variable. Years are a cycle's first, but 2019 stands for 2017-2020.

# files: the file's stem from that year on, or null while CDC has none.
# markers: each one's unit, and its names over the years. Names are looked for in the component's
#   own file alone, as LBXHCT is haematocrit in one file and hydroxycotinine in another.
# answers: other variables, under CDC's names, from which the columns in `gives` are derived.
components:
  demographics:
    files: {1999: DEMO}
    answers: [RIDAGEYR, RIAGENDR, RIDRETH1, DMDEDUC2, INDFMPIR, RIDSTATR, RIDEXPRG, WTMEC2YR,
              WTMEC4YR, WTMECPRP, SDMVSTRA, SDMVPSU]
    gives: [race, education, income_to_poverty]
  body measures:
    files: {1999: BMX}
    markers:
      height: {unit: cm, names: [BMXHT]}
      weight: {unit: kg, names: [BMXWT]}
      bmi: {unit: kg/m², names: [BMXBMI]}
      waist: {unit: cm, names: [BMXWAIST]}
  blood pressure:
    files: {1999: BPX, 2019: BPXO}
    markers:
      sbp: {unit: mmHg, names: [BPXSY1, BPXSY2, BPXSY3, BPXSY4, BPXOSY1, BPXOSY2, BPXOSY3],
            readings: true}
      dbp: {unit: mmHg, names: [BPXDI1, BPXDI2, BPXDI3, BPXDI4, BPXODI1, BPXODI2, BPXODI3],
            readings: true}
      pulse: {unit: /min, names: [BPXPLS, BPXOPLS1, BPXOPLS2, BPXOPLS3], readings: true}
  biochemistry:
    files: {1999: LAB18, 2001: L40, 2005: BIOPRO}
    markers:
      albumin: {unit: g/dL, names: [LBXSAL]}
      total_protein: {unit: g/dL, names: [LBXSTP]}
      globulin: {unit: g/dL, names: [LBXSGB]}
      alt: {unit: U/L, names: [LBXSATSI]}
      ast: {unit: U/L, names: [LBXSASSI]}
      alp: {unit: U/L, names: [LBXSAPSI, LBDSAPSI]}
      ggt: {unit: U/L, names: [LBXSGTSI]}
      ldh: {unit: U/L, names: [LBXSLDSI, LBDSLDSI]}
      bilirubin: {unit: mg/dL, names: [LBXSTB, LBDSTB]}
      creatinine: {unit: mg/dL, names: [LBXSCR, LBDSCR]}
      bun: {unit: mg/dL, names: [LBXSBU]}
      uric_acid: {unit: mg/dL, names: [LBXSUA]}
      glucose: {unit: mg/dL, names: [LBXSGL]}
      triglycerides: {unit: mg/dL, names: [LBXSTR]}
      calcium: {unit: mg/dL, names: [LBXSCA]}
      phosphorus: {unit: mg/dL, names: [LBXSPH, LBDSPH]}
      iron: {unit: µg/dL, names: [LBXSIR]}
      sodium: {unit: mmol/L, names: [LBXSNASI]}
      potassium: {unit: mmol/L, names: [LBXSKSI]}
      chloride: {unit: mmol/L, names: [LBXSCLSI]}
      bicarbonate: {unit: mmol/L, names: [LBXSC3SI]}
  blood count:
    files: {1999: LAB25, 2001: L25, 2005: CBC}
    markers:
      wbc: {unit: 10^9/L, names: [LBXWBCSI]}
      lymphocyte_pct: {unit: "%", names: [LBXLYPCT]}
      monocyte_pct: {unit: "%", names: [LBXMOPCT]}
      neutrophil_pct: {unit: "%", names: [LBXNEPCT]}
      eosinophil_pct: {unit: "%", names: [LBXEOPCT]}
      basophil_pct: {unit: "%", names: [LBXBAPCT]}
      rbc: {unit: 10^12/L, names: [LBXRBCSI]}
      hemoglobin: {unit: g/dL, names: [LBXHGB]}
      hematocrit: {unit: "%", names: [LBXHCT]}
      mcv: {unit: fL, names: [LBXMCVSI]}
      mch: {unit: pg, names: [LBXMCHSI]}
      mchc: {unit: g/dL, names: [LBXMC]}
      rdw: {unit: "%", names: [LBXRDW]}
      platelets: {unit: 10^9/L, names: [LBXPLTSI]}
      mpv: {unit: fL, names: [LBXMPSI]}
    answers: [WTPH2YR]
  HbA1c:
    files: {1999: LAB10, 2001: L10, 2005: GHB}
    markers:
      hba1c: {unit: "%", names: [LBXGH]}
  total cholesterol:
    files: {1999: LAB13, 2001: L13, 2005: TCHOL}
    markers:
      total_cholesterol: {unit: mg/dL, names: [LBXTC]}
  HDL cholesterol:
    files: {1999: LAB13, 2001: L13, 2005: HDL}
    markers:
      hdl: {unit: mg/dL, names: [LBDHDL, LBXHDD, LBDHDD]}
  LDL cholesterol:
    files: {1999: LAB13AM, 2001: L13AM, 2005: TRIGLY}
    markers:
      ldl: {unit: mg/dL, names: [LBDLDL]}
  C-reactive protein:
    files: {1999: LAB11, 2001: L11, 2005: CRP, 2011: null, 2015: HSCRP}
    markers:
      crp: {unit: mg/L, names: [LBXCRP, LBXHSCRP], factors: {LBXCRP: 10}}
  urine:
    files: {1999: LAB16, 2001: L16, 2005: ALB_CR}
    markers:
      urine_albumin: {unit: mg/L, names: [URXUMA]}
      urine_creatinine: {unit: mg/dL, names: [URXUCR]}
  fasting glucose:
    files: {1999: LAB10AM, 2001: L10AM, 2005: GLU}
    markers:
      fasting_glucose: {unit: mg/dL, names: [LBXGLU], clock_input: false}
    answers: [WTSAF2YR, WTSAF4YR, WTSAFPRP]
  ferritin:
    files: {1999: LAB06, 2001: L06, 2003: L06TFR, 2005: FERTIN, 2011: null, 2015: FERTIN}
    markers:
      ferritin: {unit: ng/mL, names: [LBXFER, LBDFER], clock_input: false}
  cotinine:
    files: {1999: LAB06, 2001: L06, 2003: L06COT, 2005: COT, 2007: COTNAL, 2013: COT}
    markers:
      cotinine: {unit: ng/mL, names: [LBXCOT], clock_input: false}
  smoking:
    files: {1999: SMQ}
    answers: [SMQ020, SMQ040, SMD030, SMQ050Q, SMQ050U, SMD057, SMD080, SMD090, SMD641, SMD650]
    gives: [smoking, pack_years]
  medical conditions:
    files: {1999: MCQ}
    answers: [MCQ160B, MCQ160C, MCQ160D, MCQ160E, MCQ160F, MCQ160G, MCQ160K, MCQ160P, MCQ220,
              MCQ250A, MCQ250G, MCQ300A, MCQ300C]
    gives: [heart_disease, stroke, cancer, copd, family_history]
  hypertension:
    files: {1999: BPQ}
    answers: [BPQ020]
    gives: [hypertension]
  diabetes:
    files: {1999: DIQ}
    answers: [DIQ010]
    gives: [diabetes]
  kidney disease:
    files: {1999: KIQ, 2001: KIQ_U}
    answers: [KIQ020, KIQ022]
    gives: [kidney_disease]
  alcohol:
    files: {1999: ALQ}
    answers: [ALQ110, ALQ111, ALQ120Q, ALQ120U, ALQ121, ALQ130]
    gives: [alcohol, drinks_per_week]
  physical activity:
    files: {1999: PAQ}
    answers: [PAD200, PAD320, PAQ605, PAQ610, PAD615, PAQ620, PAQ625, PAD630, PAQ635, PAQ640,
              PAD645, PAQ650, PAQ655, PAD660, PAQ665, PAQ670, PAD675, PAD790Q, PAD810Q]
    gives: [physical_activity, met_minutes]
  sleep:
    files: {1999: null, 2005: SLQ}
    answers: [SLD010H, SLD012]
    gives: [sleep_hours]
  depression:
    files: {1999: null, 2005: DPQ}
    answers: [DPQ010, DPQ020, DPQ030, DPQ040, DPQ050, DPQ060, DPQ070, DPQ080, DPQ090]
    gives: [phq9, depression]

# Files that only `--add` reads, and whose stems have changed.
other_files:
  - files: {1999: LAB06, 2001: L06, 2003: L06BMT, 2005: PBCD}

# "Has a doctor ever told you that you had ...": yes to any of these questions.
diseases:
  hypertension: [BPQ020]
  diabetes: [DIQ010]
  kidney_disease: [KIQ020, KIQ022]
  heart_disease: [MCQ160B, MCQ160C, MCQ160D, MCQ160E]
  stroke: [MCQ160F]
  cancer: [MCQ220]
  copd: [MCQ160G, MCQ160K, MCQ160P]

# CDC's equations, in the units above. Those for urine creatinine are from the documentation of
# ALB_CR_E. Those since 2017 are the backward equations of BIOPRO_J and HSCRP_J, from the Cobas 6000
# to the earlier Beckman analysers.
calibrations:
  1999-2000:
    creatinine: [{slope: 1.013, intercept: 0.147}]
    urine_creatinine: &jaffe_to_enzymatic
      - {slope: 1.02, intercept: -0.36, scale: sqrt, end: 75}
      - {slope: 1.05, intercept: -0.74, scale: sqrt, start: 75, end: 250}
      - {slope: 1.01, intercept: -0.10, scale: sqrt, start: 250}
  2001-2002:
    urine_creatinine: *jaffe_to_enzymatic
  2003-2004:
    urine_creatinine: *jaffe_to_enzymatic
  2005-2006:
    creatinine: [{slope: 0.978, intercept: -0.016}]
    urine_creatinine: *jaffe_to_enzymatic
  2017-2018: &cobas_to_beckman
    albumin: [{slope: 1.044, intercept: 0.01128}]
    alp: [{slope: 1.001, intercept: -0.04294, scale: log10}]
    alt: [{slope: 1.013, intercept: 2.688}]
    ast: [{slope: 1.018, intercept: 3.762}]
    bun: [{slope: 1.001, intercept: 0.4488}]
    creatinine: [{slope: 1.051, intercept: -0.06945}]
    ggt: [{slope: 0.8042, intercept: 2.363}]
    iron: [{slope: 0.9776, intercept: -4.494}]
    ldh: [{slope: 0.8568, intercept: 2.062}]
    triglycerides: [{slope: 0.9655, intercept: -7.020}]
    uric_acid: [{slope: 0.9323, intercept: 0.2326}]
    crp: [{slope: 1.150, intercept: -0.3397, end: 20, floor: 0.08}]
  2017-2020: *cobas_to_beckman

# What the study file, and so the Methods, say about each column.
descriptions:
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
    definition: The release of the survey in which the participant took part, as a category.
  smoking:
    definition: >-
      Never-smokers had smoked under 100 cigarettes in their life. The others were current smokers
      if they smoked every day or on some days, and former smokers if not.
  pack_years:
    label: pack-years
    definition: >-
      Packs a day times years of regular smoking, at the rate of the last 30 days or at quitting.
  alcohol:
    label: alcohol use
    definition: >-
      Over the past year, none, moderate (up to 7 drinks a week in women and 14 in men) or heavy.
  drinks_per_week:
    label: alcohol intake
    unit: drinks a week
    definition: >-
      Drinking days in the past year times the usual number of drinks. From 2017, frequency was
      asked in bands, whose midpoints were used.
  physical_activity:
    label: physical activity
    definition: >-
      Active participants reported any moderate or vigorous leisure-time activity: in the past 30
      days until 2006, in a typical week from 2007 to 2020, and at any frequency since.
  met_minutes:
    label: total physical activity
    unit: MET-minutes a week
    definition: >-
      Minutes of work, transport and leisure activity in a typical week, at 8 metabolic equivalents
      (METs) if vigorous and 4 otherwise.
  sleep_hours:
    label: sleep duration
    unit: hours
    definition: >-
      Usual sleep on weekdays or workdays. It was reported directly until 2014, and from 2015
      worked out from the times of falling asleep and waking.
  phq9:
    label: PHQ-9 score
    definition: The sum of the Patient Health Questionnaire's nine items, if all were answered.
  depression:
    definition: A score of 10 or more on the nine-item Patient Health Questionnaire.
  hypertension:
    definition: A self-reported diagnosis of high blood pressure.
  diabetes:
    definition: A self-reported diagnosis, other than in pregnancy. Borderline diabetes was not counted.
  kidney_disease:
    label: kidney disease
    definition: A self-reported diagnosis of weak or failing kidneys.
  heart_disease:
    label: heart disease
    definition: >-
      A self-reported diagnosis of heart failure, coronary heart disease, angina or heart attack.
  stroke:
    definition: A self-reported diagnosis.
  cancer:
    definition: A self-reported diagnosis of any cancer.
  copd:
    label: COPD
    definition: >-
      A self-reported diagnosis of emphysema or chronic bronchitis. The question for 2017-2020 and
      later also names chronic obstructive pulmonary disease.
  family_history:
    label: family history
    definition: >-
      Diabetes, or a heart attack or angina before the age of 50, in a blood relative. "Unknown"
      was a level of its own.
  died:
    definition: Found by linkage to the National Death Index, up to 31 December 2019.
  cause:
    definition: >-
      The underlying cause of death, from linkage to the National Death Index up to 31 December
      2019. For participants examined from 2015, only heart disease and cancer are released.
  cotinine:
    label: serum cotinine
    definition: >-
      Measured by liquid chromatography and tandem mass spectrometry (NHANES variable LBXCOT).
      Results below the detection limit are released as that limit divided by √2.
  fasting_glucose:
    definition: Measured in the morning subsample, after a fast.
    weight: fasting_weight
  ldl:
    definition: Calculated by Friedewald's equation in the morning subsample, after a fast.
    weight: fasting_weight
