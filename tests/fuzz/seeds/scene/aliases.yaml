base: sine
height: &h 2
choppy: *h
camera: {eye: [0, 6, -2]}
sun.azimuth: "10"
