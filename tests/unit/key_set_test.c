#include "random.h"
#include "value/key_set.h"
#include "value/number_set.h"

#include <criterion/criterion.h>

static struct error err;

static bool add_number(struct number_set *set, uint64_t number)
{
    bool was_there;

    if (!number_set_add(set, number, &was_there, &err))
        cr_assert_fail("%s", err.message);
    return was_there;
}

Test(number_set, agrees_with_an_array_of_flags)
{
    enum {
        RANGE = 20000
    };
    struct random random = {1};

    for (int round = 0; round < 20; round++) {
        struct number_set set = {0};
        bool seen[RANGE] = {0};
        uint64_t spread = round % 2 ? 1 : UINT64_MAX / RANGE;

        for (size_t rising = 0, step = 1; rising < RANGE; rising += step) {
            size_t number = random_below(&random, 3) ? rising : random_below(&random, rising + 1);

            if (add_number(&set, number * spread) != seen[number])
                cr_assert_fail("round %d misjudges %zu", round, number);
            seen[number] = true;
            if (random_below(&random, 9) == 0)
                step = random_below(&random, 4);
        }
        number_set_reset(&set);
    }
}

Test(number_set, a_counter_takes_no_memory)
{
    struct number_set set = {0};

    for (uint64_t id = 1000; id < 1000000; id += 2)
        add_number(&set, id);
    cr_expect_lt(set.packed.len + set.slot_count, 16);
    cr_expect(add_number(&set, 5000));
    cr_expect_not(add_number(&set, 5001));
    number_set_reset(&set);
}

/* Adds one row of an integer and a string, which may be NULL, and says if its key repeats. */
static bool row_repeats(struct key_set *set, const struct key_plan *key,
                        const struct schema *schema, int64_t number, const char *text)
{
    struct batch batch = {0};
    struct buffer digests = {0};
    struct key_repeat repeat;

    cr_assert(batch_start(&batch, schema, 1, &err));
    batch.rows = 1;
    batch.vectors[0].integers[0] = number;
    batch.vectors[1].present[0] = text != NULL;
    if (text) {
        uint32_t len = (uint32_t)strlen(text);

        buffer_append(&batch.vectors[1].strings, &len, sizeof len);
        buffer_append_string(&batch.vectors[1].strings, text);
    }
    cr_assert(keys_digest(key, 1, &batch, &digests, &err), "%s", err.message);
    cr_assert(key_set_add(set, buffer_view(&digests), &repeat, &err));
    buffer_reset(&digests);
    batch_reset(&batch);
    return repeat.key == key;
}

static bool keys_clash(const char *collation, uint32_t prefix, const char *first,
                       const char *second)
{
    struct field fields[] = {
        {.storage = STORAGE_INTEGER},
        {.storage = STORAGE_STRING,
         .source = {.type.kind = MYSQL_VARCHAR, .collation = collation, .nullable = true}},
    };
    const struct schema schema = {fields, 2, .count_with_hidden = 2};
    const struct key_plan key = {"both", (struct key_field[]){{0, 0}, {1, prefix}}, 2};
    struct key_set *set = key_set_new(&key, 1, &err);

    cr_assert_not(row_repeats(set, &key, &schema, 1, first));
    cr_assert_not(row_repeats(set, &key, &schema, 2, second));

    bool clash = row_repeats(set, &key, &schema, 1, second);

    key_set_free(set);
    return clash;
}

Test(key_set, text_compares_as_its_collation_does)
{
    static const struct {
        const char *collation, *text, *same, *other;
    } cases[] = {
        {NULL, "Résumé", "RESUME ", "resumes"},
        {"binary", "a", "a", "a "},
        {"utf8mb4_bin", "a", "a  ", "A"},
        {"utf8mb4_0900_bin", "a", "a", "a "},
        {"utf8mb4_general_nopad_ci", "a", "Á", "a "},
        {"utf8mb4_general_ci", "ß🙂", "S😀", "ss🙂"},
        {"UTF8_GENERAL_CI", "Ёй", "еЙ", "еи"},
        {"utf8mb4_unicode_ci", "Straße", "ＳTRASSE", "Strase"},
        {"utf8mb4_0900_ai_ci", "Øe\u0301ガ🙂", "oéか🙂", "oéか😀"},
        {"utf8mb4_0900_as_ci", "É", "é", "e"},
        {"utf8mb4_0900_as_cs", "é", "é", "É"},
        {"utf8mb4_cs_0900_ai_ci", "Čá", "ča", "ca"},
        {"utf8mb4_de_pb_0900_ai_ci", "Müller", "mueller", "muller"},
        {"uca1400_spanish_ai_ci", "Año", "AÑÓ", "ano"},
        {"utf8mb4_turkish_ci", "Iİ", "ıi", "ii"},
        {"latin1_swedish_ci", "Åüé", "åye", "aye"},
        {"latin1_general_ci", "É", "é", "e"},
        {"cp1251_general_ci", "Ё", "ё", "е"},
        {"sjis_japanese_ci", "Aか", "aか", "aカ"},
    };

    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        cr_expect(keys_clash(cases[i].collation, 0, cases[i].text, cases[i].same), "case %zu", i);
        cr_expect_not(keys_clash(cases[i].collation, 0, cases[i].text, cases[i].other), "case %zu",
                      i);
    }
}

Test(key_set, a_prefix_counts_characters_and_null_never_repeats)
{
    cr_expect(keys_clash("utf8mb4_bin", 2, "ééa", "ééb"));
    cr_expect_not(keys_clash("utf8mb4_bin", 2, "éa", "éb"));
    cr_expect_not(keys_clash(NULL, 0, NULL, NULL));
}
