format: 1
speed: 1
height: 1.5
choppy: 0.85
wind: 0
foam: 0.8
heat: 0.5
volume: 0.8
waves: 8
grid: 384
extent: sheet
look: mirror
fade: on
camera:
  eye: [0, 2.4, -2]
  aim: [0, 1.3, 10]
  zoom: 1.5
sun:
  azimuth: 0
  elevation: 4.014175695411026
wavelength: 14
falloff: 0.66
slope: 0.12
fan: [0, 0.5, -0.45, 0.85, -0.8, 0.3, -1.15, 1.3]
palette: [0.02, 0.012, 0.02, 0.28, 0.04, 0.03, 0.88, 0.26, 0.05, 1, 0.68, 0.2, 1, 0.97, 0.84]
deep: [0.03, 0.012, 0.018]
time_offset: 0
loop: 0
