description: Four sine waves on clear water over sand, cut away at the sides
base: ocean
model: pond
waves: 4
grid: 128
choppy: 0
wavelength: 2.6
slope: 0.11
depth: 0.9
extent: basin
look: pond
fade: off
camera:
  eye: [-5.2, 3.4, -6.6]
  aim: [-0.3, -0.9, -0.3]
  zoom: 2.9
sun:
  azimuth: 52
  elevation: 36
