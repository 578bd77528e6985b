// Which triangle is nearest at each pixel of a tile. A group draws the patches in the tile's bin, in rounds
// of as many as a tag can name.
#ifndef GRID_TILE_H
#define GRID_TILE_H

#include "grid/scan.h"
#include "util/bits.h"

#ifndef TILE_WIDTH
#define TILE_WIDTH 32
#define TILE_HEIGHT 32
#endif
// The padding spreads a column over a GPU's memory banks, and takes a CPU's last vector.
#define TILE_STRIDE (TILE_WIDTH + LANES)

// In a tile, a key's lowest bits give way to a tag, which leaves it 14 bits of mantissa.
#define TAG_BITS 13
#define TAG_MASK ((1u << TAG_BITS) - 1u)
#define PATCH_TRIANGLES (2 * PATCH_CORNERS)
#define ROUND_PATCHES 32
// Set in a tag of the present round, whose other bits number a triangle within the round.
#define FRESH (1u << (TAG_BITS - 1))

// On a GPU, triangles are queued as jobs of a few rows each, which keeps items busy whatever their sizes.
#define JOB_ROWS 2
#define MOST_JOBS (GROUP_SIZE == 1 ? 1 : TILE_WIDTH * TILE_HEIGHT)
// Items add up their patches in teams of this many.
#define TEAM 16
#define TEAMS ((GROUP_SIZE + TEAM - 1) / TEAM)

STRUCT(Tile) {
    U32 keys[TILE_HEIGHT * TILE_STRIDE];
    int winners[TILE_HEIGHT * TILE_STRIDE]; // the triangles of keys from splats and earlier rounds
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

FN void fill_span(Scan scan, int start, int end, float nearness, float gain) {
    NO_UNROLL for (int pixel = start; pixel < end; pixel += LANES) {
        FOR_LANES (lane) {
            U32 key = key_of(LANES == 1 ? nearness : nearness + gain * (float)lane);
            key = (key & ~TAG_MASK) | (scan.tag & TAG_MASK);
            shared_max(&scan.keys[pixel + lane], LANES == 1 || pixel + lane < end ? key : 0u);
        }
        nearness += gain * (float)LANES;
    }
}

// Starts a tile from its splats, if it has any, and leaves those empty.
FN void start_tile(LOCAL Tile *tile, bool has_splats, GLOBAL U64 *splats, int stride) {
    if (ITEM < TEAMS)
        tile->team_patches[ITEM] = 0;
    if (ITEM == 0)
        tile->patch_count = 0;
    int column = (int)((U32)ITEM % TILE_WIDTH), row = (int)((U32)ITEM / TILE_WIDTH);
    for (int done = 0; done < TILE_WIDTH * TILE_HEIGHT; done += GROUP_LANES)
        FOR_LANES (lane) {
            int x = column + done % TILE_WIDTH + lane, y = row + done / TILE_WIDTH;
            U64 splat = has_splats ? splats[y * stride + x] : 0u;
            tile->keys[y * TILE_STRIDE + x] = (U32)(splat >> 32) & ~TAG_MASK;
            if (has_splats)
                tile->winners[y * TILE_STRIDE + x] = (int)(U32)splat;
        }
    // Apart from the loads, so that those can all be under way at once.
    for (int done = 0; has_splats && done < TILE_WIDTH * TILE_HEIGHT; done += GROUP_LANES)
        FOR_LANES (lane)
            splats[(row + done / TILE_WIDTH) * stride + column + done % TILE_WIDTH + lane] = 0u;
    GROUP_BARRIER();
}

FN int words_for_each_item(int words) {
    return (int)((U32)(words + GROUP_SIZE - 2) / GROUP_SIZE);
}

FN BinReader open_bin(GLOBAL const U32 *bin, int words) {
    int first = 1 + ITEM * words_for_each_item(words);
    BinReader reader = {first, first < words ? bin[first] : 0u, 0, 0};
    return reader;
}

FN BinReader count_patches(LOCAL Tile *tile, GLOBAL const U32 *bin, int words, BinReader reader) {
    int first = reader.word, share = words_for_each_item(words), count = 0;
    NO_UNROLL for (int word = first + 1; word < min_i(first + share, words); word++) {
        count += count_bits(bin[word]);
    }
    count += count_bits(reader.bits);
    tile->item_patches[ITEM] = (U32)count;
    if (count > 0) {
        shared_add(&tile->team_patches[ITEM / TEAM], (U32)count);
        shared_add(&tile->patch_count, (U32)count);
    }
    GROUP_BARRIER();
    if (count > 0) {
        UNROLL for (int i = 0; i < GROUP_SIZE / TEAM; i++) {
            reader.next += i < ITEM / TEAM ? (int)tile->team_patches[i] : 0;
        }
        UNROLL for (int i = 0; i < TEAM - 1; i++) {
            reader.next += i < ITEM % TEAM ? (int)tile->item_patches[ITEM - 1 - i] : 0;
        }
    }
    reader.end = reader.next + count;
    return reader;
}

// Lists the round's patches, and leaves the bin empty behind it, so that bins never need clearing.
FN BinReader list_round(LOCAL Tile *tile, GLOBAL U32 *bin, BinReader reader, int first) {
    NO_UNROLL for (; reader.next < min_i(reader.end, first + ROUND_PATCHES); reader.next++) {
        while (reader.bits == 0)
            reader.bits = bin[++reader.word];
        tile->patches[reader.next - first] = 32 * (reader.word - 1) + lowest_bit(reader.bits);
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

FN RowRange rows_to_draw(Box box, Triangle t, float near_plane) {
    RowRange all = {(int)box.bottom, (int)box.top}, none = {0, 0};
    if (!is_clipped(t, near_plane))
        return rows_touched(box, t);
    return most_of(t.a.depth, t.b.depth, t.c.depth) < near_plane ? none : all;
}

FN U32 jobs_in(RowRange rows) {
    return (U32)(rows.high - rows.low + JOB_ROWS - 1) / JOB_ROWS;
}

// Those that do not fit are left out.
FN void queue_jobs(LOCAL Tile *tile, RowRange rows, U32 tag, U32 place) {
    NO_UNROLL for (int row = rows.low; row < rows.high && place < MOST_JOBS; row += JOB_ROWS) {
        tile->jobs[place++] = (U32)row << TAG_BITS | tag;
    }
}

// `square` counts the round's corners. A lone work-item draws the square at once.
FN void take_square(LOCAL Tile *tile, Scan scan, GLOBAL const Vertex *vertices, U32 square,
                    float near_plane) {
    U32 tag = FRESH | 2 * square;
    int number = 2 * (tile->patches[square / PATCH_CORNERS] * PATCH_CORNERS + (int)(square % PATCH_CORNERS));
    RowRange first = rows_to_draw(scan.box, triangle_at(vertices, number), near_plane);
    RowRange second = rows_to_draw(scan.box, triangle_at(vertices, number + 1), near_plane);
    U32 jobs = jobs_in(first) + jobs_in(second);
    if (GROUP_SIZE > 1 && jobs > 0) {
        U32 place = shared_add(&tile->job_count, jobs);
        queue_jobs(tile, first, tag, place);
        queue_jobs(tile, second, tag + 1, place + jobs_in(first));
    }
    NO_UNROLL for (int i = 0; GROUP_SIZE == 1 && i < 2; i++) {
        scan.tag = tag + (U32)i;
        if (jobs_in(i == 0 ? first : second) > 0)
            draw_triangle(scan, vertices, number + i, near_plane);
    }
}

FN void draw_round(LOCAL Tile *tile, Scan scan, GLOBAL const Vertex *vertices, int patches,
                   float near_plane) {
    NO_UNROLL for (U32 square = (U32)ITEM; square < (U32)patches * PATCH_CORNERS; square += GROUP_SIZE) {
        if (starts_square(square))
            take_square(tile, scan, vertices, square, near_plane);
    }
    GROUP_BARRIER();
    // Should the queue overflow, each of the round's triangles is a job, of all its rows.
    bool queued = tile->job_count <= MOST_JOBS;
    int jobs = queued ? (int)tile->job_count : patches * PATCH_TRIANGLES;
    NO_UNROLL for (int i = ITEM; GROUP_SIZE > 1 && i < jobs; i += GROUP_SIZE) {
        Scan job = scan;
        job.tag = FRESH | (U32)i;
        if (queued) {
            job.tag = tile->jobs[i] & TAG_MASK;
            job.box.bottom = (float)(tile->jobs[i] >> TAG_BITS);
            job.box.top = min_f(job.box.bottom + (float)JOB_ROWS, scan.box.top);
        }
        if (queued || starts_square((U32)i / 2))
            draw_triangle(job, vertices, tagged_triangle(tile, job.tag), near_plane);
    }
    GROUP_BARRIER();
}

// Notes the round's winners, which frees their tags.
FN void retire_round(LOCAL Tile *tile) {
    for (U32 i = (U32)ITEM; i < TILE_WIDTH * TILE_HEIGHT; i += GROUP_SIZE) {
        int pixel = (int)(i / TILE_WIDTH * TILE_STRIDE + i % TILE_WIDTH);
        if (tile->keys[pixel] & FRESH) {
            tile->winners[pixel] = winner_at(tile, pixel);
            tile->keys[pixel] ^= FRESH;
        }
    }
    GROUP_BARRIER();
}

FN void draw_bin(LOCAL Tile *tile, Scan scan, GLOBAL U32 *bin, int words, BinReader reader,
                 GLOBAL const Vertex *vertices, float near_plane) {
    reader = count_patches(tile, bin, words, reader);
    int patches = (int)tile->patch_count;
    NO_UNROLL for (int first = 0; first < patches; first += ROUND_PATCHES) {
        if (first > 0)
            retire_round(tile);
        reader = list_round(tile, bin, reader, first);
        draw_round(tile, scan, vertices, min_i(patches - first, ROUND_PATCHES), near_plane);
    }
}

#endif
