description: Eight Gerstner waves that mirror the sky, without foam
base: ocean
look: mirror
