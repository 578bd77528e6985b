depth: 12
wave_list:
  - {length: 40, amplitude: 0.8, heading: 20}
  - {length: 9, amplitude: 0.15, phase: 90, pinch: 1.5}
