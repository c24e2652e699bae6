#include "value/collation.h"

#include "base/utf8.h"
#include "value/folding.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <wctype.h>

/* No rule makes more bytes than this of one. */
#define MAX_GROWTH 3

static locale_t unicode_letters;

static void open_unicode_letters(void)
{
    unicode_letters = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Takes `part` out of `name`, and says if it was there. */
static bool cut_out(char *name, const char *part)
{
    char *at = strstr(name, part);

    if (at)
        memmove(at, at + strlen(part), strlen(at) - strlen(part) + 1);
    return at != NULL;
}

/* The word after the character set and the version: utf8mb4_sv_0900_ai_ci, uca1400_swedish_ai_ci.
 */
static const struct folding *find_language(const char *name)
{
    const char *version = strstr(name, "uca1400_");
    const char *word = strchr(version ? version : name, '_');

    return word ? folding_of_language((struct view){word + 1, strcspn(word + 1, "_")}) : NULL;
}

static void fill_ascii(struct collation *collation)
{
    const struct folding *own = collation->language ? collation->language : collation->family;

    for (uint32_t code = 0; code < sizeof collation->ascii; code++) {
        if (collation->family->reach == FOLDS_VARIANTS && !plain_variant(code))
            collation->ascii[code] = COLLATION_IGNORED;
        else
            collation->ascii[code] = collation->folds_case ? to_lower((char)code) : (char)code;
    }
    if (!collation->folds_case || !collation->folds_accents)
        return;
    for (const char *pair = own->ascii_pairs; pair && *pair; pair += 2)
        collation->ascii[(uint8_t)pair[0]] = pair[1];
}

/* Only the Unicode sets have a default that differs from server to server. */
static void spell_name(char *out, size_t size, const char *name, const struct charset *charset)
{
    if (name)
        snprintf(out, size, "%s", name);
    else if (charset == charset_binary)
        snprintf(out, size, "binary");
    else if (charset && charset == charset_find(VIEW("latin1")))
        snprintf(out, size, "latin1_swedish_ci");
    else if (charset && charset->kind != CHARSET_UTF8)
        snprintf(out, size, "%s_general_ci", charset->name);
    else
        *out = '\0';
    for (; *out; out++)
        *out = to_lower(*out);
}

bool collation_init(struct collation *collation, const char *name, const struct charset *charset,
                    struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char plain[80];

    spell_name(plain, sizeof plain, name, charset);

    bool is_binary = strcmp(plain, "binary") == 0, no_pad = cut_out(plain, "_nopad");
    struct view whole = view_of(plain);
    bool minds_case = view_ends_with(whole, "_cs") || view_ends_with(whole, "_ks") ||
                      view_ends_with(whole, "_w2");

    *collation = (struct collation){
        .pads = !is_binary && !no_pad && !strstr(plain, "_0900"),
        .exact =
            is_binary || view_ends_with(whole, "_bin") || (minds_case && !strstr(plain, "_ai_")),
        .folds_case = !minds_case,
        .folds_accents = !strstr(plain, "_as_"),
    };
    if (collation->exact)
        return true;
    collation->family = folding_of_family(plain);
    if (collation->family->reach == FOLDS_VARIANTS)
        collation->language = find_language(plain);
    fill_ascii(collation);
    pthread_once(&once, open_unicode_letters);
    return unicode_letters ||
           fail_system(err, "comparing text needs the system's C.UTF-8 locale; install it");
}

static char *put_letter(char *to, uint32_t code, bool capital)
{
    return utf8_encode(to, capital ? towupper_l(code, unicode_letters) : code);
}

/* NULL if `rules` do not speak of the letter. */
static char *apply_rules(char *to, const wchar_t *rules, uint32_t letter, bool capital)
{
    const wchar_t *at = wcschr(rules, (wchar_t)letter);

    if (!at)
        return NULL;
    while (*at && *at != ' ' && *at != '=')
        at++;
    if (*at != '=')
        return put_letter(to, letter, capital);
    for (at++; *at && *at != ' '; at++)
        to = put_letter(to, (uint32_t)*at, capital);
    return to;
}

static char *put_ascii(char *to, const struct collation *collation, uint32_t code)
{
    *to = collation->ascii[code];
    return to + (*to != COLLATION_IGNORED);
}

static char *put_folded(char *to, const struct collation *collation, uint32_t code)
{
    const struct folding *family = collation->family;

    if (code > 0xFFFF && family->merges_supplementary)
        return utf8_encode(to, 0xFFFD);
    if (family->reach == FOLDS_ASCII_CASE)
        return utf8_encode(to, code);
    if (family->reach == FOLDS_VARIANTS && (plain_variant(code) || collation->folds_accents))
        code = plain_variant(code);
    if (code < 0x80)
        return put_ascii(to, collation, code);

    uint32_t letter =
        wcschr(family->rules, (wchar_t)code) ? code : towlower_l(code, unicode_letters);
    bool capital = letter != code && !collation->folds_case;
    const wchar_t *const rules[] = {
        collation->language ? collation->language->rules : L"",
        family->rules,
        family->reach >= FOLDS_VARIANTS ? variant_rules : L"",
        family->reach >= FOLDS_ACCENTS ? accent_rules : L"",
    };

    for (size_t i = 0; i < ARRAY_LEN(rules) && collation->folds_accents && letter >= 0x80; i++) {
        char *end = apply_rules(to, rules[i], letter, capital);

        if (end)
            return end;
    }
    return put_letter(to, letter, capital);
}

static struct view fold_letters(const struct collation *collation, struct view text,
                                struct buffer *scratch)
{
    scratch->len = 0;

    char *to = buffer_reserve(scratch, MAX_GROWTH * text.len);

    if (!to)
        return text;
    for (size_t at = 0, len; at < text.len; at += max_size(len, 1)) {
        uint32_t code = (uint8_t)text.data[at];

        len = code < 0x80 ? 0 : utf8_decode(text.data + at, text.len - at, &code);
        if (LIKELY(code < 0x80))
            to = put_ascii(to, collation, code);
        else if (len > 0)
            to = put_folded(to, collation, code);
        else
            *to++ = text.data[at];
    }
    return view_between(scratch->data, to);
}

struct view collation_fold(const struct collation *collation, struct view text,
                           struct buffer *scratch)
{
    if (!collation->exact)
        text = fold_letters(collation, text, scratch);
    if (collation->pads)
        text.len = len_without_spaces(text);
    return text;
}
