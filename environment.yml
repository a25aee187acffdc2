name: bioage
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - quarto=1.9
  - font-ttf-noto-cjk # Chinese labels print as boxes without one.
  - uharfbuzz # Cuts that font's regular weight.
  - pip
  - pip:
      - -e .[dev,cluster,tensorflow]
