// Of a file's tags, the first of iCCP, cICP, sRGB and gAMA with cHRM decides. With none, it is sRGB.
#include "media/png_read_colour.h"

#include "failure.h"

#include <glib.h>
#include <math.h>

static const char MEND[] = "export it as sRGB";

// Code points of ITU-T H.273, as cICP holds them.
enum { CICP_BYTES = 4, PRIMARIES_BT709 = 1, PRIMARIES_P3 = 12 };
enum { TRANSFER_BT709 = 1, TRANSFER_BT601 = 6, TRANSFER_SRGB = 13, TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

typedef struct Space {
    cmsCIExyY white;
    cmsCIExyYTRIPLE primaries;
    double gamma; // 0 for sRGB's curve
} Space;

static const Space SRGB = {{0.3127, 0.329, 1}, {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}}, 0};
static const Space DISPLAY_P3 = {{0.3127, 0.329, 1}, {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}}, 0};

void keep_colour_tags(png_structp png) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "cICP", 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
}

static const png_byte *find_cicp(png_structp png, png_infop info) {
    png_unknown_chunkp chunks = NULL;
    int count = png_get_unknown_chunks(png, info, &chunks);
    return count > 0 && chunks[0].size == CICP_BYTES ? chunks[0].data : NULL;
}

static bool is_grey(png_structp png, png_infop info) {
    return !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR);
}

static bool is_near(cmsCIExyY a, cmsCIExyY b) {
    return fabs(a.x - b.x) < 1e-3 && fabs(a.y - b.y) < 1e-3;
}

static bool is_srgb(const Space *space) {
    return space->gamma == 0 && is_near(space->white, SRGB.white) &&
           is_near(space->primaries.Red, SRGB.primaries.Red) &&
           is_near(space->primaries.Green, SRGB.primaries.Green) &&
           is_near(space->primaries.Blue, SRGB.primaries.Blue);
}

// A gamma of 2.2 is how programs such as ImageMagick mark sRGB.
static Space tagged_space(png_structp png, png_infop info) {
    Space space = SRGB;
    cmsCIExyYTRIPLE *primaries = &space.primaries;
    double encoding = 0;
    if (png_get_gAMA(png, info, &encoding) && fabs(1 / encoding - 2.2) > 0.01)
        space.gamma = 1 / encoding;
    png_get_cHRM(png, info, &space.white.x, &space.white.y, &primaries->Red.x, &primaries->Red.y,
                 &primaries->Green.x, &primaries->Green.y, &primaries->Blue.x, &primaries->Blue.y);
    return space;
}

// Takes `source`, which may be NULL.
static bool convert_from(Conversion *conversion, cmsHPROFILE source, png_structp png, png_infop info,
                         trc_error *error) {
    if (source) {
        bool deep = png_get_bit_depth(png, info) == 16;
        cmsUInt32Number channels = cmsGetColorSpace(source) == cmsSigGrayData
                                       ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3)
                                       : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1);
        bool swapped = deep && G_BYTE_ORDER == G_LITTLE_ENDIAN;
        cmsHPROFILE srgb = cmsCreate_sRGBProfileTHR(conversion->context);
        // Optimized, a transform may become a coarse table, which is levels out in the shadows.
        conversion->transform = cmsCreateTransformTHR(
            conversion->context, source, channels | BYTES_SH(deep ? 2u : 1u) | ENDIAN16_SH(swapped ? 1u : 0u),
            srgb, TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
        cmsCloseProfile(srgb);
        cmsCloseProfile(source);
    }
    return conversion->transform ||
           trc_fail(error, TRC_ERROR_INPUT, "its colour profile is damaged; %s", MEND);
}

static cmsHPROFILE profile_of(cmsContext context, const Space *space) {
    const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve = space->gamma > 0 ? cmsBuildGamma(context, space->gamma)
                                           : cmsBuildParametricToneCurve(context, 4, srgb_curve);
    cmsToneCurve *curves[] = {curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfileTHR(context, &space->white, &space->primaries, curves);
    cmsFreeToneCurve(curve);
    return profile;
}

static cmsHPROFILE embedded_profile(cmsContext context, png_structp png, png_infop info,
                                    trc_png_info *description) {
    png_charp keyword = NULL;
    png_bytep bytes = NULL;
    png_uint_32 size = 0;
    int compression = 0;
    png_get_iCCP(png, info, &keyword, &compression, &bytes, &size);
    cmsHPROFILE profile = cmsOpenProfileFromMemTHR(context, bytes, size);
    char name[96] = "";
    if (profile)
        cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", name, sizeof name);
    for (char *letter = name; *letter; letter++)
        if (!g_ascii_isprint(*letter))
            *letter = '?';
    g_snprintf(description->conversion, sizeof description->conversion, "converted from %s to sRGB",
               *name ? name : "its profile");
    return profile;
}

// Video's curves are shown as sRGB's, as browsers show them.
static bool cicp_space(const png_byte *cicp, Space *space, trc_error *error) {
    *space = cicp[0] == PRIMARIES_P3 ? DISPLAY_P3 : SRGB;
    return ((cicp[0] == PRIMARIES_BT709 || cicp[0] == PRIMARIES_P3) &&
            (cicp[1] == TRANSFER_SRGB || cicp[1] == TRANSFER_BT709 || cicp[1] == TRANSFER_BT601)) ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "its colour space (cICP %d/%d) is not one that trochoid reads; %s", cicp[0], cicp[1],
                    MEND);
}

bool conversion_init(Conversion *conversion, png_structp png, png_infop info, const char *profile_warning,
                     trc_png_info *description, trc_error *error) {
    *conversion = (Conversion){.context = cmsCreateContext(NULL, NULL)};
    const png_byte *cicp = find_cicp(png, info);
    if (cicp && (cicp[1] == TRANSFER_PQ || cicp[1] == TRANSFER_HLG))
        return trc_fail(error, TRC_ERROR_INPUT, "it has a high dynamic range; %s", MEND);
    if (png_get_valid(png, info, PNG_INFO_iCCP))
        return convert_from(conversion, embedded_profile(conversion->context, png, info, description), png,
                            info, error);
    Space space = SRGB;
    if (cicp) {
        if (!cicp_space(cicp, &space, error))
            return false;
    } else if (!png_get_valid(png, info, PNG_INFO_sRGB)) {
        // Editors leave a colour profile on an image that they turn grey, and viewers pass it over.
        if (*profile_warning && !is_grey(png, info))
            return trc_fail(error, TRC_ERROR_INPUT, "its colour profile is damaged (%s); %s", profile_warning,
                            MEND);
        if (*profile_warning)
            g_strlcpy(description->conversion, "read as sRGB, since its profile is not one for a grey image",
                      sizeof description->conversion);
        space = tagged_space(png, info);
    }
    if (is_srgb(&space))
        return true;
    g_snprintf(description->conversion, sizeof description->conversion, "converted from %s to sRGB",
               cicp ? "Display P3" : "its own gamma and primaries");
    return convert_from(conversion, profile_of(conversion->context, &space), png, info, error);
}

void conversion_clear(Conversion *conversion) {
    if (conversion->transform)
        cmsDeleteTransform(conversion->transform);
    if (conversion->context)
        cmsDeleteContext(conversion->context);
    *conversion = (Conversion){0};
}
