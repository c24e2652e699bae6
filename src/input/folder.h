/* Walks the files of a folder or an archive, by their plan. */
#pragma once

#include "input/plan.h"
#include "input/walk.h"

/* Adds the size of the files that it reads to the origin's and to the walk's total. */
bool folder_walk(struct walk *walk, struct origin *origin, struct store *store, struct error *err);
/* Takes over `content`, which is the archive opened once. */
bool archive_walk(struct walk *walk, struct origin *origin, struct content *content,
                  struct error *err);

/* The steps that the two share. */

/* plan_survey(). A file that cannot be decoded is left for whoever reads it to refuse. */
bool folder_survey(struct plan *plan, struct plan_file *file, struct content *content, bool opened,
                   struct error *err);
/* plan_finish(), and then what the plan means for the walk. */
bool folder_settle(struct walk *walk, struct plan *plan, struct error *err);
bool folder_visit(struct walk *walk, const struct plan_file *file, struct content *content,
                  struct error *err);
