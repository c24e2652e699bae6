/* The shell functions that a printed script starts with. They do what survey.c and commit.c do, as
 * far as that depends on what the script finds in BigQuery. */
#pragma once

/* They need `work`, a private folder, and `big`, which runs bq in the right project. */
extern const char script_library[];
/* What a script for S3 needs besides. */
extern const char script_transfer_library[];
