# The headers of the columns that are not markers. Case, accents and punctuation don't matter.
# A role has lists in order of preference: a later list counts only when a table has no header
# from an earlier one.

id:
  - usubjid
  - >-
    id, subject id, subject, participant id, participant, patient id, patient, person id, person,
    pid, patid, subjid, study id, record id, patient no, patient number, subject no,
    subject number, participant number, patient #, subject #, id no, id number, mrn, seqn, eid,
    patienten id, 编号, 体检号, 体检编号, 患者编号, 病历号, 档案号
  - >-
    individual id, respondent id, member id, user id, client id, donor id, pat id, pt id, ptid,
    subj id, subj, iid, randid, patient code, subject code, participant code, hhidpn, idauniq,
    mergeid, patientennummer, patientennr, probanden id, identifiant, id patient, paciente,
    id paciente, identificador, пациент, id пациента, номер пациента, 患者id, 患者番号,
    受診者id, 受診者番号, 被験者番号, 번호, 환자번호, 등록번호, 가입자일련번호, 대상자id
# These are the person's id only if rows that share a value agree in sex.
sample_id:
  - sample id, sample, sample no, sample number, sample name, sample code, specimen id, lab id, case id, case no
family:
  - family, family id, fam id, famid, fid, household, household id, hhid, pedigree, pair id, twin pair, twin id
age:
  - >-
    age, age years, age in years, age yrs, age yr, age y, age at visit, age at exam,
    age at assessment, age when attended assessment centre, chronological age, ridageyr, ukb 21003,
    alter, alter jahre, edad, edad años, idade, idade anos, âge ans, возраст, возраст лет,
    年龄, 年龄 岁, 年龄 周岁, 年齡, 年齢, 年齢 歳, 나이, 연령, 만나이, 나이 세
  - age days, age in days, age months, age in months, age weeks, age in weeks, ridagemn, ridageex, 月龄
baseline_age:
  - age at baseline, baseline age, age at recruitment, age at entry, age at enrolment, age at enrollment, ukb 21022
age_band:
  - >-
    age band, age group, age range, age category, age class, altersgruppe, grupo de edad,
    faixa etária, tranche d'âge, возрастная группа, 年龄段, 年龄组, 年代, 年齢階級, 연령대,
    연령대코드, 연령대코드 5세단위
sex:
  - >-
    sex, gender, sex at birth, biological sex, sex m f, gender m f, male, female, is male,
    is female, riagendr, ukb 31, geschlecht, sexe, sexo, género, пол, 性别, 性別, 성별, 성별코드
  - gender concept id, ragender
  - gender source value
birth_date:
  - >-
    birth date, date of birth, dob, birthday, born, brthdtc, birth datetime, geburtsdatum,
    date de naissance, fecha de nacimiento, data de nascimento, дата рождения, 出生日期, 生年月日,
    생년월일
  - year of birth, birth year, yob, geburtsjahr, 出生年份, 출생년도
date:
  - >-
    date, visit date, date of visit, exam date, examination date, sample date, test date,
    collection date, collected, date collected, specimen date, draw date, assessment date,
    datum, untersuchungsdatum, 日期, 体检日期, 检查日期, 检验日期, 采样日期
  - >-
    lbdtc, measurement date, observation date, date of service, service date, collected at,
    collected on, date drawn, charttime, date de prélèvement, fecha, data da coleta, дата,
    дата анализа, 日付, 検査日, 受診日, 採血日, 날짜, 검사일, 검진일자
  - measurement datetime, effective date time, result date, datetime, timestamp
# The time since baseline. These count only where people have several rows.
elapsed:
  - >-
    day, days, study day, visit day, lbdy, ady, days since baseline, days from baseline,
    weeks since baseline, months since baseline, years since baseline
visit:
  - visit, visit number, visit no, wave
  - visit name, visitnum, avisit, timepoint, viscode, redcap event name, visite, visita, визит, 访视
test:
  - >-
    test, test name, analyte, analyte name, marker, marker name, biomarker, biomarker name,
    parameter, component, component name, item, item name, lab test, lab name, lbtest, lbtestcd,
    param, paramcd, test code, loinc, loinc code, code, description, test description, label,
    observation, measurement, measurement source value, concept name, measurement concept name,
    analyse, untersuchung, examen, prueba, exame, показатель, анализ, 项目, 项目名称, 检验项目,
    检查项目, 検査項目, 項目名, 검사항목, 검사명
result:
  - >-
    result, value, result value, test result, result num, numeric result, lborres,
    结果, 检验结果, 检查结果
  - aval
  - >-
    lbstresn, value as number, numeric value, lab value, lab result, observation value,
    measured value, your value, your result, results, wert, messwert, ergebnis, résultat, valeur,
    resultado, valor, результат, значение, 結果, 検査値, 検査結果, 결과, 검사결과
  - lbstresc, value source value, valuenum
unit:
  - unit, units, result unit, result units, uom, lborresu, 单位
  - >-
    lbstresu, avalu, unit source value, valueuom, unit of measure, einheit, unité, unidad, unidade,
    единицы, ед изм, 単位, 단위
  - unit concept name
specimen:
  - specimen, specimen type, sample type, fluid, lbspec, 标本, 标本类型, 样本类型
  - lbcat, material, 材料, 검체
