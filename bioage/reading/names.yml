# More headers for the markers of catalogue.yml, by where they come from, parted by semicolons.
# After an edit, run `python docs/make_markers_page.py`.
#
# - A header that is listed for two markers can mean either, and its unit or its values decide.
# - A unit in braces is the one that the source publishes that variable in.
# - vocabulary.yml has the spellings that need no entry, such as "count" for # or "RBC" for "red cell".
English:
  glucose: random blood sugar; RBS; random blood glucose
  fasting_glucose: fasting serum glucose; fasting sugar
  hba1c: glycated Hb; glycohaemoglobin A1c
  total_cholesterol: T-Cho; tot chol
  creatinine: CRTN
  bun: carbamide
  total_protein: total proteins
  albumin_globulin_ratio: A/G; albumin to globulin; albumin and globulin ratio
  amylase: AMS
  direct_bilirubin: BILID
  alt: glutamic-pyruvic transaminase; glutamate pyruvate transaminase; serum glutamic pyruvic transaminase; alanine amino transferase
  ast: glutamic-oxaloacetic transaminase; glutamic-oxalacetic transaminase; glutamate oxaloacetate transaminase; serum glutamic oxaloacetic transaminase
  ggt: gamma-GTP; G-GTP; glutamyl transpeptidase; glutamyl transferase
  calcium, ionised_calcium: Ca++; Ca2+
  hemoglobin: Hgb concentration
  mcv: mean RBC volume; mean red cell volume
  rdw: RBC distribution width CV; RDW coefficient of variation
  rdw_sd: RBC distribution width SD; RDW standard deviation
  platelets: thrombocyte
  wbc: total leukocyte count; total WBC
  wbc, lymphocytes: TLC
  lymphocytes: total lymphocyte count
  neutrophils, neutrophil_pct: neutrophil; neutrophils; NEU; NEUT; NEUTRO; PMN; segmented neutrophils
  lymphocytes, lymphocyte_pct: lymphocyte; lymphocytes; LYM; LYMPH; lymphs; LYMP
  monocytes, monocyte_pct: monocyte; monocytes; MON; MONO; monos
  eosinophils, eosinophil_pct: eosinophil; eosinophils; EOS; EOSIN
  basophils, basophil_pct: basophil; basophils; BAS; BASO; basos
  reticulocyte_pct: reticulocyte; reticulocytes; RET; retic
  crp: hypersensitive C-reactive protein; ultrasensitive CRP
  sbp: systolic arterial pressure
  dbp: diastolic arterial pressure

LOINC:
  glucose: 2339-0; 15074-8
  fasting_glucose: 1558-6
  hba1c: 17856-6; 17855-8; Hemoglobin A1c/Hemoglobin.total
  hdl: Cholesterol in HDL
  ldl: 2089-1; 18262-6; 39469-2; Cholesterol in LDL
  non_hdl: 43396-1; Cholesterol non HDL
  cholesterol_hdl_ratio: Cholesterol.total/Cholesterol in HDL [Mass Ratio]
  apoa1: Apolipoprotein A-I
  creatinine: 38483-4
  bun: 6299-2
  egfr: 33914-3; 62238-1; 98979-8; 48642-3; 48643-1; Glomerular filtration rate/1.73 sq M.predicted
  albumin: 61151-7; 61152-5
  total_protein: Protein [Mass/volume] in Serum or Plasma
  alt: 1743-4; 1744-2
  ast: 30239-8
  ldh: 14804-9
  sodium: 2947-0
  potassium: 6298-4
  chloride: 2069-3
  bicarbonate: 2028-9; 20565-8
  calcium: 49765-1
  hematocrit: 20570-8
  rbc: 26453-1
  mcv: 30428-7; MCV [Entitic volume]
  rdw: 30385-9; Erythrocyte distribution width [Ratio]; Erythrocyte [DistWidth]
  rdw_sd: Erythrocyte distribution width [Entitic volume]
  platelets: 26515-7
  mpv: Platelet mean volume [Entitic volume]
  pdw: 32207-3; Platelet distribution width [Entitic volume]
  wbc: 26464-8
  neutrophil_pct: 26511-6
  lymphocyte_pct: 26478-8
  monocyte_pct: 26485-3
  eosinophil_pct: 26450-7
  basophil_pct: 30180-4
  neutrophils: 26499-4
  lymphocytes: 26474-7
  esr: 4537-7
  tibc: 2500-7; Iron binding capacity
  vitamin_d: 1989-3; 62292-8; Calcidiol; 25-hydroxyvitamin D3
  vitamin_b12: 2132-9; Cobalamin (Vitamin B12)
  folate: 2284-8
  free_t4: 3024-7; Thyroxine (T4) free
  free_t3: 3051-0; Triiodothyronine (T3) Free
  testosterone: 2986-8
  urine_creatinine: 2161-8
  urine_acr: 9318-7; 14959-1; Albumin/Creatinine [Mass Ratio] in Urine; Microalbumin/Creatinine [Mass Ratio] in Urine
  urine_ph: pH of Urine
  urine_specific_gravity: Specific gravity of Urine
  bmi: Body mass index (BMI) [Ratio]

CDISC:
  bun: UREAN
  direct_bilirubin: BILDIR
  indirect_bilirubin: BILIND
  hba1c: HBA1CHGB
  platelets: PLAT
  mcv: Ery. Mean Corpuscular Volume
  mch: Ery. Mean Corpuscular Hemoglobin
  mchc: Ery. Mean Corpuscular HGB Concentration
  neutrophil_pct: NEUTLE
  lymphocyte_pct: LYMLE
  monocyte_pct: MONOLE
  eosinophil_pct: EOSLE
  basophil_pct: BASOLE
  sbp: SYSBP
  dbp: DIABP

R's BioAge:
  glucose: glucose_mmol {mmol/L}
  creatinine: creat_umol {µmol/L}
  uric_acid: uap
  bilirubin: ttbl
  monocyte_pct: monopa
  eosinophil_pct: eosnpa
  basophil_pct: basopa
  fev1: fev; fev_1000 {L}

KNHANES and Korea's national check-ups:
  fasting_glucose: HE_glu {mg/dL}; BLDS {mg/dL}
  hba1c: HE_HbA1c {%}
  insulin: HE_insulin {µU/mL}
  total_cholesterol: HE_chol {mg/dL}; tot_chole {mg/dL}
  hdl: HE_HDL_st2 {mg/dL}; HDL_chole {mg/dL}
  ldl: HE_LDL_drct {mg/dL}; LDL_chole {mg/dL}
  triglycerides: HE_TG {mg/dL}
  creatinine: HE_crea {mg/dL}
  bun: HE_BUN {mg/dL}
  uric_acid: HE_Uacid {mg/dL}
  alt: HE_alt; SGOT_ALT
  ast: HE_ast
  alp: HE_ALP
  hemoglobin: HE_HB {g/dL}; HMG
  hematocrit: HE_HCT {%}
  rbc: HE_RBC
  platelets: HE_Bplt
  wbc: HE_WBC
  crp: HE_hsCRP {mg/L}
  iron: HE_Fe
  ferritin: HE_Frtn
  tibc: HE_TIBC
  vitamin_d: HE_vitD {ng/mL}
  urine_albumin: HE_Ualb {µg/mL}
  urine_creatinine: HE_Ucrea
  urine_ph: HE_Uph
  urine_specific_gravity: HE_Usg
  urine_protein: HE_Upro {positive from 2}; OLIG_PROTE_CD {positive from 3}
  urine_glucose: HE_Uglu {positive from 2}
  urine_ketones: HE_Uket {positive from 2}
  urine_blood: HE_Ubld {positive from 2}
  urine_nitrite: HE_Unitr
  height: HE_ht {cm}
  weight: HE_wt {kg}
  bmi: HE_BMI
  waist: HE_wc {cm}
  sbp: HE_sbp; BP_HIGH
  dbp: HE_dbp; BP_LWST

CHARLS:
  glucose: newglu {mg/dL}; bl_glu
  hba1c: newhba1c {%}; bl_hbalc {%}
  total_cholesterol: newcho {mg/dL}; bl_cho
  hdl: newhdl {mg/dL}; bl_hdl
  ldl: newldl {mg/dL}; bl_ldl
  triglycerides: newtg {mg/dL}; bl_tg
  creatinine: newcrea {mg/dL}; bl_crea
  bun: newbun {mg/dL}; bl_bun
  uric_acid: newua {mg/dL}; bl_ua
  cystatin_c: bl_cysc
  crp: newcrp {mg/L}; bl_crp
  hemoglobin: qc1_vb004; bl_hgb
  hematocrit: qc1_vb005; bl_hct
  mcv: qc1_vb006; bl_mcv
  platelets: qc1_vb009; bl_plt
  wbc: qc1_vb002; bl_wbc

Chinese:
  glucose: 血葡萄糖
  hba1c: 糖化血红蛋白A1c; 糖化血色素
  total_cholesterol: 總膽固醇
  hdl: 高密度胆固醇; 高密度脂蛋白膽固醇
  ldl: 低密度胆固醇; 低密度脂蛋白膽固醇
  triglycerides: 三酸甘油酯; 三酸甘油脂
  creatinine: 肌酸酐
  albumin_globulin_ratio: 白球比例; 白蛋白/球蛋白比值; 白/球比值
  total_protein: 總蛋白
  alt: 丙氨酸氨基转换酶; 谷氨酸丙酮酸转氨酶
  ast: 天门冬氨酸氨基转换酶; 门冬氨酸氨基转移酶; 天冬氨酸转氨酶; 天门冬氨酸转氨酶
  ggt: 谷氨酰基转移酶; r-谷氨酰转移酶; r-谷氨酰基转移酶; r-谷氨酰基转换酶; γ-谷氨酰基转换酶; r-谷氨酰转肽酶; 谷酰转肽酶
  chloride: 氯离子; 氯化物
  sodium: 钠离子
  potassium: 钾离子
  hemoglobin: 血红蛋白量; 血紅素
  hematocrit: 红细胞比积
  mch: 红细胞平均血红蛋白量; 红细胞平均血红蛋白含量; 平均红细胞血红蛋白; 平均血红蛋白
  mchc: 红细胞平均血红蛋白浓度
  rdw: 红细胞体积分布宽度; 红细胞体积分布宽度CV
  rdw_sd: 红细胞体积分布宽度SD
  plateletcrit: 血小板比积
  wbc: 白细胞总数
  neutrophils, neutrophil_pct: 中性粒细胞; 中性细胞; 嗜中性粒细胞
  lymphocytes, lymphocyte_pct: 淋巴细胞
  monocytes, monocyte_pct: 单核细胞
  eosinophils, eosinophil_pct: 嗜酸性粒细胞; 嗜酸粒细胞; 嗜酸细胞; 嗜酸性细胞
  basophils, basophil_pct: 嗜碱性粒细胞; 嗜碱粒细胞; 嗜碱细胞; 嗜碱性细胞
  reticulocyte_pct: 网织红细胞
  sbp: 收縮壓; 高压
  dbp: 舒張壓; 低压

Japanese:
  glucose: 血糖値; 随時血糖; グルコース
  fasting_glucose: 空腹時血糖
  hba1c: ヘモグロビンA1c; グリコヘモグロビン
  insulin: インスリン
  total_cholesterol: 総コレステロール; コレステロール
  hdl: HDLコレステロール
  ldl: LDLコレステロール
  non_hdl: non-HDLコレステロール
  triglycerides: 中性脂肪; トリグリセリド; トリグリセライド
  creatinine: クレアチニン
  bun: 尿素窒素; 血中尿素窒素
  cystatin_c: シスタチンC
  egfr: 推算糸球体濾過量
  albumin: アルブミン
  total_protein: 総蛋白; 総たんぱく; 総タンパク
  albumin_globulin_ratio: A/G比
  alp: アルカリホスファターゼ; アルカリフォスファターゼ
  bilirubin: 総ビリルビン
  direct_bilirubin: 直接ビリルビン
  ldh: 乳酸脱水素酵素
  creatine_kinase: クレアチンキナーゼ
  amylase: アミラーゼ
  sodium: ナトリウム
  potassium: カリウム
  chloride: クロール
  calcium: カルシウム
  phosphorus: 無機リン
  magnesium: マグネシウム
  hemoglobin: ヘモグロビン; 血色素量; ヘモグロビン濃度
  hematocrit: ヘマトクリット
  rbc: 赤血球
  mcv: 平均赤血球容積
  mch: 平均赤血球ヘモグロビン量; 平均赤血球血色素量
  mchc: 平均赤血球ヘモグロビン濃度; 平均赤血球血色素濃度
  rdw: 赤血球分布幅
  mpv: 平均血小板容積
  wbc: 白血球
  neutrophils, neutrophil_pct: 好中球
  lymphocytes, lymphocyte_pct: リンパ球
  monocytes, monocyte_pct: 単球
  eosinophils, eosinophil_pct: 好酸球
  basophils, basophil_pct: 好塩基球
  crp: C反応性蛋白; 高感度CRP
  iron: 血清鉄
  ferritin: フェリチン
  height: 身長
  waist: 腹囲
  sbp: 収縮期血圧; 最高血圧; 血圧(上)
  dbp: 拡張期血圧; 最低血圧; 血圧(下)
  pulse: 脈拍; 脈拍数; 心拍数

Korean:
  glucose: 혈당; 포도당
  fasting_glucose: 공복혈당; 식전혈당
  hba1c: 당화혈색소
  insulin: 인슐린
  total_cholesterol: 총콜레스테롤; 콜레스테롤
  hdl: HDL콜레스테롤; 고밀도 콜레스테롤; 고밀도지단백 콜레스테롤
  ldl: LDL콜레스테롤; 저밀도 콜레스테롤; 저밀도지단백 콜레스테롤
  triglycerides: 중성지방; 트리글리세라이드
  creatinine: 크레아티닌
  bun: 요소질소; 혈중요소질소; 혈액요소질소
  uric_acid: 요산
  egfr: 사구체여과율; 신사구체여과율
  albumin: 알부민
  total_protein: 총단백; 총단백질
  globulin: 글로불린
  alt: 혈청지피티; 혈청지오티 ALT; 에이엘티
  ast: 혈청지오티; 에이에스티
  alp: 알칼리인산분해효소; 알칼리성 인산분해효소
  ggt: 감마지티피; 감마지티
  bilirubin: 총빌리루빈
  direct_bilirubin: 직접빌리루빈
  sodium: 나트륨
  potassium: 칼륨
  chloride: 염소
  calcium: 칼슘
  phosphorus: 무기인
  hemoglobin: 혈색소; 헤모글로빈
  hematocrit: 헤마토크리트; 적혈구용적률
  rbc: 적혈구; 적혈구수
  mcv: 평균적혈구용적
  mch: 평균적혈구혈색소량
  mchc: 평균적혈구혈색소농도
  rdw: 적혈구분포폭
  platelets: 혈소판; 혈소판수
  wbc: 백혈구; 백혈구수
  neutrophils, neutrophil_pct: 호중구
  lymphocytes, lymphocyte_pct: 림프구; 임파구
  monocytes, monocyte_pct: 단핵구; 단구
  eosinophils, eosinophil_pct: 호산구
  basophils, basophil_pct: 호염기구
  crp: C반응성단백; C반응단백; 고감도 C반응단백
  iron: 혈청철
  ferritin: 페리틴
  vitamin_d: 비타민D
  tsh: 갑상선자극호르몬
  urine_protein: 요단백
  urine_glucose: 요당
  urine_blood: 요잠혈
  height: 신장; 키
  weight: 체중; 몸무게
  bmi: 체질량지수
  waist: 허리둘레
  sbp: 수축기혈압
  dbp: 이완기혈압
  pulse: 맥박; 맥박수

Spanish:
  glucose: glucosa; glucemia; glicemia
  fasting_glucose: glucosa en ayunas; glucemia en ayunas; glucosa basal; glucemia basal; glucosa en ayuno
  hba1c: hemoglobina glicosilada; hemoglobina glucosilada; hemoglobina glicada; hemoglobina glucada
  insulin: insulina
  total_cholesterol: colesterol; colesterol total
  hdl: colesterol HDL; cHDL
  ldl: colesterol LDL; cLDL
  triglycerides: triglicéridos
  creatinine: creatinina
  bun: nitrógeno ureico; uremia
  uric_acid: ácido úrico
  cystatin_c: cistatina C
  egfr: filtrado glomerular; TFG; TFGe
  albumin: albúmina
  total_protein: proteínas totales
  globulin: globulina; globulinas
  alt: TGP; alanina aminotransferasa; transaminasa pirúvica
  ast: TGO; aspartato aminotransferasa; transaminasa oxalacética
  alp: fosfatasa alcalina
  ggt: gamma glutamil transferasa; gamma glutamil transpeptidasa
  bilirubin: bilirrubina; bilirrubina total
  direct_bilirubin: bilirrubina directa
  indirect_bilirubin: bilirrubina indirecta
  ldh: lactato deshidrogenasa; deshidrogenasa láctica; DHL
  amylase: amilasa
  sodium: sodio
  potassium: potasio
  chloride: cloro; cloruro
  bicarbonate: bicarbonato
  calcium: calcio
  ionised_calcium: calcio iónico
  phosphorus: fósforo
  magnesium: magnesio
  hemoglobin: hemoglobina
  hematocrit: hematocrito; Hto
  rbc: eritrocitos; hematíes; glóbulos rojos
  mcv: VCM; volumen corpuscular medio
  mch: HCM; hemoglobina corpuscular media
  mchc: CHCM; concentración de hemoglobina corpuscular media
  rdw: ADE; ancho de distribución eritrocitaria; amplitud de distribución eritrocitaria
  platelets: plaquetas
  mpv: VPM; volumen plaquetario medio
  wbc: leucocitos; glóbulos blancos
  neutrophils, neutrophil_pct: neutrófilos; segmentados
  lymphocytes, lymphocyte_pct: linfocitos
  monocytes, monocyte_pct: monocitos
  eosinophils, eosinophil_pct: eosinófilos
  basophils, basophil_pct: basófilos
  crp: proteína C reactiva; PCR ultrasensible; PCR-us
  esr: VSG; velocidad de sedimentación globular
  fibrinogen: fibrinógeno
  iron: hierro
  ferritin: ferritina
  vitamin_d: vitamina D
  vitamin_b12: vitamina B12
  folate: ácido fólico; folato
  free_t4: T4 libre
  height: talla; estatura; altura
  weight: peso
  bmi: IMC; índice de masa corporal
  waist: cintura; perímetro de cintura; circunferencia de cintura; perímetro abdominal
  homocysteine: homocisteína
  hip: cadera; circunferencia de cadera
  sbp: PAS; presión sistólica; presión arterial sistólica; tensión arterial sistólica; sistólica
  dbp: presión diastólica; presión arterial diastólica; tensión arterial diastólica; diastólica
  pulse: pulso; frecuencia cardíaca

Portuguese:
  glucose: glicose
  fasting_glucose: glicemia de jejum; glicose em jejum; glicose de jejum; glicemia em jejum
  triglycerides: triglicerídeos; triglicérides
  bun: ureia
  total_protein: proteínas totais
  alt: alanina aminotransferase; transaminase pirúvica
  ast: aspartato aminotransferase; transaminase oxalacética
  alp: fosfatase alcalina
  ggt: gama GT; gama glutamil transferase
  direct_bilirubin: bilirrubina direta
  indirect_bilirubin: bilirrubina indireta
  ldh: desidrogenase láctica; lactato desidrogenase
  potassium: potássio
  chloride: cloreto
  rbc: hemácias
  mcv: volume corpuscular médio
  mchc: concentração de hemoglobina corpuscular média
  mpv: volume plaquetário médio
  crp: proteína C reativa
  esr: VHS
  iron: ferro
  free_t4: T4 livre
  bmi: índice de massa corporal
  waist: circunferência da cintura; circunferência abdominal
  hip: quadril
  sbp: pressão sistólica; pressão arterial sistólica
  dbp: pressão diastólica; pressão arterial diastólica
  pulse: frequência cardíaca

French:
  glucose: glycémie
  fasting_glucose: glycémie à jeun
  hba1c: hémoglobine glyquée
  insulin: insuline
  hdl: cholestérol HDL
  creatinine: créatininémie
  bun: urée; azote uréique
  uric_acid: acide urique; uricémie
  cystatin_c: cystatine C
  egfr: DFG; débit de filtration glomérulaire
  albumin: albumine; albuminémie
  total_protein: protéines totales; protides; protidémie
  alp: phosphatases alcalines; phosphatase alcaline
  bilirubin: bilirubine; bilirubine totale
  direct_bilirubin: bilirubine conjuguée; bilirubine directe
  indirect_bilirubin: bilirubine libre; bilirubine indirecte
  sodium: natrémie
  potassium: kaliémie
  chloride: chlore; chlorures; chlorémie
  bicarbonate: bicarbonates; réserve alcaline
  calcium: calcémie
  phosphorus: phosphore; phosphorémie
  hemoglobin: hémoglobine
  hematocrit: hématocrite
  rbc: globules rouges
  mcv: VGM; volume globulaire moyen
  mch: TCMH
  mchc: CCMH
  rdw: IDR; indice de distribution des globules rouges
  platelets: plaquettes
  mpv: volume plaquettaire moyen
  wbc: globules blancs
  neutrophils, neutrophil_pct: neutrophiles; polynucléaires neutrophiles; PNN
  eosinophils, eosinophil_pct: éosinophiles; polynucléaires éosinophiles
  basophils, basophil_pct: basophiles; polynucléaires basophiles
  crp: protéine C réactive
  esr: vitesse de sédimentation
  fibrinogen: fibrinogène
  iron: fer sérique
  ferritin: ferritine
  vitamin_d: vitamine D
  vitamin_b12: vitamine B12
  height: taille
  weight: poids
  bmi: indice de masse corporelle
  waist: tour de taille
  hip: tour de hanches
  sbp: pression artérielle systolique; pression systolique; tension systolique
  dbp: pression artérielle diastolique; pression diastolique; tension diastolique
  pulse: pouls; fréquence cardiaque

German:
  glucose: Glukose; Blutzucker
  fasting_glucose: Nüchternglukose; Nüchternblutzucker; Glukose nüchtern; Glucose nüchtern
  total_cholesterol: Cholesterin; Gesamtcholesterin; Cholesterin gesamt
  hdl: HDL-Cholesterin
  ldl: LDL-Cholesterin
  triglycerides: Triglyzeride
  creatinine: Kreatinin; Creatinin; Krea
  bun: Harnstoff; Harnstoff-N; Harnstoff-Stickstoff
  uric_acid: Harnsäure; Harnsaeure
  total_protein: Gesamteiweiß; Gesamtprotein; Eiweiß gesamt
  alp: alkalische Phosphatase
  bilirubin: Gesamtbilirubin; Bilirubin gesamt
  direct_bilirubin: Bilirubin direkt; direktes Bilirubin
  ldh: Laktatdehydrogenase
  creatine_kinase: Kreatinkinase
  sodium: Natrium
  potassium: Kalium
  chloride: Chlorid
  calcium: Kalzium
  phosphorus: Phosphat
  hematocrit: Hämatokrit; Hkt
  rbc: Erythrozyten
  rdw: EVB; Erythrozytenverteilungsbreite
  platelets: Thrombozyten
  wbc: Leukozyten
  neutrophils, neutrophil_pct: Neutrophile; neutrophile Granulozyten
  lymphocytes, lymphocyte_pct: Lymphozyten
  monocytes, monocyte_pct: Monozyten
  eosinophils, eosinophil_pct: Eosinophile; eosinophile Granulozyten
  basophils, basophil_pct: Basophile; basophile Granulozyten
  crp: C-reaktives Protein
  esr: BSG; Blutsenkung
  iron: Eisen
  transferrin_saturation: Transferrinsättigung
  folate: Folsäure
  height: Größe; Körpergröße; Groesse
  weight: Gewicht; Körpergewicht
  waist: Taillenumfang; Bauchumfang
  hip: Hüftumfang
  sbp: systolischer Blutdruck; Blutdruck systolisch; RR systolisch; systolisch
  dbp: diastolischer Blutdruck; Blutdruck diastolisch; RR diastolisch; diastolisch
  pulse: Puls; Herzfrequenz

Russian:
  glucose: глюкоза; сахар крови
  fasting_glucose: глюкоза натощак
  hba1c: гликированный гемоглобин; гликозилированный гемоглобин
  insulin: инсулин
  total_cholesterol: холестерин; общий холестерин; ОХС
  hdl: ЛПВП; холестерин ЛПВП; ХС ЛПВП
  ldl: ЛПНП; холестерин ЛПНП; ХС ЛПНП
  non_hdl: не ЛПВП; холестерин не ЛПВП
  lipoprotein_a: липопротеин А; липопротеин (а)
  homocysteine: гомоцистеин
  vitamin_b12: витамин В12; витамин B12; цианокобаламин
  triglycerides: триглицериды; ТГ
  creatinine: креатинин
  bun: мочевина; азот мочевины
  uric_acid: мочевая кислота
  cystatin_c: цистатин С
  egfr: СКФ; рСКФ; скорость клубочковой фильтрации
  albumin: альбумин
  total_protein: общий белок
  alt: АЛТ; АлАТ; аланинаминотрансфераза
  ast: АСТ; АсАТ; аспартатаминотрансфераза
  alp: щелочная фосфатаза; ЩФ
  ggt: ГГТ; ГГТП; гамма-ГТ; гамма-глутамилтрансфераза
  bilirubin: билирубин; общий билирубин
  direct_bilirubin: прямой билирубин
  indirect_bilirubin: непрямой билирубин
  ldh: ЛДГ; лактатдегидрогеназа
  creatine_kinase: КФК; креатинкиназа
  amylase: амилаза
  sodium: натрий
  potassium: калий
  chloride: хлор; хлориды
  calcium: кальций; кальций общий
  phosphorus: фосфор
  magnesium: магний
  hemoglobin: гемоглобин
  hematocrit: гематокрит
  rbc: эритроциты
  mcv: средний объем эритроцита; средний объем эритроцитов
  mch: среднее содержание гемоглобина в эритроците
  mchc: средняя концентрация гемоглобина в эритроците
  rdw: ширина распределения эритроцитов
  platelets: тромбоциты
  mpv: средний объем тромбоцитов
  plateletcrit: тромбокрит
  wbc: лейкоциты
  neutrophils, neutrophil_pct: нейтрофилы
  lymphocytes, lymphocyte_pct: лимфоциты
  monocytes, monocyte_pct: моноциты
  eosinophils, eosinophil_pct: эозинофилы
  basophils, basophil_pct: базофилы
  crp: СРБ; С-реактивный белок
  esr: СОЭ
  fibrinogen: фибриноген
  iron: железо
  ferritin: ферритин
  vitamin_d: витамин D
  tsh: ТТГ
  height: рост
  weight: вес; масса тела
  bmi: ИМТ; индекс массы тела
  waist: окружность талии
  hip: окружность бедер
  sbp: САД; систолическое АД; систолическое давление
  dbp: ДАД; диастолическое АД; диастолическое давление
  pulse: пульс; ЧСС
