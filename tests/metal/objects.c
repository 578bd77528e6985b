// The Objective-C runtime: reference counts, autorelease pools, classes and dispatch.
#include "stand_in.h"

#include <stdio.h>
#include <unistd.h>

EXPORTED Id objc_getClass(const char *name);
EXPORTED Id object_getClass(Id object);
EXPORTED Sel sel_registerName(const char *name);
EXPORTED AnyMethod class_getMethodImplementation(Id object, Sel selector);
EXPORTED void *objc_autoreleasePoolPush(void);
EXPORTED void objc_autoreleasePoolPop(void *pool);

StandInControl stand_in_control;
static _Thread_local GSList *pools; // of GPtrArray, the innermost first
static GSList *every_object;        // for a leak checker to find
G_LOCK_DEFINE_STATIC(every_object);

void misused(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "Metal was misused: %s\n", g_strdup_vprintf(format, values));
    va_end(values);
    _exit(STAND_IN_MISUSED);
}

bool must_fail(void) {
    return g_atomic_int_add(&stand_in_control.fallible, 1) + 1 == stand_in_control.failing;
}

static void release(void *object) {
    on_release(object, NULL);
}

Id object_new(const char *kind, size_t size) {
    Id object = g_new(struct Object, 1);
    *object = (struct Object){kind,
                              false,
                              1,
                              g_new0(Properties, 1),
                              g_malloc0(size),
                              size,
                              g_ptr_array_new_with_free_func(release)};
    g_atomic_int_inc(&stand_in_control.objects);
    G_LOCK(every_object);
    every_object = g_slist_prepend(every_object, object);
    G_UNLOCK(every_object);
    return object;
}

static bool is_kind(Id object, const char *kind) {
    return g_str_equal(kind, object->kind) || g_str_equal(kind, "NSObject") ||
           (g_str_equal(kind, "MTLCommandEncoder") && g_str_has_suffix(object->kind, "CommandEncoder")) ||
           (g_str_equal(kind, "MTLRenderPassAttachmentDescriptor") &&
            g_str_has_prefix(object->kind, "MTLRenderPass") &&
            g_str_has_suffix(object->kind, "AttachmentDescriptor"));
}

Id object_of_kind(Id object, const char *kind) {
    if (!object || object->references <= 0 || !is_kind(object, kind))
        misused("wanted a living %s, not %s", kind, !object ? "nil" : object->kind);
    return object;
}

Id ON(retain) {
    self->references++;
    return self;
}

void ON(release) {
    if (--object_of_kind(self, "NSObject")->references > 0)
        return;
    REQUIRE(!is_kind(self, "MTLCommandEncoder") || NUMBER(self, endEncoding),
            "an encoder was released before it ended");
    for (size_t i = 0; i < MESSAGE_COUNT; i++)
        g_clear_pointer(&self->properties->objects[i], release);
    g_clear_pointer(&self->held, g_ptr_array_unref);
    g_clear_pointer(&self->properties, g_free);
    g_clear_pointer(&self->data, g_free);
    g_atomic_int_add(&stand_in_control.objects, -1);
}

Id autoreleased(Id object) {
    REQUIRE(pools, "an object was autoreleased with no pool in place");
    g_ptr_array_add(pools->data, object);
    return object;
}

Id ON(autorelease) {
    return autoreleased(self);
}

Id object_hold(Id owner, Id object) {
    g_ptr_array_add(owner->held, on_retain(object, NULL));
    return object;
}

void object_set(Id owner, Message setter, Id object) {
    on_retain(object, NULL);
    g_clear_pointer(&owner->properties->objects[setter], release);
    owner->properties->objects[setter] = object;
}

Id object_copy(Id descriptor, const char *kind) {
    Id copy = object_new(kind, 0);
    *copy->properties = *descriptor->properties;
    for (size_t i = 0; i < MESSAGE_COUNT; i++)
        if (copy->properties->objects[i])
            on_retain(copy->properties->objects[i], NULL);
    return copy;
}

void *objc_autoreleasePoolPush(void) {
    pools = g_slist_prepend(pools, g_ptr_array_new_with_free_func(release));
    g_atomic_int_inc(&stand_in_control.pools);
    return pools->data;
}

void objc_autoreleasePoolPop(void *pool) {
    REQUIRE(pools && pools->data == pool, "pools were popped out of order");
    pools = g_slist_delete_link(pools, pools);
    g_ptr_array_unref(pool);
    g_atomic_int_add(&stand_in_control.pools, -1);
}

#define CLASS(name)                                                                                          \
    { .kind = #name, .is_class = true, .references = 1 }

Id objc_getClass(const char *name) {
    static struct Object classes[] = {CLASS(NSString),
                                      CLASS(MTLCompileOptions),
                                      CLASS(MTLTextureDescriptor),
                                      CLASS(MTLDepthStencilDescriptor),
                                      CLASS(MTLRenderPipelineDescriptor),
                                      CLASS(MTLRenderPassDescriptor)};
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        if (g_str_equal(classes[i].kind, name))
            return must_fail() ? NULL : &classes[i];
    misused("there is no class %s", name);
}

// The result only goes back to class_getMethodImplementation, so the object stands for its class.
Id object_getClass(Id object) {
    return object_of_kind(object, "NSObject");
}

Sel sel_registerName(const char *name) {
    return (Sel)g_intern_string(name);
}

#define METHOD_ROW(receiver, result, name, selector, ...) {#receiver, selector, (AnyMethod)on_##name},

AnyMethod class_getMethodImplementation(Id object, Sel selector) {
    static const struct {
        const char *receiver, *selector;
        AnyMethod method;
    } METHODS[] = {METAL_MESSAGES(METHOD_ROW)};
    for (size_t i = 0; i < MESSAGE_COUNT; i++) {
        bool for_class = i == MESSAGE_create || i == MESSAGE_stringWithCString;
        if (g_str_equal(METHODS[i].selector, (const char *)selector) &&
            is_kind(object, METHODS[i].receiver) && for_class == object->is_class)
            return METHODS[i].method;
    }
    misused("%s does not answer %s", object->kind, (const char *)selector);
}
