description: Eight Gerstner waves, long and short, lit by their slope
base: ocean
look: lit
