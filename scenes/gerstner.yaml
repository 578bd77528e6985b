description: One Gerstner wave, whose crests pinch as the water turns in circles
base: ocean
waves: 1
wavelength: 8
slope: 0.3
fan: [0.33667481938672716, 0.5, -0.45, 0.85, -0.8, 0.3, -1.15, 1.3] # the first is atan(0.35)
fade: off
look: lit
