#include "dump/frame.h"

#include "base/scan.h"

#include <inttypes.h>

void frame_reset(struct frame *frame)
{
    buffer_reset(&frame->bytes);
    LIST_RESET(frame->runs);
}

bool frame_parse(const struct frame *frame, struct frame_cursor *cursor, struct filler *filler,
                 struct error *err)
{
    while (!frame_cursor_at_end(frame, *cursor) && filler->batch.rows < filler->batch.capacity) {
        const struct run *run = &frame->runs.items[cursor->run];
        const char *start = frame->bytes.data + run->offset;
        struct view rows = {start + cursor->offset, run->len - cursor->offset};

        if (run->layout->first_id > filler->last_id)
            filler->last_id = run->layout->first_id - 1;
        if (!run->layout->reading.parse(run->layout, &rows, filler, err))
            return fail_at(err, "%s:%" PRIu64, run->input,
                           run->line + scan_count(view_between(start, rows.data), '\n'));
        cursor->run += rows.len == 0;
        cursor->offset = rows.len == 0 ? 0 : (size_t)(rows.data - start);
    }
    return true;
}
