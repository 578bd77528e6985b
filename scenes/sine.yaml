description: One sine wave, lit by its slope
base: gerstner
choppy: 0
