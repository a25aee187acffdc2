# The words that headers, units and cells are read with. Marker names are in names.yml.

# Words that a header may add to a marker's name without changing its meaning.
fillers: >-
  serum; plasma; blood; level; levels; value; result; in; of; test; 血清; 测定; 检测; 値; 혈청; 수치;
  serico; serica; suero; soro; sangre; sangue; de; del; da; do; en; no; serique; sang; du; des; taux;
  im; blut; wert; крови; сыворотки; в; уровень

# Spellings that mean the same in a marker's name. They are applied in order, to lower-case words
# without accents or punctuation, in which % is "pct" and # is "abs".
name_spellings:
  # LOINC's long names.
  ' (mass|moles|enzymatic activity|units) volume\b| entitic (mean volume|mass( volume)?)\b| (pure )?(mass|volume) fraction\b| presence\b': ''
  ' in (serum|plasma|blood|red blood cells)(( or)? (plasma|blood))*\b': ''
  ' by (automated count|manual count|(automated )?test strip|calculation|direct assay|high sensitivity method|hplc|ifcc protocol|immunoassay|bromocresol \w+ bc[gp] dye binding method)\b': ''
  '(?<=abs) volume\b': ''
  '(?<=phils|cytes) (100 )?leukocytes\b': ' pct'
  # Spelling and abbreviation.
  'ha?em(?=[oa])|\bham(?=[oa])': hem
  leuco: leuko
  γ: 'gamma '
  '\b(percent|percentage|perc|rel|relative|porcentaje|pourcentage|prozent|процент)\b|百分[比数率]|(?<=胞|球)(比[率例]|比$)': ' pct '
  '\b(counts?|absolut[eo]?s?|absolus?|recuento|contagem|абс|абсолютное количество)\b|计数|绝对[值数]|(?<=胞|球)数': ' abs '
  '\bred (blood )?cells?\b|\berythrocytes?\b|红细胞': ' rbc '
  '\bwhite (blood )?cells?\b|\bleukocytes?\b|白细胞': ' wbc '

# Applied in order, to a unit in lower case without its punctuation.
unit_spellings:
  '^(in|x)(?=.)(?!ch)': ''
  'cells|per(?!cent)': ''
  '^10e(?=\d)': '10'
  '^(thousand|thous?|tsd|тыс)|^千': '103'
  '^(million|millones|milhoes|mio|mill?|млн)(?=ul|mm3|cumm|мкл)|^百万': '106'
  '^万': '104'
  '^lakhs?': '105'
  '^(giga|gi)(?=l$)': '109'
  '^(tera|ti)(?=l$)': '1012'
  '(?<=mol)fe$': ''
  '^mc(?=g|mol)|micro|мк': u
  'milli': m
  'deci': d
  'ммртст': mmhg
  'ед|ме(?=м?л)': u
  'моль': mol
  'см': cm
  м: m
  г: g
  л: l
  д: d
  к: k
  п: p
  ф: f
  н: n
  ч: h
  'lit(re|er)$|l1$': l
  'moles?': mol
  'grams?|^gm(?=dl|l$|pct)': g
  '(?<=g)(pct|100ml)$': dl
  '(?<=^[gt])pt': ''
  'cumm$|cmm$': mm3
  'iu|ui(?=m?l$)|^(ie|units?)(?=l$)': u
  '^percent$': pct

# A header with one of these says that urea in mg/dL is the weight of its nitrogen alone.
urea_nitrogen: >-
  nitrog; bun; urean; lbxsbu; 3094-0; 6299-2; 氮; 窒素; 질소; azote; stickstoff; harnstoffn; азот

# Words that turn a marker's name into something else, so that the marker is not suggested.
other_meanings: >-
  ratio; index; score; z; sd; se; log; ln; lg; sqrt; delta; change; diff; flag; status; cat; category;
  group; class; quartile; tertile; date; time; unit; units; method; ref; range; upper; lower; uln; lln;
  intake; diet; dietary; dose; med; meds; medication; drug; instance; free; ionised; ionized; corrected;
  adjusted; pred; predicted; birth; u; ur; urine; urinary; csf; fluid; saliva; stool; clearance; mb;
  non; vldl; binding; pre; ab; antibody; immature; band; atypical; nucleated; orina; urina; urin; мочи; моче

# Headers that too often mean something else to be read unasked, and the markers to suggest.
short_forms: {ht: [height, hematocrit], hc: [hematocrit], hg: [hemoglobin], tbl: [bilirubin]}

# The labels of codes that a source publishes without them, by the column's header.
value_labels:
  ukb 31: {0: Female, 1: Male}
  ukb 20116: {-3: Prefer not to answer, 0: Never, 1: Previous, 2: Current}
  gender concept id: {8507: Male, 8532: Female, 8551: Unknown, 0: Unknown}

# SDTM and ADaM give each result several times, each with its own column of units.
unit_column_of: {lborres: lborresu, lbstresn: lbstresu, lbstresc: lbstresu, aval: avalu}

# Terms that are matched whatever their case, accents and punctuation.
terms:
  # Units.
  no_unit: '-, 1, na, none, unit, units, no unit, no units, unitless'
  age_unit: years, year, yrs, y, 岁
  # A unit with one of these belongs to a diet, a day's urine or a microscope's field.
  not_of_blood: day, d, 24h, 24, hpf, lpf
  days: days, day, lbdy, ady, tage, dias, jours, дни, 天, 日, 일
  weeks: weeks, week, wk, wks, wochen, semanas, semaines, 周
  months: months, month, mo, mos, monate, meses, mois, ridagemn, ridageex, permth, 月, 月龄, 개월
  years: years, year, yrs, yr, y, jahre, anos, ans, лет, 年, 岁, 周岁, 歳, 세
  # The first cells of rows that are nobody's.
  total: total, totals, subtotal, grand total, sum, 合计, 总计
  average: mean, average, median, 平均
  # Words in the header of an id.
  id: id, no, nr, num, number, code, identifier
  person: patient, pat, subject, subj, participant, person, individual
  # Visits.
  screening: screening, screen, sc, 筛选
  baseline: >-
    baseline, bl, base, enrolment, enrollment, randomisation, randomization, pre, before,
    pre-treatment, pre-intervention, pre-test, start, 基线
  post: post, after, post-treatment, post-intervention, post-test, end, end of treatment
  follow_up: follow-up, fu, 随访
  final: final, end of study
  # The headers of events and of smoking, and smoking's levels.
  death: died, dead, death, deceased, mortality, mortstat, vital status, 死亡
  unnamed_event: event, status, fustat
  smoking: >-
    smoking, smoker, smoke, smokes, smoking status, smoker status, smoke status, current smoker,
    ever smoker, ever smoked, tobacco, tobacco use, cigarette smoking, ukb 20116,
    吸烟, 吸烟状况, 吸烟史, 是否吸烟
  pack_years: pack years, pack yrs, pack years of smoking, ukb 20161, 包年
  never: never, non, no, n, 0, false, never smoked, 从不, 不, 否, 无
  current: current, yes, y, 1, true, smoker, smoking, 现在, 目前, 吸烟, 是, 有
  former: former, ex, previous, past, quit, 已戒, 已戒烟, 戒烟, 曾经

sex:
  female: >-
    f; female; females; woman; women; w; weiblich; frau; femme; féminin; mujer; femenino; femenina;
    feminino; mulher; ж; жен; женский; женщина; 女; 女性; 여; 여자; 여성
  male: >-
    m; male; males; man; men; männlich; mann; homme; masculin; hombre; varón; masculino; homem; м; муж;
    мужской; мужчина; 男; 男性; 남; 남자; 남성
  other: other; x; non-binary; nonbinary; intersex; diverse; divers; indeterminate; otro; outro; autre

answers:
  'yes': >-
    1; yes; y; true; t; present; positive; pos; ja; oui; sí; si; sim; да; есть; positivo; positif;
    positiv; 是; 有; 阳性; はい; あり; 有り; 陽性; 예; 네; 있음; 유; 양성
  'no': >-
    0; no; n; false; f; absent; negative; neg; nein; non; não; nao; нет; negativo; négatif; negativ;
    否; 无; 阴性; いいえ; なし; 無; 無し; 陰性; 아니오; 아니요; 없음; 무; 음성
  dead: >-
    dead; died; deceased; death; assumed deceased; fallecido; muerto; óbito; décédé; verstorben; умер;
    死亡; 사망
  alive: alive; censored; living; assumed alive; vivo; vivant; lebend; жив; 存活; 生存; 생존
  unknown: >-
    unknown; unk; u; not known; don't know; don’t know; do not know; refused; not stated;
    prefer not to say; prefer not to answer; desconocido; no sabe; desconhecido; não sabe; ignorado;
    inconnu; unbekannt; неизвестно; 未知; 不详; 不明; 모름; 무응답

# Patterns. A trace counts as negative, as in guidelines that call 1+ or more positive.
dipstick:
  negative: '-+|0|0\.5|n[eé]g.*|nil|none|normal|traces?|trazas?|spur|tr|±|\+/?-|[阴陰]性.*|弱阳性.*|微量|음성.*|отр.*|следы'
  positive: '\++|[1-4] ?\+?|\+ ?[1-4]|pos.*|small|moderate|large|[阳陽]性.*|양성.*|пол.*'
