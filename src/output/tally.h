/* What the output must know of a batch besides its piece: rows, repairs and SRIDs. A worker takes
 * the tally, so that little is left for the one thread that commits it. All zeros is a new one. */
#pragma once

#include "value/batch.h"

struct tally {
    size_t rows;
};

/* Replaces the tally's contents, reusing its memory. */
bool tally_take(struct tally *tally, const struct batch *batch, struct error *err);
void tally_reset(struct tally *tally);
