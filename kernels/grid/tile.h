// Which triangle is nearest at each pixel of a tile. A group draws the patches in the tile's bin, in rounds
// of as many as a tag can name.
#ifndef GRID_TILE_H
#define GRID_TILE_H

#include "grid/scan.h"

#define PATCH_TRIANGLES (2 * PATCH_CORNERS)
#define ROUND_PATCHES 32
// Set in a tag of the present round, whose other bits number a triangle within the round.
#define FRESH (1u << (TAG_BITS - 1))

// On a GPU, triangles are queued as jobs of a few rows each, which keeps items busy whatever their sizes.
#ifndef JOB_ROWS
#define JOB_ROWS 4
#endif
#define MOST_JOBS (GROUP_SIZE == 1 ? 1 : 1536)
// Items add up their patches in teams of this many.
#define TEAM 16
#define TEAMS ((GROUP_SIZE + TEAM - 1) / TEAM)

STRUCT(Tile) {
    U32 keys[TILE_HEIGHT * TILE_STRIDE];
    int winners[TILE_HEIGHT * TILE_STRIDE]; // the triangles of keys from earlier rounds
    int patches[ROUND_PATCHES];
    U32 jobs[MOST_JOBS]; // a first row, above a tag
    U32 job_count, patch_count;
    U32 item_patches[GROUP_SIZE], team_patches[TEAMS];
};

// An item's way through its share of a bin. Patches are taken in order, so ties always fall the same way.
STRUCT(BinReader) {
    int word;
    U32 bits;      // what is left of that word
    int next, end; // places among all the tile's patches
};

FN void clear_tile(LOCAL Tile *tile) {
    if (ITEM < TEAMS)
        tile->team_patches[ITEM] = 0;
    if (ITEM == 0)
        tile->patch_count = 0;
    for (int first = 0; first < TILE_HEIGHT * TILE_STRIDE; first += GROUP_SIZE)
        if (first + ITEM < TILE_HEIGHT * TILE_STRIDE)
            tile->keys[first + ITEM] = 0;
    GROUP_BARRIER();
}

// Also clears the tile.
FN BinReader open_bin(LOCAL Tile *tile, GLOBAL U32 *bin, int words) {
    int share = (int)((U32)(words + GROUP_SIZE - 2) / GROUP_SIZE), first = 1 + ITEM * share, count = 0;
    BinReader reader = {first, first < words ? bin[first] : 0u, 0, 0};
    clear_tile(tile);
    if (ITEM == 0)
        bin[0] = 0;
    NO_UNROLL for (int word = first + 1; word < min_i(first + share, words); word++) count +=
        count_bits(bin[word]);
    count += count_bits(reader.bits);
    tile->item_patches[ITEM] = (U32)count;
    if (count > 0) {
        shared_add(&tile->team_patches[ITEM / TEAM], (U32)count);
        shared_add(&tile->patch_count, (U32)count);
    }
    GROUP_BARRIER();
    if (count > 0) {
        UNROLL for (int i = 0; i < GROUP_SIZE / TEAM; i++) reader.next +=
            i < ITEM / TEAM ? (int)tile->team_patches[i] : 0;
        UNROLL for (int i = 0; i < TEAM - 1; i++) reader.next +=
            i < ITEM % TEAM ? (int)tile->item_patches[ITEM - 1 - i] : 0;
    }
    reader.end = reader.next + count;
    return reader;
}

// Lists the round's patches, and leaves the bin empty behind it, so that bins never need clearing.
FN BinReader list_round(LOCAL Tile *tile, GLOBAL U32 *bin, BinReader reader, int first) {
    NO_UNROLL for (; reader.next < min_i(reader.end, first + ROUND_PATCHES); reader.next++) {
        while (reader.bits == 0)
            reader.bits = bin[++reader.word];
        tile->patches[reader.next - first] =
            32 * (reader.word - 1) + count_bits(~reader.bits & (reader.bits - 1u));
        reader.bits &= reader.bits - 1u;
        if (reader.bits == 0)
            bin[reader.word] = 0;
    }
    if (ITEM == 0)
        tile->job_count = 0;
    GROUP_BARRIER();
    return reader;
}

FN int tagged_triangle(LOCAL const Tile *tile, U32 tag) {
    return tile->patches[tag / PATCH_TRIANGLES % ROUND_PATCHES] * PATCH_TRIANGLES +
           (int)(tag % PATCH_TRIANGLES);
}

// The pixel's key must not be 0.
FN int winner_at(LOCAL const Tile *tile, int pixel) {
    U32 key = tile->keys[pixel];
    return key & FRESH ? tagged_triangle(tile, key) : tile->winners[pixel];
}

FN int jobs_in(Scan scan) {
    return (int)((U32)(scan.high_row - scan.low_row + JOB_ROWS - 1) / JOB_ROWS);
}

// Returns the rows that are left, for want of room.
FN Scan queue_jobs(LOCAL Tile *tile, Scan scan, U32 place) {
    NO_UNROLL for (; GROUP_SIZE > 1 && scan.low_row < scan.high_row && place < MOST_JOBS;
                   scan.low_row += JOB_ROWS) tile->jobs[place++] = (U32)scan.low_row << TAG_BITS | scan.tag;
    return scan;
}

// `square` counts the round's corners.
FN void take_square(LOCAL Tile *tile, Scan scan, GLOBAL const Vertex *vertices, int square,
                    float near_plane) {
    scan.tag = FRESH | (U32)(2 * square);
    int number = 2 * (tile->patches[square / PATCH_CORNERS] * PATCH_CORNERS + square % PATCH_CORNERS);
    Scan first = rows_touched(scan, triangle_at(vertices, number), near_plane);
    scan.tag++;
    Scan second = rows_touched(scan, triangle_at(vertices, number + 1), near_plane);
    U32 jobs = (U32)(jobs_in(first) + jobs_in(second));
    if (jobs == 0)
        return;
    U32 place = shared_add(&tile->job_count, jobs);
    second = queue_jobs(tile, second, place + (U32)jobs_in(first));
    first = queue_jobs(tile, first, place);
    if (GROUP_SIZE > 1 && place + jobs <= MOST_JOBS)
        return;
    NO_UNROLL for (int i = 0; i < 2; i++, first = second) if (first.low_row < first.high_row)
        draw_triangle(first, vertices, number + i, near_plane);
}

FN void draw_round(LOCAL Tile *tile, Scan scan, GLOBAL const Vertex *vertices, int patches,
                   float near_plane) {
    NO_UNROLL for (U32 square = (U32)ITEM; square < (U32)patches * PATCH_CORNERS;
                   square += GROUP_SIZE) if (square % PATCH_SIDE < PATCH_SQUARES &&
                                             square % PATCH_CORNERS < PATCH_SQUARES * PATCH_SIDE)
        take_square(tile, scan, vertices, (int)square, near_plane);
    GROUP_BARRIER();
    int jobs = GROUP_SIZE == 1 ? 0 : min_i((int)tile->job_count, MOST_JOBS);
    NO_UNROLL for (int i = ITEM; i < jobs; i += GROUP_SIZE) {
        scan.tag = tile->jobs[i] & TAG_MASK;
        scan.low_row = (int)(tile->jobs[i] >> TAG_BITS);
        scan.high_row = min_i(scan.low_row + JOB_ROWS, TILE_HEIGHT);
        draw_triangle(scan, vertices, tagged_triangle(tile, scan.tag), near_plane);
    }
    GROUP_BARRIER();
}

// Notes the round's winners, which frees their tags.
FN void retire_round(LOCAL Tile *tile) {
    for (int pixel = ITEM; pixel < TILE_HEIGHT * TILE_STRIDE; pixel += GROUP_SIZE)
        if (tile->keys[pixel] & FRESH) {
            tile->winners[pixel] = winner_at(tile, pixel);
            tile->keys[pixel] ^= FRESH;
        }
    GROUP_BARRIER();
}

FN void draw_bin(LOCAL Tile *tile, Scan scan, GLOBAL U32 *bin, int words, GLOBAL const Vertex *vertices,
                 float near_plane) {
    BinReader reader = open_bin(tile, bin, words);
    int patches = (int)tile->patch_count;
    NO_UNROLL for (int first = 0; first < patches; first += ROUND_PATCHES) {
        if (first > 0)
            retire_round(tile);
        reader = list_round(tile, bin, reader, first);
        draw_round(tile, scan, vertices, min_i(patches - first, ROUND_PATCHES), near_plane);
    }
}

#endif
