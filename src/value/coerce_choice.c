/* ENUM and SET: by label, in any letter case that the collation allows, or by number. */
#include "value/datum.h"

#include "base/utf8.h"
#include "value/numeral.h"

static bool ignores_case(const struct column *column)
{
    struct view collation = view_of(column->collation ? column->collation : "");

    return !view_ends_with(collation, "_bin") && !view_ends_with(collation, "_cs") &&
           column->charset != charset_binary;
}

/* The capitals of Latin-1, Greek and Cyrillic lie a fixed way below their small letters. */
static uint32_t fold_case(uint32_t code)
{
    if ((code >= 'A' && code <= 'Z') || (code >= 0xC0 && code <= 0xDE && code != 0xD7) ||
        (code >= 0x391 && code <= 0x3A9) || (code >= 0x410 && code <= 0x42F))
        return code + 0x20;
    return code >= 0x400 && code <= 0x40F ? code + 0x50 : code;
}

enum likeness {
    UNLIKE,
    ALIKE,
    ALIKE_BUT_FOR_EMOJI, /* SHOW CREATE TABLE turns characters past U+FFFF into '?' */
};

static enum likeness compare_label(struct view label, struct view text, bool fold)
{
    enum likeness likeness = ALIKE;
    size_t i = 0, j = 0;

    while (i < label.len && j < text.len) {
        uint32_t a, b;

        i += max_size(utf8_decode(label.data + i, label.len - i, &a), 1);
        j += max_size(utf8_decode(text.data + j, text.len - j, &b), 1);
        if (a == '?' && b > 0xFFFF)
            likeness = ALIKE_BUT_FOR_EMOJI;
        else if (fold ? fold_case(a) != fold_case(b) : a != b)
            return UNLIKE;
    }
    return i == label.len && j == text.len ? likeness : UNLIKE;
}

/* The label's index, or -1. `*text` becomes the label as the server spells it. */
static int64_t match_label(const struct column *column, struct view *text)
{
    struct view wanted = *text;

    while (wanted.len > 0 && wanted.data[wanted.len - 1] == ' ')
        wanted.len--;
    for (int fold = 0; fold <= ignores_case(column); fold++) {
        for (size_t i = 0; i < column->type.label_count; i++) {
            enum likeness likeness = compare_label(column->type.labels[i], wanted, fold);

            if (likeness != UNLIKE) {
                *text = likeness == ALIKE ? column->type.labels[i] : wanted;
                return (int64_t)i;
            }
        }
    }
    return -1;
}

static bool read_count(struct view text, uint64_t *count)
{
    struct numeral numeral;
    struct wide value;

    if (!numeral_parse(text, &numeral) || numeral.negative ||
        numeral_scale(&numeral, 20, 0, &value) != SCALED_EXACTLY)
        return false;
    *count = value.limbs[0];
    return value.limbs[1] == 0;
}

/* Labels are matched before control characters are stripped, as they may have some. */
static bool decode_unstripped(const struct cell_plan *plan, struct filler *filler,
                              const struct literal *literal, struct datum *datum, struct error *err)
{
    struct cell_plan unstripped = *plan;

    unstripped.rules.repairs &= ~REPAIR_BIT(REPAIR_CONTROL_CHARS);
    return decode_text(&unstripped, filler, literal, datum, err);
}

static bool accept(const struct cell_plan *plan, struct filler *filler, struct view labels,
                   struct datum *datum, struct error *err)
{
    struct literal literal = {LITERAL_STRING, labels, charset_utf8};

    return decode_text(plan, filler, &literal, datum, err);
}

bool coerce_enum(const struct cell_plan *plan, struct filler *filler, const struct literal *literal,
                 struct datum *datum, struct error *err)
{
    const struct mysql_type *type = &plan->column.type;
    uint64_t number;

    if (!decode_unstripped(plan, filler, literal, datum, err))
        return false;

    struct view text = datum->text;

    /* '' is the error value, which any ENUM can hold. */
    if (literal->kind != LITERAL_NUMBER && (text.len == 0 || label_find(&plan->labels, text) >= 0 ||
                                            match_label(&plan->column, &text) >= 0))
        return accept(plan, filler, text, datum, err);
    if (!read_count(text, &number) || number > type->label_count)
        return fail_misfit(err, plan, text);
    text.len = 0;
    return accept(plan, filler, number ? type->labels[number - 1] : text, datum, err);
}

/* Fills in `members` at the index of each one that `text` lists. */
static bool list_members(const struct cell_plan *plan, struct view text, struct view members[64])
{
    for (const char *at = text.data, *end = view_end(text); text.len > 0 && at <= end;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        struct view member = view_between(at, comma ? comma : end);
        int64_t index = label_find(&plan->labels, member);

        at = view_end(member) + 1;
        if (index < 0)
            index = match_label(&plan->column, &member);
        if (index < 0)
            return false;
        /* Labels that differ only in their emoji are the same in the DDL. */
        while (members[index].data && !view_equal(members[index], member) && index < 63)
            index++;
        members[index] = member;
    }
    return true;
}

static bool count_members(const struct mysql_type *type, struct view text, struct view members[64])
{
    uint64_t bits;

    if (!read_count(text, &bits) || (type->label_count < 64 && bits >> type->label_count))
        return false;
    for (size_t i = 0; i < type->label_count; i++)
        members[i] = bits >> i & 1 ? type->labels[i] : (struct view){0};
    return true;
}

bool coerce_set(const struct cell_plan *plan, struct filler *filler, const struct literal *literal,
                struct datum *datum, struct error *err)
{
    struct view members[64] = {{0}};
    struct buffer *joined = &filler->joined;

    if (!decode_unstripped(plan, filler, literal, datum, err))
        return false;
    if ((literal->kind == LITERAL_NUMBER || !list_members(plan, datum->text, members)) &&
        !count_members(&plan->column.type, datum->text, members))
        return fail_misfit(err, plan, datum->text);
    joined->len = 0;
    for (size_t i = 0; i < ARRAY_LEN(members); i++) {
        if (!members[i].data)
            continue;
        if (joined->len > 0)
            buffer_append_byte(joined, ',');
        buffer_append_view(joined, members[i]);
    }
    return buffer_check(joined, err) && accept(plan, filler, buffer_view(joined), datum, err);
}
