#include "os/trust.h"

#include "os/file.h"
#include "os/path.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40, // as in the kernel
    FIRST_USER_GROUP = 100,
};

bool os_is_root(void) {
    if (geteuid() != 0)
        return false;
    Arena arena = {0};
    const char *map = os_file_read(&arena, "/proc/self/uid_map", MIB, NULL, NULL);
    unsigned inside = 0, outside = 0;
    bool is_mapped = map && sscanf(map, "%u %u", &inside, &outside) == 2 && inside == 0 && outside != 0;
    arena_free(&arena);
    return !is_mapped;
}

// Such as Debian's "staff", which owns /usr/local on older systems. Only the system's own groups are looked
// up, since a directory service need not list who is in the others.
static bool is_roots_alone(gid_t id) {
    if (id == 0 || id >= FIRST_USER_GROUP)
        return id == 0;
    bool is_empty = false;
    FILE *groups = fopen("/etc/group", "re"), *users = fopen("/etc/passwd", "re");
    for (const struct group *group = NULL; groups && users && (group = fgetgrent(groups)) != NULL;)
        is_empty = group->gr_gid == id ? !group->gr_mem[0] : is_empty;
    for (const struct passwd *user = NULL; is_empty && (user = fgetpwent(users)) != NULL;)
        is_empty = user->pw_gid != id || user->pw_uid == 0;
    if (groups)
        fclose(groups);
    if (users)
        fclose(users);
    return is_empty;
}

// With an access list, the group's bits are the most that anyone on the list may do.
static bool others_may_write(const char *path, const struct stat *status) {
    return (status->st_mode & S_IWOTH) ||
           ((status->st_mode & S_IWGRP) &&
            (!is_roots_alone(status->st_gid) || getxattr(path, "system.posix_acl_access", NULL, 0) > 0));
}

static bool is_within_any(const char *path, const Strings *trusted) {
    for (size_t i = 0; trusted && !text_contains(path, "/..") && i < trusted->count; i++) {
        size_t length = strlen(trusted->items[i]);
        if (text_starts_with(path, trusted->items[i]) && (path[length] == '/' || path[length] == '\0'))
            return true;
    }
    return false;
}

// A folder such as /tmp: anyone may add to it, but only the owner may replace what is there.
static bool is_shared(const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 && others_may_write(folder, &status);
}

const char *os_weak_spot(Arena *arena, const char *path, const Strings *trusted) {

    const char *reached = "/", *rest = path;
    for (int links = 0; links <= MOST_LINKS;) {
        rest += strspn(rest, "/");
        if (is_within_any(path_join(arena, reached, rest), trusted))
            return NULL;
        if (!*rest)
            return is_shared(reached) ? reached : NULL;
        const char *name = arena_copy_n(arena, rest, strcspn(rest, "/"));
        rest += strlen(name);
        if (text_equal(name, ".") || text_equal(name, "..")) {
            reached = name[1] ? path_parent(arena, reached) : reached;
            continue;
        }
        const char *next = path_join(arena, reached, name);
        struct stat status;
        if (lstat(next, &status) != 0)
            return is_shared(reached) ? reached : NULL;
        const char *target = S_ISLNK(status.st_mode) ? os_link_target(arena, next) : NULL;
        bool is_sticky = S_ISDIR(status.st_mode) && (status.st_mode & S_ISVTX);
        if (status.st_uid != 0 || (!target && !is_sticky && others_may_write(next, &status)))
            return next;
        if (target) {
            reached = path_is_absolute(target) ? "/" : reached;
            rest = arena_format(arena, "%s%s", target, rest);
            links++;
        } else {
            reached = next;
        }
    }
    return NULL; // a loop of root's own links names nothing
}
