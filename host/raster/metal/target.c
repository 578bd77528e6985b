// The textures that passes draw to. A command buffer retains those that it uses, so they may be let go early.
#include "raster/metal/context.h"

void metal_target_clear(MetalContext *context) {
    MetalTarget *target = &context->target;
    Id *objects[] = {&target->colour, &target->depth, &target->resolved, &target->readback};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++)
        runtime_clear(&context->runtime, objects[i]);
    *target = (MetalTarget){0};
}

static bool make_texture(const MetalContext *context, const RasterPass *pass, NSUInteger format, int samples,
                         Id *texture, trc_error *error) {
    const Runtime *runtime = &context->runtime;
    Id descriptor = runtime_instance(runtime, "MTLTextureDescriptor");
    if (descriptor) {
        SEND(runtime, descriptor, setTextureType,
             samples > 1 ? MTLTextureType2DMultisample : MTLTextureType2D);
        SEND(runtime, descriptor, setTextureFormat, format);
        SEND(runtime, descriptor, setWidth, (NSUInteger)pass->width);
        SEND(runtime, descriptor, setHeight, (NSUInteger)pass->height);
        SEND(runtime, descriptor, setSampleCount, (NSUInteger)samples);
        SEND(runtime, descriptor, setStorageMode, MTLStorageModePrivate);
        SEND(runtime, descriptor, setUsage, MTLTextureUsageRenderTarget);
        *texture = SEND(runtime, context->device, newTexture, descriptor);
    }
    return runtime_gave(*texture, "a texture", error);
}

bool metal_target_fit(MetalContext *context, const RasterPass *pass, trc_error *error) {
    MetalTarget *target = &context->target;
    int samples = pass->variant.samples;
    if (target->width != pass->width || target->height != pass->height || target->samples != samples) {
        metal_target_clear(context);
        if (!make_texture(context, pass, MTLPixelFormatBGRA8Unorm, samples, &target->colour, error) ||
            !make_texture(context, pass, MTLPixelFormatDepth32Float, samples, &target->depth, error) ||
            (samples > 1 &&
             !make_texture(context, pass, MTLPixelFormatBGRA8Unorm, 1, &target->resolved, error)))
            return false;
        target->width = pass->width;
        target->height = pass->height;
        target->samples = samples;
    }
    if (!pass->rgba || target->readback)
        return true;
    NSUInteger size = 4 * (NSUInteger)pass->width * (NSUInteger)pass->height;
    target->readback =
        SEND(&context->runtime, context->device, newBuffer, size, MTLResourceStorageModeShared);
    return runtime_gave(target->readback, "a buffer for the picture", error);
}
