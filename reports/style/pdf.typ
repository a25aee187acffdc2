#let accent = rgb("#0b4f79")
#let banner(body) = block(
  width: 100%, inset: 9pt, fill: rgb("#fff4dc"), stroke: (left: 3pt + rgb("#e69f00")), strong(body),
)
#let note(body) = block(below: 1.4em, inset: (top: -0.7em), text(size: 8.5pt, fill: luma(70), body))

// It claims the room of a further row and gives it back, so that it never ends a page.
#let subheading(body) = {
  block(breakable: false, below: 0pt, inset: (bottom: 3.6em), body)
  v(-3.6em)
}

#show heading: set text(fill: accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show link: set text(fill: accent)

#show figure: set block(above: 1.4em, below: 1.4em)
#show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
// A short table stays on one page, with its note. A long one starts only where several rows fit.
#show figure.where(kind: "quarto-float-tbl"): it => context {
  let is-long = measure(it, width: 16.6cm).height > 6cm
  if is-long {
    block(breakable: false, height: 4.5cm, above: 1.4em, below: 0pt)
    v(-4.5cm)
  }
  block(breakable: is-long, sticky: not is-long, above: if is-long { 0pt } else { 1.4em }, it)
}
// A figure that doesn't fit waits for the next page, and the text fills this one.
#show figure.where(kind: "quarto-float-fig"): set figure(placement: bottom)
#show figure.caption: it => block(
  width: 100%, above: 0.7em, below: 0.6em, sticky: it.position == top,
  align(left, text(size: 9.5pt)[*#it.supplement #context it.counter.display(it.numbering).* #it.body]),
)

#set table(
  inset: (x: 4pt, y: 3.6pt),
  stroke: (_, y) => (top: if y == 0 { 0.8pt }, bottom: 0.3pt + luma(205)),
)
#set table.hline(stroke: 0.5pt)
#set table.cell(breakable: false)
#show table: set text(size: 8.5pt, hyphenate: true)
#show table: set par(justify: false, leading: 0.45em)
#show table.cell.where(y: 0): strong
