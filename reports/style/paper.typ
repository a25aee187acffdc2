// The manuscript's figures follow its text, and have nothing to make room for.
#show figure.where(kind: "quarto-float-fig"): set figure(placement: none)
#show heading: set text(fill: black)
