# The markers that bioage knows. catalogue.py explains the fields.
# After an edit, run `python docs/make_markers_page.py`.
#
# - A column with no stated unit gets the one unit that puts its median inside `median`. Widening
#   that range, or adding a unit, can therefore turn a clear column into a question.
# - A marker's label and its `fixed_units` headers count as synonyms. names.yml has more.
# - Headers that often mean something else (P, T3, PT, PCT, HT, BP) are left out on purpose.
markers:
  # Glucose metabolism
  glucose:
    label: Glucose
    panel: Glucose metabolism
    loinc: 14749-6
    synonyms: [GLU, GLUC, blood glucose, serum glucose, plasma glucose, random glucose, blood sugar, 葡萄糖, 血糖, 血清葡萄糖, 随机血糖, 2345-7]
    unit: mmol/L
    other_units: &glucose {mg/dL: {factor: 0.05551}, g/L: {factor: 5.551}}
    fixed_units: {LBXSGL: mg/dL, LBDSGLSI: mmol/L, ukb 30740: mmol/L}
    median: [3.8, 14]
    usual: [3.9, 11]
    possible: [0.5, 100]
  fasting_glucose:
    label: Fasting glucose
    panel: Glucose metabolism
    loinc: 14771-0
    synonyms: [FPG, FBG, FBS, fasting plasma glucose, fasting blood glucose, fasting blood sugar, glucose fasting, glu fasting, 空腹血糖, 空腹葡萄糖, 葡萄糖 空腹, 血糖 空腹]
    unit: mmol/L
    other_units: *glucose
    fixed_units: {LBXGLU: mg/dL, LBDGLUSI: mmol/L, LBXGLUSI: mmol/L}
    median: [3.8, 14]
    usual: [4.2, 11]
    possible: [0.5, 100]
  glucose_2h:
    label: Two-hour glucose
    panel: Glucose metabolism
    loinc: 14995-5
    synonyms: [2hPG, 2h glucose, OGTT 2h, postprandial glucose, PPBS, 餐后2小时血糖, 餐后血糖]
    unit: mmol/L
    other_units: *glucose
    fixed_units: {LBXGLT: mg/dL, LBDGLTSI: mmol/L}
    median: [4, 20]
    usual: [3.2, 14]
    possible: [0.5, 100]
  hba1c:
    label: HbA1c
    panel: Glucose metabolism
    loinc: 59261-8
    synonyms: [A1c, HgbA1c, GHb, haemoglobin A1c, hemoglobin A1c, glycated haemoglobin, glycated hemoglobin, glycosylated haemoglobin, glycosylated hemoglobin, glycohemoglobin, Glycated haemoglobin (HbA1c), 糖化血红蛋白, HbA1c IFCC, HbA1c NGSP, HbA1c DCCT, 4548-4]
    unit: mmol/mol
    other_units: {"%": {factor: 10.929, offset: -23.497}, fraction: {factor: 1092.9, offset: -23.497}}
    fixed_units: {LBXGH: "%", ukb 30750: mmol/mol}
    median: [25, 100]
    usual: [27, 70]
    possible: [3, 240]
  insulin:
    label: Insulin
    panel: Glucose metabolism
    loinc: 20448-7
    synonyms: [FINS, fasting insulin, serum insulin, 胰岛素, 空腹胰岛素]
    unit: pmol/L
    other_units: {µU/mL: {factor: 6}, µIU/mL: {factor: 6}, mU/L: {factor: 6}, mIU/L: {factor: 6}}
    fixed_units: {LBXIN: µU/mL, LBDINSI: pmol/L, LBXINSI: pmol/L}
    median: [18, 180]
    usual: [12, 270]
    possible: [0, 15000]
  c_peptide:
    label: C-peptide
    panel: Glucose metabolism
    loinc: 14633-2
    synonyms: [fasting C-peptide, C肽, 空腹C肽]
    unit: nmol/L
    other_units: {ng/mL: {factor: 0.3311}, µg/L: {factor: 0.3311}, pmol/L: {factor: 0.001}}
    fixed_units: {LBXCPSI: nmol/L}
    median: [0.25, 1.6]
    usual: [0.25, 1.9]
    possible: [0, 20]
  homa_ir:
    label: HOMA-IR
    panel: Glucose metabolism
    synonyms: [insulin resistance index, 胰岛素抵抗指数]
    unit: index
    median: [0.6, 9]
    usual: [0.5, 14]
    possible: [0, 400]
    computed_from: [glucose, fasting_glucose, insulin]

  # Lipids
  total_cholesterol:
    label: Total cholesterol
    panel: Lipids
    loinc: 14647-2
    synonyms: [TC, CHOL, TCHOL, TCHO, totchol, cholesterol, cholesterol total, serum cholesterol, 总胆固醇, 胆固醇, 2093-3]
    unit: mmol/L
    other_units: &cholesterol {mg/dL: {factor: 0.02586}, g/L: {factor: 2.586}}
    fixed_units: {LBXTC: mg/dL, LBDTCSI: mmol/L, LBXSCH: mg/dL, LBDSCHSI: mmol/L, ukb 30690: mmol/L}
    median: [3, 8.5]
    usual: [3.2, 7.5]
    possible: [0.5, 25]
  hdl:
    label: HDL cholesterol
    panel: Lipids
    loinc: 14646-4
    synonyms: [HDL-C, HDL chol, high-density lipoprotein, high-density lipoprotein cholesterol, direct HDL-cholesterol, 高密度脂蛋白胆固醇, 高密度脂蛋白, 2085-9]
    unit: mmol/L
    other_units: *cholesterol
    fixed_units: {LBDHDD: mg/dL, LBXHDD: mg/dL, LBDHDL: mg/dL, LBDHDDSI: mmol/L, LBDHDLSI: mmol/L, ukb 30760: mmol/L}
    median: [0.75, 2.2]
    usual: [0.75, 2.4]
    possible: [0.03, 7]
  ldl:
    label: LDL cholesterol
    panel: Lipids
    loinc: 22748-8
    synonyms: [LDL-C, LDL chol, LDL direct, low-density lipoprotein, low-density lipoprotein cholesterol, 低密度脂蛋白胆固醇, 低密度脂蛋白, LDL calculated, LDL-C calc, 13457-7]
    unit: mmol/L
    other_units: *cholesterol
    fixed_units: {LBDLDL: mg/dL, LBDLDLSI: mmol/L, ukb 30780: mmol/L}
    median: [1.4, 6]
    usual: [1.4, 5.1]
    possible: [0.02, 24]
    computed_from: [total_cholesterol, hdl, triglycerides]
  non_hdl:
    label: Non-HDL cholesterol
    panel: Lipids
    loinc: 70204-3
    synonyms: [non-HDL-C, 非高密度脂蛋白胆固醇]
    unit: mmol/L
    other_units: *cholesterol
    median: [1.9, 7]
    usual: [1.9, 6.2]
    possible: [0.1, 24]
    computed_from: [total_cholesterol, hdl]
  cholesterol_hdl_ratio:
    label: Total to HDL cholesterol ratio
    panel: Lipids
    loinc: 9830-1
    synonyms: [TC/HDL, TC/HDL-C, chol/HDL, chol/HDL ratio, cholesterol/HDL ratio]
    unit: ratio
    median: [2.3, 6.5]
    usual: [2, 7.5]
    possible: [1, 60]
    computed_from: [total_cholesterol, hdl]
  triglycerides:
    label: Triglycerides
    panel: Lipids
    loinc: 14927-8
    synonyms: [TG, TRIG, TRIGS, triglyceride, triacylglycerol, 甘油三酯, 三酰甘油, 甘油三脂, 2571-8]
    unit: mmol/L
    other_units: {mg/dL: {factor: 0.01129}, g/L: {factor: 1.129, use: stated}}
    fixed_units: {LBXSTR: mg/dL, LBXTR: mg/dL, LBDSTRSI: mmol/L, LBDTRSI: mmol/L, ukb 30870: mmol/L}
    median: [0.5, 5]
    usual: [0.45, 5.2]
    possible: [0.05, 170]
  apoa1:
    label: Apolipoprotein A-I
    panel: Lipids
    loinc: 1869-7
    synonyms: [ApoA, ApoAI, apolipoprotein A, apolipoprotein A1, 载脂蛋白A1, 载脂蛋白AI]
    unit: g/L
    other_units: &small_protein {mg/dL: {factor: 0.01}, mg/L: {factor: 0.001, use: rare}}
    fixed_units: {ukb 30630: g/L}
    median: [0.9, 2]
    usual: [1, 2.2]
    possible: [0.02, 5]
    look_alike: lipoprotein_a
  apob:
    label: Apolipoprotein B
    panel: Lipids
    loinc: 1884-6
    synonyms: [ApoB100, 载脂蛋白B]
    unit: g/L
    other_units: *small_protein
    fixed_units: {LBXAPB: mg/dL, LBDAPBSI: g/L, ukb 30640: g/L}
    median: [0.5, 1.7]
    usual: [0.5, 1.6]
    possible: [0.02, 6]
  lipoprotein_a:
    label: Lipoprotein(a)
    panel: Lipids
    loinc: 10835-7
    synonyms: [Lp(a), Lpa, lipoprotein A, apolipoprotein(a), apo(a), 脂蛋白(a), 脂蛋白a]
    unit: mg/dL
    # Isoforms differ in size, so the factor from nmol/L is only an average.
    other_units: {mg/L: {factor: 0.1}, g/L: {factor: 100}, nmol/L: {factor: 0.4167}}
    fixed_units: {ukb 30790: nmol/L}
    median: [4, 39]
    usual: [1, 110]
    possible: [0, 600]

  # Kidney
  creatinine:
    label: Creatinine
    panel: Kidney
    loinc: 14682-9
    synonyms: [CREAT, CREA, CRE, Cr, SCr, serum creatinine, 肌酐, 血肌酐, 血清肌酐, 2160-0]
    unit: µmol/L
    other_units: {mg/dL: {factor: 88.4}, mg/L: {factor: 8.84, use: rare}, mmol/L: {factor: 1000, use: rare}}
    fixed_units: {LBXSCR: mg/dL, LBDSCR: mg/dL, LBDSCRSI: µmol/L, ukb 30700: µmol/L}
    median: [40, 1100]
    stated_median: [40, 300]
    usual: [45, 130]
    possible: [8, 3500]
  bun:
    label: Urea
    panel: Kidney
    loinc: 22664-7
    synonyms: [blood urea nitrogen, urea nitrogen, serum urea, blood urea, 尿素, 尿素氮, 血尿素氮, 血尿素, urea N, 3094-0]
    unit: mmol/L
    # A molecule of urea (60.06 g/mol) holds two atoms of nitrogen (28.01 g/mol).
    other_units: {mg/dL nitrogen: {factor: 0.357}, mg/dL: {factor: 0.357}, mg/dL urea: {factor: 0.1665}, g/L: {factor: 16.65}}
    fixed_units: {LBXSBU: mg/dL, LBDSBUSI: mmol/L, ukb 30670: mmol/L}
    median: [3, 9.5]
    stated_median: [2.5, 15]
    usual: [2.1, 9.5]
    possible: [0.3, 120]
  uric_acid:
    label: Uric acid
    panel: Kidney
    loinc: 14933-6
    synonyms: [UA, SUA, URIC, urate, serum urate, serum uric acid, 尿酸, 血尿酸, 3084-1]
    unit: µmol/L
    other_units: {mg/dL: {factor: 59.48}, mg/L: {factor: 5.948}, mmol/L: {factor: 1000}}
    fixed_units: {LBXSUA: mg/dL, LBDSUASI: µmol/L, ukb 30880: µmol/L}
    median: [180, 600]
    usual: [170, 510]
    possible: [5, 2500]
  cystatin_c:
    label: Cystatin C
    panel: Kidney
    loinc: 33863-2
    synonyms: [CysC, cystatin, 胱抑素C]
    unit: mg/L
    other_units: {mg/dL: {factor: 10}, ng/mL: {factor: 0.001}}
    fixed_units: {SSCYPC: mg/L, ukb 30720: mg/L}
    median: [0.5, 7]
    usual: [0.55, 1.5]
    possible: [0.1, 15]
  egfr:
    label: eGFR
    panel: Kidney
    loinc: 69405-9
    synonyms: [GFR, estimated GFR, estimated glomerular filtration rate, glomerular filtration rate, eGFRcr, eGFRcys, eGFR CKD-EPI, eGFR MDRD, CKD-EPI, 肾小球滤过率, 估算肾小球滤过率]
    unit: mL/min/1.73m²
    other_units: {mL/min: {}, mL/min/1.73: {}, mL/s/1.73m²: {factor: 60}}
    median: [4, 135]
    usual: [45, 135]
    possible: [0.5, 400]
    computed_from: [creatinine, cystatin_c, age, sex]
  creatinine_clearance:
    label: Creatinine clearance
    panel: Kidney
    loinc: 35591-7
    synonyms: [CrCl, CCr, eCrCl, Cockcroft-Gault, 肌酐清除率, 内生肌酐清除率]
    unit: mL/min
    other_units: {mL/s: {factor: 60}}
    median: [4, 180]
    usual: [40, 220]
    possible: [0.5, 700]
    computed_from: [creatinine, weight, age, sex]

  # Liver and proteins
  albumin:
    label: Albumin
    panel: Liver and proteins
    loinc: 1751-7
    synonyms: [ALB, serum albumin, 白蛋白, 血清白蛋白, 清蛋白]
    unit: g/L
    other_units: &protein {g/dL: {factor: 10}}
    fixed_units: {LBXSAL: g/dL, LBDSALSI: g/L, ukb 30600: g/L}
    median: [27, 52]
    usual: [35, 51]
    possible: [5, 75]
  total_protein:
    label: Total protein
    panel: Liver and proteins
    loinc: 2885-2
    synonyms: [TP, TPROT, protein total, serum total protein, 总蛋白, 血清总蛋白]
    unit: g/L
    other_units: *protein
    fixed_units: {LBXSTP: g/dL, LBDSTPSI: g/L, ukb 30860: g/L}
    median: [55, 85]
    usual: [62, 83]
    possible: [20, 170]
  globulin:
    label: Globulin
    panel: Liver and proteins
    loinc: 10834-0
    synonyms: [GLB, GLOB, GLO, globulins, 球蛋白]
    unit: g/L
    other_units: *protein
    fixed_units: {LBXSGB: g/dL, LBDSGBSI: g/L}
    median: [20, 42]
    usual: [21, 40]
    possible: [4, 140]
    computed_from: [total_protein, albumin]
  albumin_globulin_ratio:
    label: Albumin to globulin ratio
    panel: Liver and proteins
    loinc: 1759-0
    synonyms: [A/G ratio, ALB/GLB, albumin/globulin ratio, 白球比, 白球比值, 白蛋白/球蛋白]
    unit: ratio
    median: [0.8, 2.3]
    usual: [1, 2.3]
    possible: [0.1, 10]
    computed_from: [albumin, globulin, total_protein]
  alt:
    label: Alanine aminotransferase
    panel: Liver and proteins
    loinc: 1742-6
    synonyms: [ALAT, SGPT, GPT, ALT (SGPT), alanine transaminase, 谷丙转氨酶, 丙氨酸氨基转移酶, 丙氨酸转氨酶]
    unit: U/L
    other_units: &enzyme {IU/L: {}, µkat/L: {factor: 60}, nkat/L: {factor: 0.06, use: stated}}
    fixed_units: {LBXSATSI: U/L, ukb 30620: U/L}
    median: [8, 120]
    usual: [8, 70]
    possible: [1, 20000]
  ast:
    label: Aspartate aminotransferase
    panel: Liver and proteins
    loinc: 1920-8
    synonyms: [ASAT, SGOT, GOT, AST (SGOT), aspartate transaminase, 谷草转氨酶, 天门冬氨酸氨基转移酶, 天冬氨酸氨基转移酶]
    unit: U/L
    other_units: *enzyme
    fixed_units: {LBXSASSI: U/L, ukb 30650: U/L}
    median: [10, 120]
    usual: [13, 55]
    possible: [1, 30000]
  alp:
    label: Alkaline phosphatase
    panel: Liver and proteins
    loinc: 6768-6
    synonyms: [ALKP, AKP, alk phos, alkaline phosphotase, 碱性磷酸酶]
    unit: U/L
    other_units: *enzyme
    fixed_units: {LBXSAPSI: U/L, LBDSAPSI: U/L, ukb 30610: U/L}
    median: [40, 260]
    usual: [35, 135]
    possible: [3, 15000]
  ggt:
    label: Gamma-glutamyl transferase
    panel: Liver and proteins
    loinc: 2324-2
    synonyms: [GGTP, gamma GT, γ-GT, γ-GTP, gamma-glutamyl transpeptidase, γ-谷氨酰转移酶, γ-谷氨酰转肽酶, γ-谷氨酰基转移酶, 谷氨酰转肽酶, 谷氨酰转移酶]
    unit: U/L
    other_units: *enzyme
    fixed_units: {LBXSGTSI: U/L, ukb 30730: U/L}
    median: [9, 200]
    usual: [8, 120]
    possible: [1, 10000]
  bilirubin:
    label: Total bilirubin
    panel: Liver and proteins
    loinc: 14631-6
    synonyms: [TBIL, TBILI, BILI, bilirubin total, 总胆红素, 1975-2]
    unit: µmol/L
    other_units: &bilirubin {mg/dL: {factor: 17.1}, mg/L: {factor: 1.71, use: stated}}
    fixed_units: {LBXSTB: mg/dL, LBDSTB: mg/dL, LBDSTBSI: µmol/L, ukb 30840: µmol/L}
    median: [4, 45]
    usual: [3, 26]
    possible: [0, 1400]
  direct_bilirubin:
    label: Direct bilirubin
    panel: Liver and proteins
    loinc: 14629-0
    synonyms: [DBIL, DBILI, bilirubin direct, conjugated bilirubin, 直接胆红素, 结合胆红素, 1968-7]
    unit: µmol/L
    other_units: *bilirubin
    fixed_units: {ukb 30660: µmol/L}
    median: [1, 12]
    usual: [0.8, 8]
    possible: [0, 1000]
  indirect_bilirubin:
    label: Indirect bilirubin
    panel: Liver and proteins
    loinc: 14630-8
    synonyms: [IBIL, bilirubin indirect, unconjugated bilirubin, 间接胆红素, 非结合胆红素, 1971-1]
    unit: µmol/L
    other_units: *bilirubin
    median: [2.5, 25]
    usual: [2, 20]
    possible: [0, 900]
    computed_from: [bilirubin, direct_bilirubin]
  fib4:
    label: FIB-4
    panel: Liver and proteins
    synonyms: [FIB-4 index, FIB-4 score, fibrosis-4, fibrosis-4 index, FIB-4指数]
    unit: index
    median: [0.3, 6]
    usual: [0.3, 3.2]
    possible: [0.02, 200]
    computed_from: [ast, alt, platelets, age]

  # Enzymes and heart
  ldh:
    label: Lactate dehydrogenase
    panel: Enzymes and heart
    loinc: 2532-0
    synonyms: [lactic dehydrogenase, 乳酸脱氢酶]
    unit: U/L
    other_units: *enzyme
    fixed_units: {LBXSLDSI: U/L, LBDSLDSI: U/L}
    median: [100, 450]
    usual: [85, 260]
    possible: [20, 30000]
  creatine_kinase:
    label: Creatine kinase
    panel: Enzymes and heart
    loinc: 2157-6
    synonyms: [CK, CPK, creatine phosphokinase, 肌酸激酶]
    unit: U/L
    other_units: *enzyme
    fixed_units: {LBXSCK: U/L}
    median: [40, 300]
    usual: [30, 500]
    possible: [3, 500000]
  amylase:
    label: Amylase
    panel: Enzymes and heart
    loinc: 1798-8
    synonyms: [AMY, AMYL, 淀粉酶]
    unit: U/L
    other_units: *enzyme
    median: [30, 160]
    usual: [25, 130]
    possible: [2, 20000]
  nt_probnp:
    label: NT-proBNP
    panel: Enzymes and heart
    loinc: 33762-6
    synonyms: [N-terminal proBNP, N末端脑钠肽前体]
    unit: ng/L
    other_units: {pg/mL: {}, pmol/L: {factor: 8.457}}
    median: [15, 6000]
    usual: [5, 900]
    possible: [0, 300000]
  homocysteine:
    label: Homocysteine
    panel: Enzymes and heart
    loinc: 13965-9
    synonyms: [HCY, tHcy, 同型半胱氨酸]
    unit: µmol/L
    fixed_units: {LBXHCY: µmol/L, LBDHCY: µmol/L}
    median: [5, 30]
    usual: [4, 22]
    possible: [1, 500]

  # Electrolytes
  sodium:
    label: Sodium
    panel: Electrolytes
    loinc: 2951-2
    synonyms: [Na, serum sodium, 钠, 血钠, 血清钠]
    unit: mmol/L
    other_units: &monovalent {mEq/L: {}}
    fixed_units: {LBXSNASI: mmol/L}
    median: [132, 146]
    usual: [134, 145]
    possible: [95, 200]
  potassium:
    label: Potassium
    panel: Electrolytes
    loinc: 2823-3
    synonyms: [K, serum potassium, 钾, 血钾, 血清钾]
    unit: mmol/L
    other_units: *monovalent
    fixed_units: {LBXSKSI: mmol/L}
    median: [3.5, 5.5]
    usual: [3.3, 5.1]
    possible: [1, 11]
  chloride:
    label: Chloride
    panel: Electrolytes
    loinc: 2075-0
    synonyms: [Cl, serum chloride, 氯, 血氯, 血清氯]
    unit: mmol/L
    other_units: *monovalent
    fixed_units: {LBXSCLSI: mmol/L}
    median: [94, 110]
    usual: [97, 110]
    possible: [55, 160]
  bicarbonate:
    label: Bicarbonate
    panel: Electrolytes
    loinc: 1963-8
    synonyms: [HCO3, bicarb, CO2, TCO2, total CO2, carbon dioxide, CO2CP, 碳酸氢根, 碳酸氢盐, 二氧化碳结合力, carbon dioxide total]
    unit: mmol/L
    other_units: *monovalent
    fixed_units: {LBXSC3SI: mmol/L}
    median: [18, 32]
    usual: [20, 31]
    possible: [2, 65]
  calcium:
    label: Calcium
    panel: Electrolytes
    loinc: 2000-8
    synonyms: [Ca, total calcium, calcium total, serum calcium, 钙, 血钙, 血清钙, 总钙, 17861-6]
    unit: mmol/L
    other_units: {mg/dL: {factor: 0.2495}, mg/L: {factor: 0.02495}, mEq/L: {factor: 0.5}}
    fixed_units: {LBXSCA: mg/dL, LBDSCASI: mmol/L, ukb 30680: mmol/L}
    median: [2, 2.8]
    usual: [2.15, 2.6]
    possible: [0.8, 6]
    look_alike: ionised_calcium
  ionised_calcium:
    label: Ionised calcium
    panel: Electrolytes
    loinc: 1995-0
    synonyms: [ionized calcium, iCa, free calcium, 离子钙, 游离钙, 1994-3]
    unit: mmol/L
    other_units: {mg/dL: {factor: 0.2495}}
    median: [1.05, 1.4]
    usual: [1.1, 1.35]
    possible: [0.3, 3]
  phosphorus:
    label: Phosphate
    panel: Electrolytes
    loinc: 14879-1
    synonyms: [PHOS, PO4, inorganic phosphate, inorganic phosphorus, serum phosphorus, 磷, 血磷, 无机磷, 2777-1]
    unit: mmol/L
    other_units: {mg/dL: {factor: 0.3229}, mg/L: {factor: 0.03229}}
    fixed_units: {LBXSPH: mg/dL, LBDSPH: mg/dL, LBDSPHSI: mmol/L, ukb 30810: mmol/L}
    median: [0.8, 2.2]
    usual: [0.8, 1.6]
    possible: [0.1, 8]
  magnesium:
    label: Magnesium
    panel: Electrolytes
    loinc: 2601-3
    synonyms: [serum magnesium, Mg, 镁, 血镁, 19123-9]
    unit: mmol/L
    other_units: {mg/dL: {factor: 0.4114}, mg/L: {factor: 0.04114, use: rare}, mEq/L: {factor: 0.5}}
    median: [0.65, 1.15]
    usual: [0.65, 1.05]
    possible: [0.1, 7]
  osmolality:
    label: Osmolality
    panel: Electrolytes
    loinc: 2692-2
    synonyms: [serum osmolality, OSM, 渗透压]
    unit: mmol/kg
    other_units: {mOsm/kg: {}}
    fixed_units: {LBXSOSSI: mmol/kg}
    median: [270, 315]
    usual: [267, 300]
    possible: [190, 450]
    computed_from: [sodium, glucose, bun]

  # Red cells and platelets
  hemoglobin:
    label: Haemoglobin
    panel: Red cells and platelets
    loinc: 718-7
    synonyms: [Hb, HGB, haemoglobin concentration, hemoglobin concentration, 血红蛋白, 血红蛋白浓度, 血色素]
    unit: g/L
    other_units: {g/dL: {factor: 10}, mmol/L: {factor: 16.11}}
    fixed_units: {LBXHGB: g/dL, ukb 30020: g/dL}
    median: [88, 185]
    usual: [110, 172]
    possible: [15, 270]
  hematocrit:
    label: Haematocrit
    panel: Red cells and platelets
    loinc: 4544-3
    synonyms: [HCT, PCV, packed cell volume, haematocrit percentage, 红细胞压积, 红细胞比容, 血细胞比容]
    unit: "%"
    other_units: {L/L: {factor: 100}, fraction: {factor: 100}}
    fixed_units: {LBXHCT: "%", ukb 30030: "%"}
    median: [27, 56]
    usual: [33, 51]
    possible: [5, 85]
    computed_from: [rbc, mcv]
  rbc:
    label: Red cell count
    panel: Red cells and platelets
    loinc: 789-8
    synonyms: [RCC, RBC count, red cells, red blood cells, red blood cell count, erythrocytes, erythrocyte count, Red blood cell (erythrocyte) count, 红细胞, 红细胞计数, 红细胞数]
    unit: 10^12/L
    other_units: {10^6/µL: {}, 10^6/mm³: {}, M/µL: {}, million/µL: {}, T/L: {}, /pL: {}, 10^4/µL: {factor: 0.01}, /µL: {factor: 0.000001}, /mm³: {factor: 0.000001}}
    fixed_units: {LBXRBCSI: 10^12/L, ukb 30010: 10^12/L}
    median: [3, 6.2]
    usual: [3.7, 5.8]
    possible: [0.5, 10]
  mcv:
    label: Mean cell volume
    panel: Red cells and platelets
    loinc: 787-2
    synonyms: [mean corpuscular volume, 平均红细胞体积, 红细胞平均体积]
    unit: fL
    other_units: &cell_volume {µm³: {}}
    fixed_units: {LBXMCVSI: fL, ukb 30040: fL}
    median: [75, 102]
    usual: [75, 100]
    possible: [40, 160]
  mch:
    label: Mean cell haemoglobin
    panel: Red cells and platelets
    loinc: 785-6
    synonyms: [mean cell hemoglobin, mean corpuscular haemoglobin, mean corpuscular hemoglobin, 平均红细胞血红蛋白量, 平均红细胞血红蛋白含量, 平均血红蛋白量, 平均血红蛋白含量]
    unit: pg
    other_units: {fmol: {factor: 16.11}, amol: {factor: 0.01611}}
    fixed_units: {LBXMCHSI: pg, ukb 30050: pg}
    median: [24, 35]
    usual: [24, 34.5]
    possible: [10, 65]
    computed_from: [hemoglobin, rbc]
  mchc:
    label: Mean cell haemoglobin concentration
    panel: Red cells and platelets
    loinc: 786-4
    synonyms: [mean cell hemoglobin concentration, mean corpuscular haemoglobin concentration, mean corpuscular hemoglobin concentration, 平均红细胞血红蛋白浓度, 平均血红蛋白浓度]
    unit: g/L
    other_units: {g/dL: {factor: 10}, "%": {factor: 10}, mmol/L: {factor: 16.11}}
    fixed_units: {LBXMC: g/dL, ukb 30060: g/dL}
    median: [300, 365]
    usual: [315, 360]
    possible: [200, 480]
    computed_from: [hemoglobin, hematocrit]
  rdw:
    label: Red cell distribution width
    panel: Red cells and platelets
    loinc: 788-0
    synonyms: [RDW-CV, RDW%, red blood cell distribution width, Red blood cell (erythrocyte) distribution width, 红细胞分布宽度, 红细胞分布宽度CV, 红细胞分布宽度变异系数]
    unit: "%"
    other_units: &share {fraction: {factor: 100}}
    fixed_units: {LBXRDW: "%", ukb 30070: "%"}
    median: [11, 18]
    usual: [11.4, 16.6]
    possible: [8, 45]
    look_alike: rdw_sd
  rdw_sd:
    label: Red cell distribution width (SD)
    panel: Red cells and platelets
    loinc: 21000-5
    synonyms: [RDW-SD, 红细胞分布宽度SD, 红细胞分布宽度标准差, RDW fL, 红细胞分布宽度 RDW-SD]
    unit: fL
    median: [36, 56]
    usual: [36, 54]
    possible: [20, 130]
  reticulocyte_pct:
    label: Reticulocyte percentage
    panel: Red cells and platelets
    loinc: 17849-1
    synonyms: [RET%, retic%, reticulocytes%, 网织红细胞百分比]
    unit: "%"
    other_units: *share
    fixed_units: {ukb 30240: "%"}
    median: [0.6, 3]
    usual: [0.5, 2.7]
    possible: [0, 60]
  hls_reticulocyte_pct:
    label: High light scatter reticulocyte percentage
    panel: Red cells and platelets
    synonyms: [HLR%]
    unit: "%"
    fixed_units: {ukb 30290: "%"}
    median: [0.15, 0.9]
    usual: [0.1, 0.95]
    possible: [0, 30]
  mscv:
    label: Mean sphered cell volume
    panel: Red cells and platelets
    unit: fL
    fixed_units: {ukb 30270: fL}
    median: [72, 95]
    usual: [72, 95]
    possible: [35, 210]
  platelets:
    label: Platelet count
    panel: Red cells and platelets
    loinc: 777-3
    synonyms: [PLT, PLTS, platelet, thrombocytes, 血小板, 血小板计数, 血小板数]
    unit: 10^9/L
    other_units: {10^3/µL: {}, 10^3/mm³: {}, K/µL: {}, 1000/µL: {}, G/L: {}, /nL: {}, 10^4/µL: {factor: 10}, 10^5/µL: {factor: 100, use: rare}, 10^5/mm³: {factor: 100, use: rare}, /µL: {factor: 0.001}, /mm³: {factor: 0.001}}
    fixed_units: {LBXPLTSI: 10^9/L, ukb 30080: 10^9/L}
    median: [100, 400]
    usual: [135, 410]
    possible: [1, 4000]
  mpv:
    label: Mean platelet volume
    panel: Red cells and platelets
    loinc: 32623-1
    synonyms: [Mean platelet (thrombocyte) volume, 平均血小板体积, 血小板平均体积]
    unit: fL
    other_units: *cell_volume
    fixed_units: {LBXMPSI: fL, ukb 30100: fL}
    median: [6.5, 12.5]
    usual: [6.5, 12.5]
    possible: [3, 22]
  pdw:
    label: Platelet distribution width
    panel: Red cells and platelets
    loinc: 51631-0
    synonyms: [PDW%, 血小板分布宽度, 血小板体积分布宽度]
    unit: "%"
    other_units: {fL: {}}  # Analysers define it in two ways, which no factor joins.
    fixed_units: {ukb 30110: "%"}
    median: [9, 19]
    usual: [9, 19]
    possible: [4, 90]
  plateletcrit:
    label: Plateletcrit
    panel: Red cells and platelets
    loinc: 51637-7
    synonyms: [thrombocrit, 血小板压积, 血小板比容]
    unit: "%"
    other_units: {mL/L: {factor: 0.1}}
    fixed_units: {ukb 30090: "%"}
    median: [0.12, 0.36]
    usual: [0.13, 0.38]
    possible: [0.001, 3]
    computed_from: [platelets, mpv]

  # White cells
  wbc:
    label: White cell count
    panel: White cells
    loinc: 6690-2
    synonyms: [WCC, WBC count, white cells, white blood cells, white blood cell count, leukocytes, leucocytes, leukocyte count, leucocyte count, White blood cell (leukocyte) count, 白细胞, 白细胞计数, 白细胞数]
    unit: 10^9/L
    other_units: &cells {10^3/µL: {}, 10^3/mm³: {}, K/µL: {}, 1000/µL: {}, G/L: {}, /nL: {}, /µL: {factor: 0.001}, cells/µL: {factor: 0.001}, /mm³: {factor: 0.001}, cells/mm³: {factor: 0.001}, 10^6/L: {factor: 0.001}, 10^2/µL: {factor: 0.1, use: stated}}
    fixed_units: {LBXWBCSI: 10^9/L, ukb 30000: 10^9/L}
    median: [3.8, 13]
    usual: [3.6, 12.2]
    possible: [0.05, 800]
  neutrophil_pct:
    label: Neutrophil percentage
    panel: White cells
    loinc: 770-8
    synonyms: [NEU%, NEUT%, NE%, neutrophil%, neutrophils%, neutrophils pct, neutrophil percent, segmented neutrophils percent, Neutrophill percentage, 中性粒细胞百分比, 中性粒细胞百分数, 中性粒细胞比率, 中性粒细胞%, 中性粒细胞百分率, 中性粒细胞比例]
    unit: "%"
    other_units: *share
    fixed_units: {LBXNEPCT: "%", ukb 30200: "%"}
    median: [40, 80]
    usual: [38, 77]
    possible: [0, 100]
  lymphocyte_pct:
    label: Lymphocyte percentage
    panel: White cells
    loinc: 736-9
    synonyms: [LYM%, LYMPH%, LY%, lymphocyte%, lymphocytes%, lymphocytes pct, lymph pct, lymphocyte percent, 淋巴细胞百分比, 淋巴细胞百分数, 淋巴细胞比率, 淋巴细胞%, lymphs%, 淋巴细胞百分率, 淋巴细胞比例]
    unit: "%"
    other_units: *share
    fixed_units: {LBXLYPCT: "%", ukb 30180: "%"}
    median: [12, 48]
    usual: [15, 49]
    possible: [0, 100]
  monocyte_pct:
    label: Monocyte percentage
    panel: White cells
    loinc: 5905-5
    synonyms: [MON%, MONO%, MO%, monocyte%, monocytes%, monocytes pct, monocyte percent, 单核细胞百分比, 单核细胞百分数, 单核细胞比率, 单核细胞%, 单核细胞百分率, 单核细胞比例]
    unit: "%"
    other_units: *share
    fixed_units: {LBXMOPCT: "%", ukb 30190: "%"}
    median: [3, 12]
    usual: [3.5, 13]
    possible: [0, 95]
  eosinophil_pct:
    label: Eosinophil percentage
    panel: White cells
    loinc: 713-8
    synonyms: [EOS%, EO%, eosinophil%, eosinophils%, eosinophils pct, eosinophils percent, Eosinophill percentage, 嗜酸性粒细胞百分比, 嗜酸性粒细胞百分数, 嗜酸性粒细胞比率, 嗜酸性粒细胞%]
    unit: "%"
    other_units: *share
    fixed_units: {LBXEOPCT: "%", ukb 30210: "%"}
    median: [0.8, 9]
    usual: [0.4, 8.2]
    possible: [0, 95]
  basophil_pct:
    label: Basophil percentage
    panel: White cells
    loinc: 706-2
    synonyms: [BAS%, BASO%, BA%, basophil%, basophils%, basophils pct, basophils percent, Basophill percentage, 嗜碱性粒细胞百分比, 嗜碱性粒细胞百分数, 嗜碱性粒细胞比率, 嗜碱性粒细胞%, basos%]
    unit: "%"
    other_units: *share
    fixed_units: {LBXBAPCT: "%", ukb 30220: "%"}
    median: [0.15, 1.5]
    stated_median: [0, 1.5]
    usual: [0, 1.9]
    possible: [0, 50]
  neutrophils:
    label: Neutrophil count
    panel: White cells
    loinc: 751-8
    synonyms: [NEU#, NEUT#, NE#, ANC, neutrophils#, absolute neutrophils, absolute neutrophil count, Neutrophill count, 中性粒细胞计数, 中性粒细胞绝对值, 中性粒细胞数, 中性粒细胞#]
    unit: 10^9/L
    other_units: *cells
    fixed_units: {LBDNENO: 10^9/L, ukb 30140: 10^9/L}
    median: [1.8, 9]
    usual: [1.6, 8.4]
    possible: [0, 300]
    computed_from: [wbc, neutrophil_pct]
  lymphocytes:
    label: Lymphocyte count
    panel: White cells
    loinc: 731-0
    synonyms: [LYM#, LYMPH#, LY#, lymphocytes#, absolute lymphocytes, absolute lymphocyte count, 淋巴细胞计数, 淋巴细胞绝对值, 淋巴细胞数, lymphs#, lymphs absolute, 淋巴细胞#]
    unit: 10^9/L
    other_units: *cells
    fixed_units: {LBDLYMNO: 10^9/L, ukb 30120: 10^9/L}
    median: [0.8, 3.2]
    usual: [0.9, 3.9]
    possible: [0, 750]
    computed_from: [wbc, lymphocyte_pct]
  monocytes:
    label: Monocyte count
    panel: White cells
    loinc: 742-7
    synonyms: [MON#, MONO#, MO#, monocytes#, absolute monocytes, absolute monocyte count, 单核细胞计数, 单核细胞绝对值, 单核细胞数, 单核细胞#]
    unit: 10^9/L
    other_units: *cells
    fixed_units: {LBDMONO: 10^9/L, ukb 30130: 10^9/L}
    median: [0.2, 0.9]
    usual: [0.2, 1]
    possible: [0, 150]
    computed_from: [wbc, monocyte_pct]
  eosinophils:
    label: Eosinophil count
    panel: White cells
    loinc: 711-2
    synonyms: [EOS#, EO#, eosinophils#, absolute eosinophils, absolute eosinophil count, Eosinophill count, 嗜酸性粒细胞计数, 嗜酸性粒细胞绝对值, 嗜酸性粒细胞数, eos absolute, 嗜酸性粒细胞#]
    unit: 10^9/L
    other_units: *cells
    fixed_units: {LBDEONO: 10^9/L, ukb 30150: 10^9/L}
    median: [0.04, 0.6]
    usual: [0, 0.6]
    possible: [0, 150]
    computed_from: [wbc, eosinophil_pct]
  basophils:
    label: Basophil count
    panel: White cells
    loinc: 704-7
    synonyms: [BAS#, BASO#, BA#, basophils#, absolute basophils, absolute basophil count, Basophill count, 嗜碱性粒细胞计数, 嗜碱性粒细胞绝对值, 嗜碱性粒细胞数, basos#, baso absolute, 嗜碱性粒细胞#]
    unit: 10^9/L
    other_units: *cells
    fixed_units: {LBDBANO: 10^9/L, ukb 30160: 10^9/L}
    median: [0, 0.12]
    usual: [0, 0.2]
    possible: [0, 50]
    computed_from: [wbc, basophil_pct]
  nlr:
    label: Neutrophil to lymphocyte ratio
    panel: White cells
    synonyms: [neutrophil-lymphocyte ratio, 中性粒细胞/淋巴细胞比值]
    unit: ratio
    median: [1, 7]
    usual: [0.8, 4.9]
    possible: [0, 200]
    computed_from: [neutrophils, lymphocytes, neutrophil_pct, lymphocyte_pct]

  # Inflammation
  crp:
    label: C-reactive protein
    panel: Inflammation
    loinc: 1988-5
    synonyms: [hs-CRP, CRP hs, high-sensitivity CRP, high-sensitivity C-reactive protein, hs C-reactive protein, C反应蛋白, 超敏C反应蛋白, 高敏C反应蛋白, 30522-7]
    unit: mg/L
    other_units: {mg/dL: {factor: 10}, µg/mL: {}, ng/mL: {factor: 0.001, use: rare}, nmol/L: {factor: 0.105, use: stated}}
    fixed_units: {LBXCRP: mg/dL, LBXHSCRP: mg/L, ukb 30710: mg/L}
    median: [0.28, 12]
    usual: [0.1, 22]
    possible: [0.005, 700]
    detection_limit: 0.1
  esr:
    label: Erythrocyte sedimentation rate
    panel: Inflammation
    loinc: 30341-2
    synonyms: [sed rate, 血沉, 红细胞沉降率]
    unit: mm/h
    other_units: {mm/hr: {}}
    median: [2, 60]
    usual: [1, 45]
    possible: [0, 180]
  fibrinogen:
    label: Fibrinogen
    panel: Inflammation
    loinc: 3255-7
    synonyms: [纤维蛋白原]
    unit: g/L
    other_units: *small_protein
    fixed_units: {LBXFB: mg/dL, LBDFBSI: g/L}
    median: [2, 5.5]
    usual: [1.9, 5.5]
    possible: [0.1, 18]

  # Iron and vitamins
  iron:
    label: Iron
    panel: Iron and vitamins
    loinc: 14798-3
    synonyms: [Fe, serum iron, 铁, 血清铁, 2498-4]
    unit: µmol/L
    other_units: &iron {µg/dL: {factor: 0.1791}, mcg/dL: {factor: 0.1791}, mg/L: {factor: 17.91, use: rare}, µg/L: {factor: 0.01791, use: rare}}
    fixed_units: {LBXSIR: µg/dL, LBDSIRSI: µmol/L, LBXIRN: µg/dL, LBDIRNSI: µmol/L}
    median: [6, 27]
    usual: [4.5, 31]
    possible: [0.3, 200]
  ferritin:
    label: Ferritin
    panel: Iron and vitamins
    loinc: 2276-4
    synonyms: [FER, FERR, serum ferritin, 铁蛋白, 血清铁蛋白]
    unit: µg/L
    other_units: {ng/mL: {}}
    fixed_units: {LBXFER: µg/L, LBDFER: µg/L, LBDFERSI: µg/L}
    median: [12, 900]
    usual: [5, 550]
    possible: [0.3, 100000]
  tibc:
    label: Total iron-binding capacity
    panel: Iron and vitamins
    loinc: 14800-7
    synonyms: [总铁结合力]
    unit: µmol/L
    other_units: *iron
    fixed_units: {LBXTIB: µg/dL, LBDTIB: µg/dL, LBDTIBSI: µmol/L}
    median: [35, 80]
    usual: [42, 90]
    possible: [8, 170]
  transferrin_saturation:
    label: Transferrin saturation
    panel: Iron and vitamins
    loinc: 2502-3
    synonyms: [TSAT, iron saturation, 转铁蛋白饱和度]
    unit: "%"
    other_units: *share
    fixed_units: {LBDPCT: "%"}
    median: [12, 50]
    usual: [6, 53]
    possible: [0.3, 120]
    computed_from: [iron, tibc]
  vitamin_d:
    label: 25-hydroxyvitamin D
    panel: Iron and vitamins
    loinc: 68438-1
    synonyms: [vit D, 25(OH)D, 25-OH vitamin D, 25羟维生素D, 维生素D]
    unit: nmol/L
    other_units: {ng/mL: {factor: 2.496}, µg/L: {factor: 2.496}}
    fixed_units: {LBXVIDMS: nmol/L, LBDVIDMS: nmol/L, ukb 30890: nmol/L}
    median: [20, 110]
    usual: [17, 130]
    possible: [2, 1500]
  vitamin_b12:
    label: Vitamin B12
    panel: Iron and vitamins
    loinc: 14685-2
    synonyms: [B12, vit B12, cobalamin, 维生素B12]
    unit: pmol/L
    other_units: {pg/mL: {factor: 0.7378}, ng/L: {factor: 0.7378}}
    fixed_units: {LBXB12: pg/mL, LBDB12: pg/mL, LBDB12SI: pmol/L}
    median: [140, 600]
    usual: [130, 1000]
    possible: [10, 200000]
  folate:
    label: Folate
    panel: Iron and vitamins
    loinc: 14732-2
    synonyms: [serum folate, folic acid, 叶酸]
    unit: nmol/L
    other_units: {ng/mL: {factor: 2.266}, µg/L: {factor: 2.266}}
    fixed_units: {LBXFOL: ng/mL, LBDFOLSI: nmol/L}
    median: [7, 55]
    usual: [6, 90]
    possible: [0.5, 2000]

  # Hormones
  tsh:
    label: Thyroid-stimulating hormone
    panel: Hormones
    loinc: 3016-3
    synonyms: [thyrotropin, 促甲状腺激素, 促甲状腺素]
    unit: mIU/L
    other_units: {mU/L: {}, µIU/mL: {}, µU/mL: {}}
    fixed_units: {LBXTSH1: mIU/L, LBXTSH: mIU/L}
    median: [0.7, 5]
    usual: [0.3, 6.5]
    possible: [0, 1000]
  free_t4:
    label: Free thyroxine
    panel: Hormones
    loinc: 14920-3
    synonyms: [FT4, 游离甲状腺素]
    unit: pmol/L
    other_units: {ng/dL: {factor: 12.87}}
    fixed_units: {LBXT4F: ng/dL, LBDT4FSI: pmol/L}
    median: [8, 21]
    usual: [7.5, 23]
    possible: [0.3, 200]
  free_t3:
    label: Free triiodothyronine
    panel: Hormones
    loinc: 14928-6
    synonyms: [FT3, 游离三碘甲状腺原氨酸]
    unit: pmol/L
    other_units: {pg/mL: {factor: 1.536}, ng/L: {factor: 1.536}, pg/dL: {factor: 0.01536}}
    fixed_units: {LBXT3F: pg/mL, LBDT3FSI: pmol/L}
    median: [3.2, 6]
    usual: [3.1, 6.8]
    possible: [0.3, 70]
  testosterone:
    label: Testosterone
    panel: Hormones
    loinc: 14913-8
    synonyms: [total testosterone, TESTO, 睾酮]
    unit: nmol/L
    other_units: {ng/dL: {factor: 0.03467}, ng/mL: {factor: 3.467}}
    fixed_units: {LBXTST: ng/dL, ukb 30850: nmol/L}
    median: [0.4, 25]
    usual: [0.2, 30]
    possible: [0, 250]
  shbg:
    label: Sex hormone-binding globulin
    panel: Hormones
    loinc: 13967-5
    synonyms: [性激素结合球蛋白]
    unit: nmol/L
    fixed_units: {LBXSHBG: nmol/L, ukb 30830: nmol/L}
    median: [20, 100]
    usual: [13, 170]
    possible: [0.3, 1200]
  igf1:
    label: Insulin-like growth factor 1
    panel: Hormones
    synonyms: [IGF-I, 胰岛素样生长因子1]
    unit: nmol/L
    other_units: {ng/mL: {factor: 0.1307}, µg/L: {factor: 0.1307}}
    fixed_units: {ukb 30770: nmol/L}
    median: [8, 40]
    usual: [8, 42]
    possible: [0.5, 250]

  # Exposure
  cotinine:
    label: Cotinine
    panel: Exposure
    loinc: 10365-5
    synonyms: [serum cotinine, 可替宁]
    unit: µg/L
    other_units: {ng/mL: {}, nmol/L: {factor: 0.1762}}
    fixed_units: {LBXCOT: µg/L}
    median: [0, 400]
    usual: [0, 450]
    possible: [0, 3000]
    measures_exposure: smoking
  carboxyhemoglobin:
    label: Carboxyhaemoglobin
    panel: Exposure
    loinc: 20563-3
    synonyms: [COHb, HbCO, 碳氧血红蛋白]
    unit: "%"
    other_units: *share
    median: [0.3, 8]
    usual: [0.2, 9]
    possible: [0, 75]
    measures_exposure: smoking
  peth:
    label: Phosphatidylethanol
    panel: Exposure
    synonyms: [PEth 16:0/18:1, 磷脂酰乙醇]
    unit: µmol/L
    other_units: {ng/mL: {factor: 0.001422}, µg/L: {factor: 0.001422}}
    median: [0, 2]
    usual: [0, 1]
    possible: [0, 15]
    measures_exposure: alcohol
  cdt:
    label: Carbohydrate-deficient transferrin
    panel: Exposure
    synonyms: ["%CDT", CDT%, 糖缺失转铁蛋白]
    unit: "%"
    median: [0.4, 6]
    usual: [0.4, 3]
    possible: [0, 45]
    measures_exposure: alcohol

  # Urine
  urine_albumin:
    label: Urine albumin
    panel: Urine
    loinc: 14957-5
    synonyms: [UALB, mALB, microalbumin, urinary albumin, urine microalbumin, albumin urine, Microalbumin in urine, 尿微量白蛋白, 尿白蛋白]
    unit: mg/L
    other_units: {µg/mL: {}, mg/dL: {factor: 10}}
    fixed_units: {URXUMA: mg/L, URXUMS: mg/L, ukb 30500: mg/L}
    median: [2, 70]
    usual: [0.8, 230]
    possible: [0, 40000]
  urine_creatinine:
    label: Urine creatinine
    panel: Urine
    loinc: 14683-7
    synonyms: [UCr, UCREA, urinary creatinine, creatinine urine, Creatinine (enzymatic) in urine, 尿肌酐]
    unit: mmol/L
    other_units: {mg/dL: {factor: 0.0884}, g/L: {factor: 8.84}, mg/L: {factor: 0.00884}, µmol/L: {factor: 0.001}}
    fixed_units: {URXUCR: mg/dL, URXCRS: µmol/L, ukb 30510: µmol/L}
    median: [3.5, 18]
    usual: [1.6, 29]
    possible: [0.08, 100]
  urine_acr:
    label: Urine albumin to creatinine ratio
    panel: Urine
    loinc: 32294-1
    synonyms: [ACR, UACR, albumin-creatinine ratio, albumin to creatinine ratio, urine albumin-creatinine ratio, 尿白蛋白/肌酐比值, 尿微量白蛋白/肌酐]
    unit: mg/mmol
    other_units: {g/mol: {}, mg/g: {factor: 0.1131}, µg/mg: {factor: 0.1131}}
    fixed_units: {URDACT: mg/g}
    median: [0.2, 100]
    usual: [0.2, 25]
    possible: [0, 4000]
    computed_from: [urine_albumin, urine_creatinine]
  urine_ph:
    label: Urine pH
    panel: Urine
    loinc: 5803-2
    synonyms: [urinary pH, 尿酸碱度, 尿pH, 尿pH值]
    unit: pH
    median: [5, 7.2]
    usual: [5, 8]
    possible: [4, 9.5]
  urine_specific_gravity:
    label: Urine specific gravity
    panel: Urine
    loinc: 5811-5
    synonyms: [USG, urine SG, specific gravity, 尿比重]
    unit: ratio
    other_units: {g/L: {factor: 0.001}}
    median: [1.008, 1.028]
    usual: [1.003, 1.032]
    possible: [1, 1.07]
  urine_protein:
    label: Urine protein
    panel: Urine
    loinc: 20454-5
    kind: dipstick
    synonyms: [UPRO, urinary protein, protein urine, proteinuria, dipstick protein, 尿蛋白, 尿蛋白定性, 尿蛋白质]
  urine_glucose:
    label: Urine glucose
    panel: Urine
    loinc: 25428-4
    kind: dipstick
    synonyms: [UGLU, urinary glucose, glucose urine, urine sugar, glycosuria, dipstick glucose, 尿糖, 尿葡萄糖]
  urine_ketones:
    label: Urine ketones
    panel: Urine
    loinc: 2514-8
    kind: dipstick
    synonyms: [KET, UKET, urine ketone, urine ketone body, ketonuria, dipstick ketones, 尿酮体]
  urine_blood:
    label: Urine blood
    panel: Urine
    loinc: 5794-3
    kind: dipstick
    synonyms: [BLD, UBLD, urine occult blood, haematuria, hematuria, dipstick blood, 尿潜血, 尿隐血]
  urine_nitrite:
    label: Urine nitrite
    panel: Urine
    loinc: 5802-4
    kind: dipstick
    synonyms: [NIT, urine nitrites, dipstick nitrite, 尿亚硝酸盐]
  urine_leukocytes:
    label: Urine leukocyte esterase
    panel: Urine
    loinc: 5799-2
    kind: dipstick
    synonyms: [leukocyte esterase, leucocyte esterase, urine leucocytes, 尿白细胞酯酶]

  # Body
  height:
    label: Height
    panel: Body
    loinc: 8302-2
    synonyms: [standing height, body height, stature, 身高]
    unit: cm
    other_units: &length {m: {factor: 100}, mm: {factor: 0.1}, in: {factor: 2.54}, inch: {factor: 2.54}, inches: {factor: 2.54}}
    fixed_units: {BMXHT: cm, ukb 50: cm}
    median: [143, 190]
    usual: [148, 190]
    possible: [60, 255]
  weight:
    label: Weight
    panel: Body
    loinc: 29463-7
    synonyms: [WT, body weight, body mass, 体重]
    unit: kg
    other_units: {lb: {factor: 0.45359237}, lbs: {factor: 0.45359237}, pounds: {factor: 0.45359237}}
    fixed_units: {BMXWT: kg, ukb 21002: kg}
    median: [42, 150]
    usual: [45, 133]
    possible: [18, 450]
  bmi:
    label: Body mass index
    panel: Body
    loinc: 39156-5
    synonyms: [Body mass index (BMI), 体重指数, 体质指数, 身体质量指数]
    unit: kg/m²
    fixed_units: {BMXBMI: kg/m², ukb 21001: kg/m²}
    median: [17, 52]
    usual: [18, 46]
    possible: [8, 160]
    computed_from: [weight, height]
  waist:
    label: Waist circumference
    panel: Body
    loinc: 8280-0
    synonyms: [WC, waist circ, waistline, waist girth, 腰围]
    unit: cm
    other_units: *length
    fixed_units: {BMXWAIST: cm, ukb 48: cm}
    median: [64, 140]
    usual: [65, 136]
    possible: [35, 260]
  hip:
    label: Hip circumference
    panel: Body
    loinc: 62409-8
    synonyms: [hip circ, hips, hip girth, 臀围]
    unit: cm
    other_units: *length
    fixed_units: {BMXHIP: cm, ukb 49: cm}
    median: [80, 150]
    usual: [83, 142]
    possible: [45, 260]
  whr:
    label: Waist to hip ratio
    panel: Body
    synonyms: [waist-hip ratio, 腰臀比]
    unit: ratio
    median: [0.7, 1.08]
    usual: [0.7, 1.1]
    possible: [0.4, 2.2]
    computed_from: [waist, hip]
  whtr:
    label: Waist to height ratio
    panel: Body
    synonyms: [waist-height ratio, 腰高比, 腰围身高比]
    unit: ratio
    median: [0.4, 0.82]
    usual: [0.4, 0.82]
    possible: [0.2, 1.6]
    computed_from: [waist, height]
  absi:
    label: A body shape index
    panel: Body
    synonyms: [body shape index, 身体形态指数]
    unit: index  # Waist (m) / (BMI^(2/3) * height (m)^(1/2)).
    median: [0.07, 0.09]
    usual: [0.07, 0.092]
    possible: [0.04, 0.14]
    computed_from: [waist, height, weight, bmi]
  body_fat_pct:
    label: Body fat percentage
    panel: Body
    loinc: 41982-0
    synonyms: [body fat%, BF%, PBF, percent body fat, 体脂率, 体脂百分比]
    unit: "%"
    other_units: *share
    fixed_units: {DXDTOPF: "%", ukb 23099: "%"}
    median: [12, 52]
    usual: [13, 50]
    possible: [2, 75]

  # Circulation and function
  sbp:
    label: Systolic blood pressure
    panel: Circulation and function
    loinc: 8480-6
    synonyms: [systolic, systolic BP, sys BP, BP systolic, systolic pressure, "Systolic blood pressure, automated reading", 收缩压]
    unit: mmHg
    other_units: &pressure {kPa: {factor: 7.5006}}
    fixed_units: {BPXSY1: mmHg, BPXOSY1: mmHg, ukb 4080: mmHg}
    median: [100, 175]
    usual: [95, 175]
    possible: [50, 310]
  dbp:
    label: Diastolic blood pressure
    panel: Circulation and function
    loinc: 8462-4
    synonyms: [diastolic, diastolic BP, dia BP, BP diastolic, diastolic pressure, "Diastolic blood pressure, automated reading", 舒张压]
    unit: mmHg
    other_units: *pressure
    fixed_units: {BPXDI1: mmHg, BPXODI1: mmHg, ukb 4079: mmHg}
    median: [58, 105]
    usual: [48, 102]
    possible: [10, 200]
  pulse_pressure:
    label: Pulse pressure
    panel: Circulation and function
    synonyms: [脉压, 脉压差]
    unit: mmHg
    other_units: *pressure
    median: [32, 85]
    usual: [25, 100]
    possible: [5, 220]
    computed_from: [sbp, dbp]
  pulse:
    label: Pulse
    panel: Circulation and function
    loinc: 8867-4
    synonyms: [HR, heart rate, resting heart rate, pulse rate, "Pulse rate, automated reading", 脉搏, 心率, 脉率]
    unit: /min
    other_units: {bpm: {}, beats/min: {}, 1/min: {}, 次/分: {}}
    fixed_units: {BPXPLS: /min, BPXOPLS1: /min, ukb 102: /min}
    median: [52, 95]
    usual: [50, 100]
    possible: [20, 260]
  fev1:
    label: FEV1
    panel: Circulation and function
    loinc: 20150-9
    synonyms: [Forced expiratory volume in 1-second (FEV1), 第一秒用力呼气容积]
    unit: L
    other_units: &volume {mL: {factor: 0.001}}
    fixed_units: {SPXNFEV1: mL, ukb 3063: L}
    median: [0.9, 4.8]
    usual: [1.3, 5]
    possible: [0.15, 8]
  fvc:
    label: Forced vital capacity
    panel: Circulation and function
    loinc: 19868-9
    synonyms: [Forced vital capacity (FVC), 用力肺活量]
    unit: L
    other_units: *volume
    fixed_units: {SPXNFVC: mL, ukb 3062: L}
    median: [1.6, 5.8]
    usual: [1.8, 6.2]
    possible: [0.25, 10]

outcomes:
  absi:
    label: A body shape index
    synonyms: [body shape index, 身体形态指数]
    ingredients: [waist, height, weight, bmi, absi, whtr, whr]
  whtr:
    label: Waist to height ratio
    synonyms: [waist-height ratio, 腰高比, 腰围身高比]
    ingredients: [waist, height, bmi, absi, whtr, whr]
  obesity:
    label: Obesity
    synonyms: [obese, overweight, central obesity, abdominal obesity, 肥胖, 肥胖症, 超重]
    ingredients: [weight, height, bmi, waist, hip, whr, whtr, absi, body_fat_pct]
  hypertension:
    label: Hypertension
    synonyms: [HTN, HBP, high blood pressure, hypertensive, 高血压, 高血压病]
    ingredients: [sbp, dbp, pulse_pressure]
  diabetes:
    label: Diabetes
    synonyms: [DM, T2D, T2DM, diabetic, diabetes mellitus, type 2 diabetes, prediabetes, 糖尿病, 2型糖尿病]
    ingredients: [glucose, fasting_glucose, glucose_2h, hba1c, urine_glucose, homa_ir]
  kidney_disease:
    label: Kidney disease
    synonyms: [CKD, chronic kidney disease, renal disease, kidney failure, renal failure, 肾病, 肾脏疾病, 慢性肾病, 慢性肾脏病]
    ingredients: [creatinine, bun, cystatin_c, egfr, creatinine_clearance, urine_albumin, urine_creatinine, urine_acr, urine_protein]
  anaemia:
    label: Anaemia
    synonyms: [anemia, anaemic, anemic, 贫血]
    ingredients: [hemoglobin, hematocrit, rbc, mch, mchc]
  dyslipidaemia:
    label: Dyslipidaemia
    synonyms: [dyslipidemia, hyperlipidaemia, hyperlipidemia, hypercholesterolaemia, hypercholesterolemia, high cholesterol, 血脂异常, 高脂血症, 高血脂]
    ingredients: [total_cholesterol, hdl, ldl, non_hdl, cholesterol_hdl_ratio, triglycerides, apoa1, apob]
  liver_disease:
    label: Liver disease
    synonyms: [chronic liver disease, fatty liver, NAFLD, MASLD, cirrhosis, hepatitis, 肝病, 肝脏疾病, 脂肪肝, 肝硬化]
    ingredients: [alt, ast, ggt, alp, bilirubin, direct_bilirubin, indirect_bilirubin, fib4]
  gout:
    label: Gout
    synonyms: [hyperuricaemia, hyperuricemia, 痛风, 高尿酸血症]
    ingredients: [uric_acid]
  metabolic_syndrome:
    label: Metabolic syndrome
    synonyms: [MetSyn, 代谢综合征]
    ingredients: [waist, whr, whtr, absi, bmi, sbp, dbp, pulse_pressure, glucose, fasting_glucose, homa_ir, triglycerides, hdl, cholesterol_hdl_ratio]
  thyroid_disease:
    label: Thyroid disease
    synonyms: [hypothyroidism, hyperthyroidism, thyroid disorder, 甲状腺疾病, 甲减, 甲亢]
    ingredients: [tsh, free_t4, free_t3]
  copd:
    label: COPD
    synonyms: [chronic obstructive pulmonary disease, emphysema, chronic bronchitis, 慢阻肺, 慢性阻塞性肺疾病]
    ingredients: [fev1, fvc]
  heart_disease:
    label: Heart disease
    synonyms: [CVD, cardiovascular disease, cardiac disease, 心脏病, 心血管疾病]
  coronary_heart_disease:
    label: Coronary heart disease
    synonyms: [CHD, CAD, IHD, coronary artery disease, ischaemic heart disease, ischemic heart disease, myocardial infarction, heart attack, angina, 冠心病, 心肌梗死]
  heart_failure:
    label: Heart failure
    synonyms: [CHF, congestive heart failure, 心力衰竭, 心衰]
    ingredients: [nt_probnp]
  atrial_fibrillation:
    label: Atrial fibrillation
    synonyms: [AFib, 房颤, 心房颤动]
  stroke:
    label: Stroke
    synonyms: [CVA, cerebrovascular disease, 中风, 卒中, 脑卒中]
  cancer:
    label: Cancer
    synonyms: [malignancy, malignant tumour, malignant tumor, 癌症, 恶性肿瘤]
  asthma:
    label: Asthma
    synonyms: [哮喘]
  arthritis:
    label: Arthritis
    synonyms: [osteoarthritis, rheumatoid arthritis, 关节炎]
  osteoporosis:
    label: Osteoporosis
    synonyms: [骨质疏松, 骨质疏松症]
  dementia:
    label: Dementia
    synonyms: [Alzheimer's disease, 痴呆, 阿尔茨海默病]
  depression:
    label: Depression
    synonyms: [major depression, 抑郁症]
