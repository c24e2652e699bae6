#include "value/key_digest.h"

#include "base/map.h"
#include "base/utf8.h"
#include "value/collation.h"

#define SIGN_BIT ((uint64_t)1 << 63)

/* Walks the values of one part of a key. */
struct part_reader {
    const struct field *field;
    const struct vector *vector;
    uint32_t prefix;
    size_t index;
    size_t repair; /* the first in the batch that is not for an earlier row */
    const char *cursor;
    bool is_text;
    struct collation collation;
    struct buffer *scratch;
};

static uint64_t digest_string(struct part_reader *reader, struct view value)
{
    if (reader->prefix > 0)
        value.len = reader->is_text ? utf8_prefix_len(value.data, value.len, reader->prefix)
                                    : min_size(value.len, reader->prefix);
    return hash_bytes(reader->is_text ? collation_fold(&reader->collation, value, reader->scratch)
                                      : value);
}

static uint64_t digest_wide(const struct field *field, const struct wide *value)
{
    enum mysql_kind kind = field->source.type.kind;

    if ((kind == MYSQL_INTEGER || kind == MYSQL_BIT) && field->scale == 0)
        return value->limbs[0];
    return hash_bytes((struct view){(const char *)value, sizeof *value});
}

/* A FLOAT goes out with all the digits it was given, but the server compares those that it kept. */
static uint64_t digest_double(const struct field *field, double value)
{
    if (field->source.type.kind == MYSQL_FLOAT)
        value = (float)value;
    return value == 0 ? 0 : load_u64(&value);
}

/* To the server, what a repair has made NULL here is a value like any other. False for a true NULL.
 * Hidden fields have no record of repairs, so all the bad dates of one count as the same. */
static bool digest_absent(struct part_reader *reader, const struct batch *batch, size_t row,
                          uint64_t *digest)
{
    size_t field = (size_t)(reader->field - batch->schema->fields);

    *digest = 0;
    while (reader->repair < batch->repairs.count && batch->repairs.items[reader->repair].row < row)
        reader->repair++;
    for (size_t i = reader->repair; i < batch->repairs.count && batch->repairs.items[i].row == row;
         i++) {
        const struct repaired_cell *cell = &batch->repairs.items[i];

        if (cell->field != field)
            continue;
        if (cell->repair == REPAIR_INVALID_DATE)
            *digest = hash_bytes(
                (struct view){batch->originals.data + cell->original_at, cell->original_len});
        return true;
    }
    return !reader->field->source.nullable;
}

static uint64_t digest_next(struct part_reader *reader)
{
    const struct vector *vector = reader->vector;
    size_t index = reader->index++;

    switch (reader->field->storage) {
    case STORAGE_INTEGER:
        return (uint64_t)vector->integers[index] ^ SIGN_BIT;
    case STORAGE_LABEL:
        return (uint64_t)vector->integers[index];
    case STORAGE_DOUBLE:
        return digest_double(reader->field, vector->doubles[index]);
    case STORAGE_WIDE:
        return digest_wide(reader->field, &vector->wides[index]);
    default:
        return digest_string(reader, next_string(&reader->cursor));
    }
}

static uint64_t combine(uint64_t earlier, uint64_t part)
{
    const uint64_t both[] = {earlier, part};

    return hash_bytes((struct view){(const char *)both, sizeof both});
}

static bool digest_key(const struct key_plan *key, const struct batch *batch, char *out,
                       struct buffer *scratch, struct error *err)
{
    char *numbers = out + sizeof(uint64_t), *whole = numbers + batch->rows * sizeof(uint64_t);

    store_u64(out, batch->rows);
    memset(whole, 1, batch->rows);
    for (const struct key_field *part = key->parts; part < key->parts + key->part_count; part++) {
        const struct field *field = &batch->schema->fields[part->field];
        const struct vector *vector = &batch->vectors[part->field];
        struct part_reader reader = {field,
                                     vector,
                                     part->prefix,
                                     .cursor = vector->strings.data,
                                     .is_text = column_holds_text(&field->source),
                                     .scratch = scratch};

        if (reader.is_text &&
            !collation_init(&reader.collation, field->source.collation, field->source.charset, err))
            return false;
        for (size_t row = 0; row < batch->rows; row++) {
            char *slot = numbers + row * sizeof(uint64_t);
            uint64_t digest;

            if (vector->present[row])
                digest = digest_next(&reader);
            else if (!digest_absent(&reader, batch, row, &digest))
                whole[row] = 0;
            store_u64(slot, part == key->parts ? digest : combine(load_u64(slot), digest));
        }
    }
    return buffer_check(scratch, err);
}

bool keys_digest(const struct key_plan *keys, size_t key_count, const struct batch *batch,
                 struct buffer *digests, struct error *err)
{
    struct buffer scratch = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < key_count; i++) {
        char *out = buffer_reserve(digests, digest_bytes(batch->rows));

        ok = out ? digest_key(&keys[i], batch, out, &scratch, err) : fail_memory(err);
        if (ok)
            digests->len += digest_bytes(batch->rows);
    }
    buffer_reset(&scratch);
    return ok;
}
