// Strings, descriptors, the device, and what it makes.
#include "stand_in.h"

#include <dlfcn.h>

EXPORTED Id MTLCopyAllDevices(void);

static Id string_with(const char *text) {
    Id string = object_new("NSString", 0);
    string->data = g_strdup(text);
    return autoreleased(string);
}

Id ON(stringWithCString, const char *text, NSUInteger encoding) {
    REQUIRE(encoding == NSUTF8StringEncoding, "a string's encoding is not UTF-8");
    return must_fail() || !g_utf8_validate(text, -1, NULL) ? NULL : string_with(text);
}

const char *ON(UTF8String) {
    return self->data;
}

Id error_with(const char *description) {
    Id error = autoreleased(object_new("NSError", 0));
    object_set(error, MESSAGE_localizedDescription, string_with(description));
    return error;
}

Id ON(localizedDescription) {
    return PART(self, localizedDescription);
}

Id ON(create) {
    return must_fail() ? NULL : object_new(self->kind, 0);
}

#define NUMBER_SETTER(name, Type)                                                                            \
    void ON(name, Type value) {                                                                              \
        NUMBER(self, name) = (NSUInteger)value;                                                              \
    }
#define OBJECT_SETTER(name, kind)                                                                            \
    void ON(name, Id object) {                                                                               \
        object_set(self, MESSAGE_##name, object_of_kind(object, #kind));                                     \
    }

NUMBER_SETTER(setFastMathEnabled, bool)
NUMBER_SETTER(setTextureType, NSUInteger)
NUMBER_SETTER(setTextureFormat, NSUInteger)
NUMBER_SETTER(setWidth, NSUInteger)
NUMBER_SETTER(setHeight, NSUInteger)
NUMBER_SETTER(setSampleCount, NSUInteger)
NUMBER_SETTER(setStorageMode, NSUInteger)
NUMBER_SETTER(setUsage, NSUInteger)
NUMBER_SETTER(setDepthCompare, NSUInteger)
NUMBER_SETTER(setDepthWrite, bool)
NUMBER_SETTER(setRasterSampleCount, NSUInteger)
NUMBER_SETTER(setDepthFormat, NSUInteger)
NUMBER_SETTER(setColourFormat, NSUInteger)
NUMBER_SETTER(setLoadAction, NSUInteger)
NUMBER_SETTER(setStoreAction, NSUInteger)
NUMBER_SETTER(setClearDepth, double) // 0 or 1
OBJECT_SETTER(setVertexFunction, MTLFunction)
OBJECT_SETTER(setFragmentFunction, MTLFunction)
OBJECT_SETTER(setTexture, MTLTexture)
OBJECT_SETTER(setResolveTexture, MTLTexture)

// A descriptor makes its parts as they are asked for.
static Id part_of(Id owner, Message getter, const char *kind, NSUInteger index) {
    REQUIRE(index == 0, "only the first colour attachment exists");
    Id *part = &owner->properties->objects[getter];
    return *part ? *part : (*part = object_new(kind, 0));
}

Id ON(pipelineColours) {
    return part_of(self, MESSAGE_pipelineColours, "MTLRenderPipelineColorAttachmentDescriptorArray", 0);
}

Id ON(pipelineColour, NSUInteger index) {
    return part_of(self, MESSAGE_pipelineColour, "MTLRenderPipelineColorAttachmentDescriptor", index);
}

Id ON(passColours) {
    return part_of(self, MESSAGE_passColours, "MTLRenderPassColorAttachmentDescriptorArray", 0);
}

Id ON(passColour, NSUInteger index) {
    return part_of(self, MESSAGE_passColour, "MTLRenderPassColorAttachmentDescriptor", index);
}

Id ON(depthAttachment) {
    return part_of(self, MESSAGE_depthAttachment, "MTLRenderPassDepthAttachmentDescriptor", 0);
}

Id MTLCopyAllDevices(void) {
    if (must_fail())
        return NULL;
    Id devices = object_new("NSArray", 0);
    g_ptr_array_add(devices->held, object_new("MTLDevice", 0));
    return devices;
}

NSUInteger ON(count) {
    return self->held->len;
}

Id ON(objectAtIndex, NSUInteger index) {
    REQUIRE(index < self->held->len, "an index is past an array's end");
    return self->held->pdata[index];
}

Id ON(name) {
    return string_with("Metal stand-in");
}

uint64_t ON(workingSetSize) {
    return 1 << 30;
}

bool ON(supportsSamples, NSUInteger samples) {
    return samples == 1 || samples == 4;
}

Id ON(newCommandQueue) {
    return must_fail() ? NULL : object_new("MTLCommandQueue", 0);
}

Id ON(newBuffer, NSUInteger size, NSUInteger options) {
    REQUIRE(size > 0 && options == MTLResourceStorageModeShared, "a buffer is empty, or not shared");
    return must_fail() ? NULL : object_new("MTLBuffer", size);
}

void *ON(contents) {
    return self->data;
}

Id ON(newTexture, Id descriptor) {
    NSUInteger samples = NUMBER(object_of_kind(descriptor, "MTLTextureDescriptor"), setSampleCount);
    REQUIRE(on_supportsSamples(self, NULL, samples) &&
                NUMBER(descriptor, setTextureType) ==
                    (samples > 1 ? MTLTextureType2DMultisample : MTLTextureType2D),
            "a texture's type does not suit its samples");
    REQUIRE(NUMBER(descriptor, setStorageMode) == MTLStorageModePrivate &&
                NUMBER(descriptor, setUsage) == MTLTextureUsageRenderTarget,
            "a texture is not a private render target");
    if (must_fail())
        return NULL;
    Id texture = object_copy(descriptor, "MTLTexture");
    texture->size = 4 * samples * NUMBER(texture, setWidth) * NUMBER(texture, setHeight);
    texture->data = g_malloc0(texture->size);
    return texture;
}

Id ON(newDepthState, Id descriptor) {
    object_of_kind(descriptor, "MTLDepthStencilDescriptor");
    return must_fail() ? NULL : object_copy(descriptor, "MTLDepthStencilState");
}

Id ON(newLibrary, Id source, Id options, Id *error) {
    object_of_kind(options, "MTLCompileOptions");
    g_autofree char *log = NULL;
    void *code = must_fail() ? NULL : compile_source(object_of_kind(source, "NSString")->data, &log);
    *error = error_with(log ? log : "a warning, or a failure that the test asked for");
    if (!code)
        return NULL;
    Id library = object_new("MTLLibrary", 0);
    library->data = g_memdup2(&code, sizeof code);
    return library;
}

Id ON(newFunction, Id name) {
    g_autofree char *symbol = g_strconcat("stage_", object_of_kind(name, "NSString")->data, NULL);
    const StageFunction *stage = dlsym(*(void **)self->data, symbol);
    if (!stage || must_fail())
        return NULL;
    Id function = object_new("MTLFunction", 0);
    function->data = g_memdup2(stage, sizeof *stage);
    return function;
}

static const StageFunction *stage_of(Id function) {
    return object_of_kind(function, "MTLFunction")->data;
}

Id ON(newPipeline, Id descriptor, Id *error) {
    object_of_kind(descriptor, "MTLRenderPipelineDescriptor");
    REQUIRE(stage_of(PART(descriptor, setVertexFunction))->position >= 0 &&
                stage_of(PART(descriptor, setFragmentFunction))->position < 0,
            "a pipeline's functions are of the wrong stages");
    Id colour = on_pipelineColour(on_pipelineColours(descriptor, NULL), NULL, 0);
    REQUIRE(NUMBER(colour, setColourFormat) == MTLPixelFormatBGRA8Unorm &&
                NUMBER(descriptor, setDepthFormat) == MTLPixelFormatDepth32Float,
            "a pipeline's formats are not BGRA8Unorm and Depth32Float");
    if (!must_fail())
        return object_copy(descriptor, "MTLRenderPipelineState");
    *error = error_with("a failure that the test asked for");
    return NULL;
}
