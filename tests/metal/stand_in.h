// A stand-in for the Objective-C runtime and Metal, which compiles with clang++ and draws on the CPU.
#pragma once

#include "control.h"
#include "include/invocation.h"
#include "raster/metal/runtime.h"

#include <glib.h>

#define EXPORTED __attribute__((visibility("default")))

// What a setter was given is kept under its Message. An object holds a reference to each object there.
typedef struct Properties {
    NSUInteger numbers[MESSAGE_COUNT];
    Id objects[MESSAGE_COUNT];
} Properties;

// It outlives its last release, so that a later message is noticed.
struct Object {
    const char *kind; // the class's name
    bool is_class;
    int references;
    Properties *properties;
    void *data; // freed with g_free
    size_t size;
    GPtrArray *held; // of further objects that it keeps alive
};

#define NUMBER(object, setter) ((object)->properties->numbers[MESSAGE_##setter])
#define PART(object, setter) ((object)->properties->objects[MESSAGE_##setter])

extern StandInControl stand_in_control EXPORTED;

#define DECLARE_METHOD(receiver, result, name, ...) Method_##name on_##name;
METAL_MESSAGES(DECLARE_METHOD)
// The start of a method's definition.
#define ON(name, ...) on_##name(Id self G_GNUC_UNUSED, Sel selector G_GNUC_UNUSED, ##__VA_ARGS__)

_Noreturn void misused(const char *format, ...) G_GNUC_PRINTF(1, 2);
#define REQUIRE(condition, what) ((condition) ? (void)0 : misused("%s", what))

// Counts a call that can fail, and says whether this one must.
bool must_fail(void);

Id object_new(const char *kind, size_t size); // with that many bytes of zeroed data
Id object_of_kind(Id object, const char *kind);
Id object_hold(Id owner, Id object);
void object_set(Id owner, Message setter, Id object);
Id object_copy(Id descriptor, const char *kind); // of its properties
Id autoreleased(Id object);
Id error_with(const char *description); // autoreleased

// A handle for dlsym, whose StageFunction for NAME is `stage_NAME`; or NULL, and a log that the caller frees.
void *compile_source(const char *source, char **log);

typedef struct Draw {
    Id pipeline, depth_state;
    Invocation stages[2];    // vertex, fragment
    const uint16_t *indices; // or NULL
    NSUInteger count, first_instance, instances;
} Draw;

// A texture's data is 4 bytes a sample, a pixel's samples together, top row first.
void rasterize(const Draw *draw, Id colour, Id depth);
