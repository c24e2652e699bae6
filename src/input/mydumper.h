/* The folders that mydumper writes: the steps of input/plan.h for them. */
#pragma once

#include "input/plan.h"

bool mydumper_is_metadata(const struct plan_file *file);
/* Takes any file, and notes it if it shows its folder to be mydumper's. */
bool mydumper_survey(struct plan *plan, struct plan_file *file, struct peek *bytes,
                     struct error *err);
bool mydumper_owns(struct plan *plan, const struct plan_file *file);
bool mydumper_classify(struct plan *plan, struct plan_file *file, struct error *err);
/* The file of the made-up table that a view's file drops; NULL for any other file. */
const struct plan_file *mydumper_stand_in(struct plan *plan, const struct plan_file *file);
/* Takes any file, and notes what its presence shows to be missing. */
void mydumper_check(struct plan *plan, const struct plan_file *file);
