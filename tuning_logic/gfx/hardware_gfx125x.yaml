# Only what the instruction set implies; the rest is that of a middling GPU.
format: 1
targets: ["gfx125?"]
origin: {kind: modelled}
hardware:
  rates: {dot_q: 512}
