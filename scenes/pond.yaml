description: Four sine waves on clear water over sand, cut away at the sides
base: ocean
model: pond
waves: 4
grid: 128
choppy: 0
wavelength: 2.2
slope: 0.13
basin: [4.5, 4.5]
depth: 0.8
extent: basin
look: pond
fade: off
camera:
  eye: [-3.9, 2.5, -5.7]
  aim: [-0.15, -0.8, -0.3]
  zoom: 3.15
sun:
  azimuth: 46
  elevation: 36
path:
  roughness: 0.003
