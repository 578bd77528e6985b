// The Metal shader's colours in double precision.
#pragma once

#include "bench/oracle/sea.h"

typedef enum OracleStyle { ORACLE_LIT, ORACLE_MIRROR, ORACLE_OCEAN } OracleStyle;

enum { ORACLE_PALETTE_COLOURS = 5 };

typedef struct OracleLook {
    OracleStyle style;
    double heat, foam, height;
    double sun_azimuth, sun_elevation; // rad
    Vector palette[ORACLE_PALETTE_COLOURS], deep;
    Vector eye;  // m
    double time; // s
} OracleLook;

// The display colour, not yet clamped, of a ray from the eye that made this hit or miss.
Vector oracle_look_colour(const OracleLook *look, Vector direction, const OracleHit *hit);
