// Where a parameter's values lie along its slider, from 0 to 1.
#include "view/view.h"

// A range that takes in zero and goes this far is cut here, and spread out near zero.
static const double REACH = 1000, KNEE = 0.25;
static const double LOGARITHMIC_RATIO = 100;

static bool is_wide(const trc_parameter *parameter) {
    return parameter->minimum <= 0 && parameter->maximum >= REACH;
}

static bool is_logarithmic(const trc_parameter *parameter) {
    return parameter->minimum > 0 && parameter->maximum >= LOGARITHMIC_RATIO * parameter->minimum;
}

static double bend(const trc_parameter *parameter, double value) {
    if (is_wide(parameter))
        return asinh(CLAMP(value, -REACH, REACH) / KNEE);
    return is_logarithmic(parameter) ? log(value) : value;
}

static double unbend(const trc_parameter *parameter, double bent) {
    if (is_wide(parameter))
        return sinh(bent) * KNEE;
    return is_logarithmic(parameter) ? exp(bent) : bent;
}

double travel_of(const trc_parameter *parameter, double value) {
    double low = bend(parameter, parameter->minimum), high = bend(parameter, parameter->maximum);
    return (bend(parameter, value) - low) / (high - low);
}

double travel_value(const trc_parameter *parameter, double travel) {
    double low = bend(parameter, parameter->minimum), high = bend(parameter, parameter->maximum);
    double value = unbend(parameter, low + travel * (high - low));
    double size = is_wide(parameter)          ? fmax(fabs(value), KNEE)
                  : is_logarithmic(parameter) ? value
                                              : high - low;
    double decimals = parameter->type == TRC_PARAMETER_REAL ? fmax(0, 2 - floor(log10(size))) : 0;
    double rounded = round(value * pow(10, decimals)) / pow(10, decimals) + 0.0;
    return CLAMP(rounded, parameter->minimum, parameter->maximum);
}
