#include "db/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

#include "base/file.h"
#include "base/memory.h"
#include "db/query.h"

struct db *connection_new(void)
{
    struct db *db = memory_new(1, sizeof *db);
    db->folder_fd = -1;
    return db;
}

bool connection_lock_folder(struct db *db, const char *folder, struct error *err)
{
    if (!folder_make(folder, 0700, err)) {
        return false;
    }
    db->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (db->folder_fd >= 0 && flock(db->folder_fd, LOCK_EX | LOCK_NB) == 0) {
        return true;
    }
    if (errno == EWOULDBLOCK) {
        return error_set(err, ERROR_CONFLICT, "another warpjudge is using the data folder %s",
                         folder);
    }
    return error_errno(err, "cannot lock the data folder %s", folder);
}

void connection_close(struct db *db)
{
    query_forget_all(db);
    sqlite3_close(TAKE(db->connection));
}

void connection_free(struct db **db)
{
    if (*db) {
        connection_close(*db);
        fd_close(&(*db)->folder_fd);
        free(TAKE(*db));
    }
}
