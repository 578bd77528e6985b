// Errors and the version.
#ifndef TROCHOID_BASE_H
#define TROCHOID_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TRC_API extern "C" __attribute__((visibility("default")))
#else
#define TRC_API __attribute__((visibility("default")))
#endif

typedef enum trc_status {
    TRC_OK,
    TRC_ERROR_INPUT,     // the caller can mend it: a name, a value, a file's contents or its path
    TRC_ERROR_IO,        // reading or writing failed part-way, as on a full disk
    TRC_ERROR_NO_DEVICE, // the machine lacks a driver or a program that the job needs
    TRC_ERROR_COMPILE,   // a kernel did not compile; the log is in `detail`
    TRC_ERROR_MEMORY,    // on the host or on the device
    TRC_ERROR_DEVICE,    // the driver refused a call, or the device was lost
    TRC_ERROR_CANCELLED,
} trc_status;

// A call that can fail returns false or NULL and fills its last argument, which may be NULL.
typedef struct trc_error {
    trc_status status;
    char message[1024]; // one line of UTF-8: the cause and the mend
    char detail[4096];  // empty, or further lines, such as a compiler's log
} trc_error;

// "MAJOR.MINOR.PATCH", in static storage.
TRC_API const char *trc_version(void);

#endif
