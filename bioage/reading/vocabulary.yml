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
  '^(giga)(?=l$)': '109'
  '^(tera)(?=l$)': '1012'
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
