#include "output/verify.h"

#include "store/crc32c.h"

#include <inttypes.h>

struct inspector {
    struct sink sink;
    struct store *store;
    const struct notices *notices;
    struct verdict *verdict;
    uint64_t bytes; /* of the file being read */
    uint32_t crc32c;
};

static bool measure(struct sink *sink, struct view bytes, struct error *err)
{
    struct inspector *inspector = (struct inspector *)sink;

    (void)err;
    inspector->bytes += bytes.len;
    inspector->crc32c = crc32c_update(inspector->crc32c, bytes);
    return true;
}

/* Damage is an input error. */
static bool check_file(struct inspector *inspector, const struct manifest_file *file,
                       struct error *err)
{
    inspector->bytes = inspector->crc32c = 0;
    if (!store_copy(inspector->store, file->path, &inspector->sink, err))
        return err->kind == ERROR_INPUT && inspector->bytes == 0 ? fail_input(err, "missing")
                                                                 : false;
    if (inspector->bytes != file->bytes)
        return fail_input(err, "wrong size: expected %" PRIu64 " bytes, found %" PRIu64,
                          file->bytes, inspector->bytes);
    if (inspector->crc32c != file->crc32c)
        return fail_input(err, "wrong checksum: expected %s, found %s",
                          crc32c_spell(file->crc32c).text, crc32c_spell(inspector->crc32c).text);
    return true;
}

static bool visit_file(void *context, const struct manifest_file *file, struct error *err)
{
    struct inspector *inspector = context;
    struct error problem;
    bool sound = check_file(inspector, file, &problem);

    if (!sound && problem.kind != ERROR_INPUT) {
        *err = problem;
        return false;
    }
    if (!sound)
        notify(inspector->notices, "%s/%s: %s", inspector->store->name, file->path,
               problem.message);
    inspector->verdict->files++;
    inspector->verdict->bytes += inspector->bytes;
    inspector->verdict->damaged += !sound;
    return true;
}

static bool expect_file(void *store, const struct manifest_file *file, struct error *err)
{
    return store_expect(store, file->path, file->bytes, err);
}

bool verify_output(struct store *store, const struct manifest *manifest,
                   const struct notices *notices, struct verdict *verdict, struct error *err)
{
    struct inspector inspector = {
        .sink.write = measure, .store = store, .notices = notices, .verdict = verdict};

    *verdict = (struct verdict){0};
    return manifest_each_file(manifest, expect_file, store, err) &&
           manifest_each_file(manifest, visit_file, &inspector, err);
}
