# The Mayo Clinic's randomised trial of D-penicillamine in primary biliary cirrhosis, with every
# visit. The table is `pbcseq` in R's survival package, read as it is. First run, in this folder:
#   Rscript -e 'write.csv(survival::pbcseq, "pbcseq.csv", row.names = FALSE)'
title: Biological age in a randomised trial of D-penicillamine for primary biliary cirrhosis
setting: >-
  A randomised, placebo-controlled trial at the Mayo Clinic, which enrolled patients with primary
  biliary cirrhosis between 1974 and 1984.
data: pbcseq.csv
id: id
sex: sex
age: age  # At entry. Each visit's age is worked out from `day`.
visit: day
smallest_group: 1  # The data are public.

clock: panelage
markers:
  - {column: bili, marker: bilirubin, unit: mg/dL}
  - {column: chol, marker: total_cholesterol, unit: mg/dL}
  - {column: albumin, unit: g/dL}
  - {column: alk.phos, marker: alp, unit: U/L}
  - {column: ast, unit: U/L}
  - {column: platelet, marker: platelets, unit: 10^9/L}
confirmed: [bili, chol, alk.phos, ast]  # Their unusual values are real in this disease.

trial: {arm: trt, label: treatment, reference: placebo, levels: {0: placebo, 1: D-penicillamine}}
survival:
  # `futime` counts from entry. `status` is 0 if censored, 1 after a transplant and 2 after death.
  - {label: death, time: futime, unit: days, counts_from: entry, event: status, causes: [2]}
  - {label: liver transplant, time: futime, unit: days, counts_from: entry, event: status, causes: [1]}
