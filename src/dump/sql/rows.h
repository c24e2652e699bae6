/* Parses the rows of INSERT statements, on any thread. */
#pragma once

#include "dump/layout.h"

/* A run is rows in parentheses, with commas and white space between. The layout's flags are those
 * of dump/sql/syntax.h. */
row_parser sql_parse_rows;
