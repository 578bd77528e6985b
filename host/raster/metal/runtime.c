#include "raster/metal/runtime.h"

#include "failure.h"

#include <glib.h>

#define MESSAGE_SELECTOR(receiver, result, name, selector, ...) selector,
static const char *const SELECTORS[] = {METAL_MESSAGES(MESSAGE_SELECTOR)};

const char *metal_stand_in(void) {
    const char *path = g_getenv("TROCHOID_METAL_STAND_IN");
    return path && path[0] ? path : NULL;
}

const char *metal_library_path(void) {
#ifdef __APPLE__
    if (!metal_stand_in())
        return "/System/Library/Frameworks/Metal.framework/Metal";
#endif
    return metal_stand_in();
}

bool runtime_open(Runtime *runtime, trc_error *error) {
    if (!library_load(metal_library_path(), "", LIBRARY_NAMES(RUNTIME_FUNCTIONS), runtime))
        return trc_fail(error, TRC_ERROR_NO_DEVICE, "Metal did not load from %s; choose --method grid",
                        metal_library_path());
    for (size_t i = 0; i < MESSAGE_COUNT; i++)
        runtime->selectors[i] = runtime->sel_registerName(SELECTORS[i]);
    return true;
}

AnyMethod runtime_method(const Runtime *runtime, Id receiver, Message message) {
    return runtime->class_getMethodImplementation(runtime->object_getClass(receiver),
                                                  runtime->selectors[message]);
}

Id runtime_temporary(const Runtime *runtime, Id owned) {
    return owned ? SEND(runtime, owned, autorelease) : NULL;
}

Id runtime_instance(const Runtime *runtime, const char *class_name) {
    Id kind = runtime->objc_getClass(class_name);
    return kind ? runtime_temporary(runtime, SEND(runtime, kind, create)) : NULL;
}

Id runtime_string(const Runtime *runtime, const char *utf8) {
    Id kind = runtime->objc_getClass("NSString");
    return kind ? SEND(runtime, kind, stringWithCString, utf8, NSUTF8StringEncoding) : NULL;
}

const char *runtime_text(const Runtime *runtime, Id string) {
    const char *text = string ? SEND(runtime, string, UTF8String) : NULL;
    return text ? text : "";
}

const char *runtime_reason(const Runtime *runtime, Id ns_error) {
    return runtime_text(runtime, ns_error ? SEND(runtime, ns_error, localizedDescription) : NULL);
}

void runtime_clear(const Runtime *runtime, Id *owned) {
    if (*owned)
        SEND(runtime, *owned, release);
    *owned = NULL;
}

bool runtime_gave(const void *object, const char *what, trc_error *error) {
    if (!object)
        trc_fail(error, TRC_ERROR_MEMORY,
                 "Metal could not make %s; give a smaller --size, or free some memory", what);
    return object != NULL;
}
