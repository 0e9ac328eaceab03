#include "regular_file.h"

#include <uv.h>

static int64_t microseconds(uv_timespec_t time) {
    return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static bool refuse(int status, fault *error) {
    return fail(error, status == UV_ENOENT ? FAULT_NOT_FOUND : FAULT_DENIED, "%s",
                uv_strerror(status));
}

static bool check_regular(int status, const uv_fs_t *request, fault *error) {
    if (status < 0) {
        return refuse(status, error);
    }
    return (request->statbuf.st_mode & S_IFMT) == S_IFREG ||
           fail(error, FAULT_INPUT, "it is not a regular file");
}

bool regular_file_adopt(regular_file *self, int descriptor, fault *error) {
    uv_fs_t request = {0};
    bool ok = check_regular(uv_fs_fstat(NULL, &request, descriptor, NULL), &request, error);
    const uv_stat_t *facts = &request.statbuf;
    *self = (regular_file){true, descriptor, (int64_t)facts->st_size, microseconds(facts->st_mtim),
                           microseconds(facts->st_ctim)};
    uv_fs_req_cleanup(&request);
    if (!ok) {
        regular_file_close(self);
    }
    return ok;
}

bool regular_file_open(regular_file *self, const char *path, fault *error) {
    *self = (regular_file){0};
    uv_fs_t request;
    bool ok = check_regular(uv_fs_stat(NULL, &request, path, NULL), &request, error);
    uv_fs_req_cleanup(&request);
    if (!ok) {
        return false;
    }
    /* The path may have become something else since, so it must not block, and is checked again. */
    int flags = UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY;
    int descriptor = uv_fs_open(NULL, &request, path, flags, 0, NULL);
    uv_fs_req_cleanup(&request);
    return descriptor < 0 ? refuse(descriptor, error) : regular_file_adopt(self, descriptor, error);
}

bool regular_file_read(const regular_file *self, int64_t at, void *bytes, size_t length) {
    uv_fs_t request;
    uv_buf_t room = uv_buf_init(bytes, (unsigned)length);
    int count = uv_fs_read(NULL, &request, self->descriptor, &room, 1, at, NULL);
    uv_fs_req_cleanup(&request);
    return count >= 0 && (size_t)count == length;
}

void regular_file_close(regular_file *self) {
    if (self->is_open) {
        uv_fs_t request;
        uv_fs_close(NULL, &request, self->descriptor, NULL);
        uv_fs_req_cleanup(&request);
    }
    *self = (regular_file){0};
}
