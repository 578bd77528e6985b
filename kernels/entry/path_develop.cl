// Turns the path tracer's light into sRGB pixels.
#include "shared/path_data.h"
#include "util/canvas.h"

FN float develop_channel(int clips, float light) {
    return clips ? linear_to_srgb(light) : tone_channel(min_f(light, 1e9f));
}

KERNEL develop(Development development, GLOBAL const PathPixel *lights, GLOBAL U32 *pixels) {
    int first = GROUP_X * GROUP_LANES + FIRST_LANE, clips = development.clips;
    FOR_LANES (lane) {
        if (first + lane >= development.pixels)
            continue;
        V3 light = scale(lights[first + lane].colour, development.gain);
        V3 shown = v3(develop_channel(clips, light.x), develop_channel(clips, light.y),
                      develop_channel(clips, light.z));
        pixels[development.first_output + first + lane] = pack_colour(clamp_colour(shown));
    }
}
