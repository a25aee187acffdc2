// The manuscript's figures follow its text, and have nothing to make room for.
#show figure.where(kind: "quarto-float-fig"): set figure(placement: none)
// A table that doesn't fit with its note starts a new page.
#show figure.where(kind: "quarto-float-tbl"): block.with(sticky: true)
#show heading: set text(fill: black)
