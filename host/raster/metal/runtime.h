// Sending messages to Metal from C, through the Objective-C runtime, which is opened at run time.
#pragma once

#include "common/library.h"
#include "raster/metal/messages.h"
#include "trochoid/base.h"

typedef void (*AnyMethod)(void);

// All but the last are libobjc's: dlsym also searches the libraries that the framework links.
#define RUNTIME_FUNCTIONS(X)                                                                                 \
    X(Id, objc_getClass, const char *name)                                                                   \
    X(Id, object_getClass, Id object)                                                                        \
    X(Sel, sel_registerName, const char *name)                                                               \
    X(AnyMethod, class_getMethodImplementation, Id kind, Sel selector)                                       \
    X(void *, objc_autoreleasePoolPush, void)                                                                \
    X(void, objc_autoreleasePoolPop, void *pool)                                                             \
    X(Id, MTLCopyAllDevices, void)

typedef struct Runtime {
    RUNTIME_FUNCTIONS(LIBRARY_FIELD)
    Sel selectors[MESSAGE_COUNT];
} Runtime;

// The library that TROCHOID_METAL_STAND_IN names for tests, which draws on the CPU; or NULL.
const char *metal_stand_in(void);
// That, or on a Mac the framework; otherwise NULL.
const char *metal_library_path(void);

bool runtime_open(Runtime *runtime, trc_error *error);

// Calls the method through its own C type, so that the compiler checks and passes its arguments. The receiver
// must not be nil.
#define SEND(runtime, receiver, name, ...)                                                                   \
    ((Method_##name *)runtime_method(runtime, receiver, MESSAGE_##name))(                                    \
        receiver, (runtime)->selectors[MESSAGE_##name], ##__VA_ARGS__)
AnyMethod runtime_method(const Runtime *runtime, Id receiver, Message message);

// These take and pass on nil. Their results last until the autorelease pool is popped.
Id runtime_temporary(const Runtime *runtime, Id owned);
Id runtime_instance(const Runtime *runtime, const char *class_name);
Id runtime_string(const Runtime *runtime, const char *utf8);
const char *runtime_text(const Runtime *runtime, Id string);     // "" for nil
const char *runtime_reason(const Runtime *runtime, Id ns_error); // likewise

// Releases the object, unless it is nil, and forgets it.
void runtime_clear(const Runtime *runtime, Id *owned);

// Whether Metal gave the object. `what` names it in the message.
bool runtime_gave(const void *object, const char *what, trc_error *error);
