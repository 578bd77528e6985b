// A runtime that fails selftest is never used silently.
#pragma once

#include "cli/command.h"

// `check` is a method's name, "sound" or "probe". A device that fails it is refused, unless --device names
// it by its id; then it gets a warning, which --quiet does not hide.
bool device_vouch(const Arguments *arguments, const trc_device_info *device, const char *check,
                  trc_error *error);

// Opens `selector`, as trc_renderer_open does, and vouches for it.
trc_renderer *renderer_open_vouched(const Arguments *arguments, const char *selector, const char *check,
                                    trc_error *error);
