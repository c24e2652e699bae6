/* libarchive over a stream: bzip2 and xz, and the entries of tar and zip archives.
 *
 * Each constructor owns `source`, even on failure. */
#pragma once

#include "store/stream.h"

struct stream *bzip2_decoder_new(struct stream *source, struct error *err);
struct stream *xz_decoder_new(struct stream *source, struct error *err);

struct archive_file {
    const char *path; /* NULL after the last; valid until the next call */
    uint64_t size;    /* 0 if the archive does not say beforehand */
    uint64_t offset;  /* of its header in the archive */
    bool symbolic;    /* a symbolic link, which has no bytes */
    /* Closing it leaves the archive open. It must be closed before the next call. */
    struct stream *stream;
};

struct unpacker;

struct unpacker *unpacker_open(struct stream *source, struct error *err);
/* Moves to the next entry that is not a folder. Reaching the end checks that it is all there. */
bool unpacker_next(struct unpacker *unpacker, struct archive_file *file, struct error *err);
/* Accepts NULL. */
void unpacker_close(struct unpacker *unpacker);
