project:
  type: default
  output-dir: _output
  render:
    - reports/report.qmd
    - reports/manuscript.qmd

# Quarto's own caches don't notice changed data. bioage has one that does.
execute:
  freeze: false
  cache: false
  daemon: false
  echo: false
  warning: false
  output: asis

lang: en-GB
toc: true
toc-depth: 2
number-sections: true
number-depth: 2
bibliography: reports/references.bib
citeproc: true
link-citations: true
filters:
  - at: pre-ast
    path: reports/style/report.lua
  - at: pre-ast
    path: reports/style/set-rows-aside.lua
  - at: post-finalize
    path: reports/style/put-rows-back.lua
  - at: post-finalize
    path: reports/style/word.lua

format:
  html:
    embed-resources: true
    resources: tables/*.csv # Where a bare `quarto render` leaves the data that it links to.
    html-math-method: mathml
    theme: [default, reports/style/report.scss]
    toc-location: left-body
    grid: {body-width: 950px, margin-width: 0px}
    format-links: false
    crossrefs-hover: false
  typst:
    papersize: a4
    margin: {x: 2.2cm, y: 2.3cm}
    fontsize: 10.5pt
    toc: false
    include-before-body: reports/style/pdf.typ
  docx:
    toc: false
    reference-doc: reports/style/word.docx
