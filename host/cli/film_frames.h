// A film as numbered PNG files.
#pragma once

#include "cli/command.h"

typedef struct FrameFiles {
    char *before, *after; // the path around its number
    int digits;
    int shard, shards;
    int written, kept; // so far; atomic
} FrameFiles;

// `pattern` holds one %d or %05d; %% is a percent sign, as is any other %. `shard` is I/N or NULL.
bool frame_files_parse(FrameFiles *files, const char *pattern, const char *shard, trc_error *error);
void frame_files_clear(FrameFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FrameFiles, frame_files_clear)

// The caller frees it.
char *frame_files_path(const FrameFiles *files, int64_t index);

// Makes the folder, and writes those of the shard's frames that are not there already.
bool frame_files_write(FrameFiles *files, const trc_film *film, const trc_crew *crew, trc_error *error);
