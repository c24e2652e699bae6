#include "store/local.h"

#include "base/interrupt.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each fsync() costs a flush of the disk's cache, while syncfs() costs one but also waits for what
 * other programs have written. So up to this many files and folders are synced one by one. */
#define FEW_CHANGES 48
/* The disk is set to work after this many bytes, so that little is left for the final sync. */
#define WRITE_BACK_STEP (8 * MiB)

struct local_store {
    struct store store;
    int lock;         /* the claimed folder, or -1 */
    size_t root_len;  /* of `root` */
    size_t made_from; /* the length of the shortest folder name that we made, or 0 */
    char *changed[FEW_CHANGES];
    size_t changed_count;
    bool many_changed;
    char root[];
};

/* A file's name as the system knows it. */
struct path {
    char text[PATH_MAX];
};

struct file_sink {
    struct sink sink;
    struct local_store *local;
    int fd;
    size_t unsent; /* bytes since write-back was last started */
    struct path path;
};

static bool locate(const struct local_store *local, const char *name, struct path *path,
                   struct error *err)
{
    if (snprintf(path->text, sizeof path->text, "%s/%s", local->root, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return fail_errno(err, "%s", view_excerpt(view_of(name)).text);
}

/* Cuts off the last name. False at the top. */
static bool go_up(struct path *path)
{
    char *slash = strrchr(path->text, '/');

    if (!slash || slash == path->text)
        return false;
    *slash = '\0';
    return true;
}

static void note_change(struct local_store *local, const char *path)
{
    if (local->many_changed)
        return;
    for (size_t i = 0; i < local->changed_count; i++)
        if (strcmp(local->changed[i], path) == 0)
            return;
    if (local->changed_count < FEW_CHANGES && (local->changed[local->changed_count] = strdup(path)))
        local->changed_count++;
    else
        local->many_changed = true;
}

/* A name that comes or goes is a change to the folder that holds it. */
static void note_entry(struct local_store *local, const struct path *path)
{
    struct path folder = *path;

    note_change(local, go_up(&folder) ? folder.text : path->text[0] == '/' ? "/" : ".");
}

static void forget_changes(struct local_store *local)
{
    while (local->changed_count > 0)
        free(local->changed[--local->changed_count]);
    local->many_changed = false;
}

/* Makes the folders above `path`. */
static bool make_folders(struct local_store *local, const struct path *path, struct error *err)
{
    struct path folder = *path;

    for (char *slash = folder.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        size_t len = (size_t)(slash - folder.text);

        *slash = '\0';
        if (mkdir(folder.text, 0777) == 0) {
            note_entry(local, &folder);
            if (local->made_from == 0 || len < local->made_from)
                local->made_from = len;
        } else if (errno != EEXIST) {
            return fail_errno(err, "cannot make the folder %s", folder.text);
        }
    }
    return true;
}

/* Notes that `path` is gone, and removes the folders above it that are now empty, as long as their
 * names have `shortest` bytes. */
static void prune(struct local_store *local, struct path path, size_t shortest)
{
    do
        note_entry(local, &path);
    while (go_up(&path) && strlen(path.text) >= shortest && rmdir(path.text) == 0);
}

static bool list_entry(struct local_store *local, const FTSENT *entry, store_listing *listing,
                       struct error *err)
{
    char *path;

    switch (entry->fts_info) {
    case FTS_D:
    case FTS_DP:
    case FTS_DC:
        return interrupt_check(err);
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        errno = entry->fts_errno;
        return errno == ENOENT || fail_errno(err, "cannot list %s", entry->fts_path);
    default:
        path = string_printf(err, "%s", entry->fts_path + local->root_len + 1);
        if (path && LIST_PUSH(*listing, err,
                              (struct store_entry){path, (uint64_t)entry->fts_statp->st_size}))
            return true;
        free(path);
        return false;
    }
}

static bool local_list(struct store *store, store_listing *listing, struct error *err)
{
    struct local_store *local = (struct local_store *)store;
    struct path top;
    FTSENT *entry;
    FTS *walk;
    bool ok = true;

    if (!locate(local, "", &top, err))
        return false;
    walk = fts_open((char *[]){top.text, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail_errno(err, "cannot list %s", store->name);
    while (ok && (errno = 0, entry = fts_read(walk)))
        ok = list_entry(local, entry, listing, err);
    if (ok && errno != 0)
        ok = fail_errno(err, "cannot list %s", store->name);
    fts_close(walk);
    return ok;
}

static struct stream *local_open(struct store *store, const char *name, struct error *err)
{
    struct path path;

    if (!locate((struct local_store *)store, name, &path, err))
        return NULL;
    return file_stream_open(path.text, err);
}

static void start_write_back(struct file_sink *file)
{
    (void)sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    file->unsent = 0;
}

static bool file_write(struct sink *sink, struct view bytes, struct error *err)
{
    struct file_sink *file = (struct file_sink *)sink;

    if (!fd_write(file->fd, file->path.text, bytes, err))
        return false;
    file->unsent += bytes.len;
    if (file->unsent >= WRITE_BACK_STEP)
        start_write_back(file);
    return true;
}

static void discard(struct local_store *local, const struct path *path)
{
    unlink(path->text);
    prune(local, *path, local->root_len + 1);
}

static bool file_finish(struct sink *sink, uint32_t crc32c, struct error *err)
{
    struct file_sink *file = (struct file_sink *)sink;
    bool ok;

    (void)crc32c;
    /* Small files go to the disk far more cheaply together. */
    if (file->unsent >= MiB)
        start_write_back(file);
    ok = close(file->fd) == 0 || fail_errno(err, "cannot write %s", file->path.text);
    if (ok) {
        note_change(file->local, file->path.text);
        note_entry(file->local, &file->path);
    } else {
        discard(file->local, &file->path);
    }
    free(file);
    return ok;
}

static void file_abort(struct sink *sink)
{
    struct file_sink *file = (struct file_sink *)sink;

    close(file->fd);
    discard(file->local, &file->path);
    free(file);
}

/* Always a new file: writing into an old one would write through a link, and so into a backup. */
static int create_file(struct local_store *local, const struct path *path, struct error *err)
{
    /* Another process that clears up may take an empty folder from under us. */
    for (int tries = 0; tries < 8; tries++) {
        int fd = open(path->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

        if (fd >= 0)
            return fd;
        if (errno == ENOENT) {
            if (!make_folders(local, path, err))
                return -1;
        } else if (errno != EEXIST || unlink(path->text) != 0) {
            break;
        }
    }
    error_set_errno(err, "cannot create %s", path->text);
    prune(local, *path, local->root_len + 1);
    return -1;
}

static struct sink *local_create(struct store *store, const char *name, struct error *err)
{
    struct file_sink *file = allocate(1, sizeof *file, err);

    if (!file)
        return NULL;
    file->sink = (struct sink){file_write, file_finish, file_abort};
    file->local = (struct local_store *)store;
    if (locate(file->local, name, &file->path, err) &&
        (file->fd = create_file(file->local, &file->path, err)) >= 0)
        return &file->sink;
    free(file);
    return NULL;
}

static int rename_unless_there(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    /* NFS lacks that flag, as FAT lacks links. */
    return errno == EINVAL ? link(from, to) : -1;
}

static bool local_put(struct store *store, const char *name, struct view bytes, bool *existed,
                      struct error *err)
{
    struct local_store *local = (struct local_store *)store;
    char *draft_name = string_printf(err, "%s" STORE_DRAFT_MARK "%ld", name, (long)getpid());
    struct path path, draft;
    bool ok =
        draft_name && locate(local, name, &path, err) && locate(local, draft_name, &draft, err);
    int fd;

    free(draft_name);
    if (!ok || (fd = create_file(local, &draft, err)) < 0)
        return false;
    ok = fd_write(fd, path.text, bytes, err) &&
         (fsync(fd) == 0 || fail_errno(err, "cannot write %s", path.text));
    if (close(fd) != 0 && ok)
        ok = fail_errno(err, "cannot write %s", path.text);
    if (existed)
        *existed = false;
    if (ok && (existed ? rename_unless_there : rename)(draft.text, path.text) != 0) {
        if (existed && errno == EEXIST)
            *existed = true;
        else
            ok = fail_errno(err, "cannot create %s", path.text);
    }
    discard(local, &draft);
    return ok;
}

static bool local_move(struct store *store, const char *from, const char *to, struct error *err)
{
    struct local_store *local = (struct local_store *)store;
    struct path source, target;

    if (!locate(local, from, &source, err) || !locate(local, to, &target, err))
        return false;
    if (rename(source.text, target.text) != 0) {
        if (!make_folders(local, &target, err))
            return false;
        if (rename(source.text, target.text) != 0)
            return fail_errno(err, "cannot move %s to %s", source.text, target.text);
    }
    note_change(local, target.text);
    note_entry(local, &target);
    prune(local, source, local->root_len + 1);
    return true;
}

static bool local_remove(struct store *store, const char *name, struct error *err)
{
    struct local_store *local = (struct local_store *)store;
    struct path path;

    if (!locate(local, name, &path, err))
        return false;
    if (unlink(path.text) != 0 && errno != ENOENT && errno != ENOTDIR)
        return fail_errno(err, "cannot remove %s", path.text);
    prune(local, path, local->root_len + 1);
    return true;
}

static bool sync_path(const char *path, int (*sync_fd)(int), struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok;

    /* It has since been moved or removed, or is a folder that we may only add to. */
    if (fd < 0)
        return errno == ENOENT || errno == ENOTDIR || errno == EACCES ||
               fail_errno(err, "cannot open %s", path);
    /* Some file systems cannot sync a folder. */
    ok = sync_fd(fd) == 0 || errno == EINVAL || fail_errno(err, "cannot write %s", path);
    close(fd);
    return ok;
}

static bool local_sync(struct store *store, struct error *err)
{
    struct local_store *local = (struct local_store *)store;
    bool ok = true;

    if (local->many_changed)
        ok = sync_path(store->name, syncfs, err);
    else
        for (size_t i = 0; ok && i < local->changed_count; i++)
            ok = sync_path(local->changed[i], fsync, err);
    forget_changes(local);
    return ok;
}

static int is_real_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool look_inside(const char *folder, enum occupancy *found, struct error *err)
{
    DIR *entries = opendir(folder);
    const struct dirent *entry;

    if (!entries)
        return fail_errno(err, "cannot list %s", folder);
    while ((entry = readdir(entries)) && !is_real_entry(entry))
        continue;
    *found = entry ? PLACE_OCCUPIED : PLACE_EMPTY;
    closedir(entries);
    return true;
}

/* False only if another process holds the lock: where there are no locks, nobody does. */
static bool lock_folder(int fd, unsigned share)
{
    struct flock byte = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = share, .l_len = 1};

    if (flock(fd, (share ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0)
        return errno != EWOULDBLOCK;
    if (!share || fcntl(fd, F_OFD_SETLK, &byte) != 0)
        return true;
    /* A folder takes only read locks, but a write lock can be asked about. */
    byte.l_type = F_WRLCK;
    return fcntl(fd, F_OFD_GETLK, &byte) != 0 || byte.l_type == F_UNLCK;
}

static bool local_claim(struct store *store, unsigned share, enum occupancy *found,
                        struct error *err)
{
    struct local_store *local = (struct local_store *)store;
    struct stat status;
    struct path top;

    if (stat(store->name, &status) == 0 && !S_ISDIR(status.st_mode))
        return fail_usage(err, "%s is not a folder; choose another --output", store->name);
    if (!locate(local, "", &top, err) || !make_folders(local, &top, err))
        return false;
    local->lock = open(top.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (local->lock < 0)
        return fail_errno(err, "cannot open %s", store->name);
    /* A folder without links was cleared away by the run that held it a moment ago. */
    if (!lock_folder(local->lock, share) ||
        (fstat(local->lock, &status) == 0 && status.st_nlink == 0)) {
        local->made_from = 0;
        *found = PLACE_BUSY;
        return true;
    }
    return look_inside(top.text, found, err);
}

static void local_close(struct store *store)
{
    struct local_store *local = (struct local_store *)store;
    struct error ignored;
    struct path top;

    if (local->made_from > 0 && locate(local, "", &top, &ignored))
        prune(local, top, local->made_from);
    if (local->lock >= 0)
        close(local->lock);
    forget_changes(local);
    free(local);
}

static const struct store_ops local_ops = {
    .list = local_list,
    .open = local_open,
    .create = local_create,
    .put = local_put,
    .move = local_move,
    .remove = local_remove,
    .sync = local_sync,
    .close = local_close,
    .claim = local_claim,
};

struct store *local_store_open(const char *folder, struct error *err)
{
    size_t len = strlen(folder);
    struct local_store *local;

    if (len == 0) {
        error_set(err, ERROR_USAGE, "the name of a folder cannot be empty");
        return NULL;
    }
    while (len > 0 && folder[len - 1] == '/')
        len--;
    local = allocate(1, sizeof *local + len + 1, err);
    if (!local)
        return NULL;
    memcpy(local->root, folder, len);
    local->root_len = len;
    local->lock = -1;
    local->store = (struct store){.ops = &local_ops, .name = len > 0 ? local->root : "/"};
    return &local->store;
}
