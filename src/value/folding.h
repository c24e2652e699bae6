/* The letters that each family of collations, and each language, takes for equal. Constants. */
#pragma once

#include "schema/charset.h"

#include <wchar.h>

/* Rules speak of small letters outside ASCII, and are parted by spaces. "ñ" keeps a letter apart
 * from all others; "äæ=ae" makes each on the left compare as the whole of the right. A family may
 * also name a capital, which then keeps its case. */
struct folding {
    const char *names; /* parted by spaces */
    const wchar_t *rules;
    const char *ascii_pairs; /* "yi": y compares as i. May be NULL. */
    enum folding_reach {
        FOLDS_ASCII_CASE,
        FOLDS_CASE,
        FOLDS_ACCENTS,  /* by accent_rules, where `rules` are silent */
        FOLDS_VARIANTS, /* the Unicode algorithm: also widths, kana, ligatures and loose marks */
    } reach;
    bool merges_supplementary; /* everything past U+FFFF is one character: so all emoji are equal */
};

extern const wchar_t accent_rules[];
extern const wchar_t variant_rules[];

/* For a collation's name, in lower case. Never NULL. */
const struct folding *folding_of_family(const char *collation);
/* For a word in the name of a Unicode collation: "swedish", "sv". NULL if it has no rules. */
const struct folding *folding_of_language(struct view word);
/* What the Unicode algorithm takes a character for, before any rule; 0 for nothing. */
uint32_t plain_variant(uint32_t code);
