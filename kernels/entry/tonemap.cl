// Turns the path tracer's light into sRGB pixels.
#include "shared/path_data.h"
#include "util/canvas.h"

FN float tonemap_channel(int clips, float light) {
    return clips ? linear_to_srgb(light) : tone_channel(min_f(light, 1e9f));
}

KERNEL tonemap(Tonemap tonemapping, GLOBAL const PathPixel *lights, GLOBAL U32 *pixels) {
    int first = GROUP_X * GROUP_LANES + FIRST_LANE, clips = tonemapping.clips;
    FOR_LANES (lane) {
        if (first + lane >= tonemapping.pixels)
            continue;
        V3 light = scale(lights[first + lane].colour, tonemapping.gain);
        V3 shown = v3(tonemap_channel(clips, light.x), tonemap_channel(clips, light.y),
                      tonemap_channel(clips, light.z));
        pixels[tonemapping.first_output + first + lane] = pack_colour(clamp_colour(shown));
    }
}
