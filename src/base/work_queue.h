/* Jobs that are worked on in parallel and committed one at a time, in the order of submission.
 *
 * One thread submits. It is also one of the workers: whenever it must wait for a slot, it takes a
 * job. Whichever thread finishes the oldest job commits it. The first failure, in that same order,
 * stops the queue and is what every later call returns. */
#pragma once

#include "base/error.h"

/* `thread` is under the thread count and `slot` under the slot count: they index the caller's own
 * arrays, whose items are then never used by two threads at once. */
typedef bool job_step(void *context, size_t thread, size_t slot, struct error *err);

struct work_queue_options {
    size_t threads;
    size_t slots;
    size_t budget; /* no slot is given out while the jobs in flight weigh this much */
    job_step *work;
    job_step *commit;
    void *context;
};

struct work_queue;

/* Starts threads only as jobs pile up. */
struct work_queue *work_queue_new(const struct work_queue_options *options, struct error *err);
/* The slot of the next job, to be filled and then submitted. */
bool work_queue_claim(struct work_queue *queue, size_t *slot, struct error *err);
void work_queue_submit(struct work_queue *queue, size_t weight);
/* Returns when every job has been committed. */
bool work_queue_drain(struct work_queue *queue, struct error *err);
/* Abandons any jobs not yet begun, and waits for the threads. Accepts NULL. */
void work_queue_free(struct work_queue *queue);
