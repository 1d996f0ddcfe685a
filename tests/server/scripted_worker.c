#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json_lines.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "protocol/language.h"
#include "tests/server/scripted.h"

static struct buffer pending;
static cJSON *identity;
static cJSON *held; // the `result` messages that wait for the gate

// Yields NULL once the gate opens, and exits once the server has gone.
static cJSON *receive(int gate)
{
    for (;;) {
        cJSON *message = NULL;
        struct error err = {0};
        BUG_UNLESS(json_line_take(&pending, &message, &err));
        if (message) {
            return message;
        }
        struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {gate, POLLIN, 0}};
        char byte = 0;
        poll(watched, 2, -1);
        if (!watched[0].revents && read(gate, &byte, 1) == 1) {
            return NULL;
        }
        if (watched[0].revents && !json_line_fill(STDIN_FILENO, &pending, &err)) {
            _exit(0);
        }
    }
}

static void send_member(const char *type, int id, const char *key, const cJSON *value)
{
    AUTO_FREE char *text = json_print(value);
    dprintf(STDOUT_FILENO, "{\"type\":\"%s\",\"id\":%d,\"%s\":%s}\n", type, id, key, text);
}

// The jobs in the log, which are a line each, that have both texts.
static int count_logged(const char *text, const char *other)
{
    AUTO_BUFFER struct buffer log = {0};
    struct error err = {0};
    BUG_UNLESS(file_read("jobs", &log, &err));
    int count = 0;
    for (char *rest = log.data, *line = NULL; (line = strsep(&rest, "\n"));) {
        count += strstr(line, text) && strstr(line, other);
    }
    return count;
}

// Returns how many times the job was taken before.
static int log_job(const cJSON *job)
{
    AUTO_FREE char *line = json_print(job);
    struct error err = {0};
    AUTO_CLOSE int fd = open("jobs", O_WRONLY | O_CREAT | O_APPEND, 0600);
    BUG_UNLESS(json_line_write(fd, job, &err));
    return count_logged(line, "") - 1;
}

static void set(cJSON *object, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObject(object, key);
    cJSON_AddItemToObject(object, key, value);
}

static void set_all(cJSON *object, const cJSON *changes)
{
    const cJSON *change = NULL;
    cJSON_ArrayForEach (change, changes) {
        set(object, change->string, cJSON_Duplicate(change, true));
    }
}

static cJSON *make_result(const cJSON *job, const cJSON *script)
{
    cJSON *result = cJSON_Parse("{\"verdict\":\"accepted\",\"message\":\"private message\","
                                "\"stdout\":\"private stdout\",\"notes\":[\"private note\"],"
                                "\"ranked\":true,\"time_us\":10}");
    json_merge(result, identity);
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err = {0};
    const char *slug = json_string_or(job, "problem", NULL);
    const char *fetched = json_string_or(job, "problem_folder", NULL);
    const char *own = access("own", F_OK) == 0 ? "own" : NULL;
    if (fetched ? problem_load(fetched, &problem, &err)
                : slug && catalogue_load_one(own, slug, &problem, &err)) {
        cJSON_AddStringToObject(result, "problem", slug);
        cJSON_AddStringToObject(result, "problem_version", problem->version);
    }
    set_all(result, json_member(script, "result"));
    if (json_member(script, "pad")) {
        AUTO_FREE char *spaces = string_format("%*s", (int)json_integer(script, "pad"), "");
        set(result, "stdout", cJSON_CreateString(spaces));
    }
    if (json_member(script, "later")) {
        AUTO_FREE char *source = json_print(json_member(job, "source"));
        AUTO_FREE char *kind = string_format("\"kind\":\"%s\"", json_string_or(job, "kind", ""));
        set_all(result,
                cJSON_GetArrayItem(json_member(script, "later"), count_logged(source, kind) - 2));
    }
    return result;
}

static void fail_by(const char *fault, cJSON *result)
{
    if (strcmp(fault, "death") == 0) {
        _exit(9);
    }
    if (strcmp(fault, "nonsense") == 0) {
        dprintf(STDOUT_FILENO, "this is not JSON\n");
    }
    while (strcmp(fault, "deafness") == 0) {
        cJSON_Delete(receive(-1));
    }
    if (strcmp(fault, "error") != 0) {
        cJSON_Delete(receive(-1));
    }
    set(result, "verdict", cJSON_CreateString("judge_error"));
}

static void release(int index, bool cancelled)
{
    AUTO_JSON cJSON *message = cJSON_DetachItemFromArray(held, index);
    if (cancelled) {
        set(json_member(message, "result"), "verdict", cJSON_CreateString("cancelled"));
    }
    if (json_member(message, "fault")) {
        fail_by(json_string_or(message, "fault", ""), json_member(message, "result"));
    }
    (void)!json_line_write(STDOUT_FILENO, message, &(struct error){0});
}

static void perform(const cJSON *job)
{
    int id = (int)json_number_or(job, "id", 0);
    int earlier = log_job(job);
    AUTO_JSON cJSON *script = scripted_script(job);
    AUTO_JSON cJSON *result = make_result(job, script);
    const cJSON *output = json_member(script, "output");
    const cJSON *piece = NULL;
    cJSON_ArrayForEach (piece, output) {
        send_member("output", id, "text", piece);
    }
    dprintf(STDOUT_FILENO,
            "{\"type\":\"progress\",\"id\":%d,\"stage\":\"checking\",\"done\":1,\"total\":4}\n",
            id);
    cJSON *message = json_append_object(held);
    if (earlier < json_number_or(script, "faults", 0)) {
        cJSON_AddStringToObject(message, "fault", json_string_or(script, "fault", "error"));
    }
    cJSON_AddStringToObject(message, "type", "result");
    cJSON_AddNumberToObject(message, "id", id);
    cJSON_AddItemToObject(message, "result", TAKE(result));
    if (!json_bool_or(script, "hold", false)) {
        release(cJSON_GetArraySize(held) - 1, false);
    }
}

static void cancel(const cJSON *message)
{
    for (int i = cJSON_GetArraySize(held) - 1; i >= 0; i--) {
        if (json_integer(cJSON_GetArrayItem(held, i), "id") == json_integer(message, "id")) {
            release(i, true);
        }
    }
}

int64_t scripted_number(const char *path, int64_t otherwise)
{
    AUTO_BUFFER struct buffer text = {0};
    struct error err = {0};
    return file_read(path, &text, &err) ? strtoll(buffer_text(&text), NULL, 10) : otherwise;
}

static bool introduce(int gpu)
{
    AUTO_BUFFER struct buffer list = {0};
    AUTO_JSON cJSON *gpus = cJSON_Parse(
        file_read("gpus", &list, &(struct error){0}) ? buffer_text(&list) : "[\"Test GPU\"]");
    bool emulated = access("emulator", F_OK) == 0;
    identity = cJSON_CreateObject();
    cJSON_AddStringToObject(identity, "backend", emulated ? "emulator" : "cuda");
    cJSON_AddStringToObject(identity, "device",
                            emulated ? "emulator" : cJSON_GetArrayItem(gpus, gpu)->valuestring);
    AUTO_BUFFER struct buffer toolchain = {0};
    cJSON_AddStringToObject(
        identity, "toolchain",
        file_read("toolchain", &toolchain, &(struct error){0}) ? buffer_text(&toolchain) : "13.0");

    AUTO_FREE char *own_flag = string_format("broken-%d", gpu);
    bool works = access("broken", F_OK) != 0 && access(own_flag, F_OK) != 0;
    AUTO_JSON cJSON *message = works ? cJSON_Duplicate(identity, true)
                                     : cJSON_Parse("{\"message\":\"the GPU fell off the bus\"}");
    cJSON_AddStringToObject(message, "type", works ? "ready" : "failed");
    json_add_integer(message, "gpus", cJSON_GetArraySize(gpus));
    json_add_integer(message, "cost_model", scripted_number("cost-model", 1));
    AUTO_FREE char *own_triton = string_format("triton-%d", gpu);
    bool has_triton = access("triton", F_OK) == 0 || access(own_triton, F_OK) == 0;
    cJSON_AddItemToObject(
        message, "languages",
        languages_to_json(has_triton ? LANGUAGES_ALL : LANGUAGE_BIT(LANGUAGE_CUDA)));
    json_add_integer(message, "slots", scripted_number("slots", 1));
    return json_line_write(STDOUT_FILENO, message, &(struct error){0}) && works;
}

int scripted_worker_run(const char *folder, int gpu)
{
    BUG_UNLESS(chdir(folder) == 0);
    if (!introduce(gpu)) {
        return 2;
    }
    held = cJSON_CreateArray();
    int gate = open("gate", O_RDWR | O_NONBLOCK);
    for (;;) {
        AUTO_JSON cJSON *message = receive(held->child ? gate : -1);
        if (!message) {
            release(0, false);
        } else if (strcmp(json_string_or(message, "type", ""), "job") == 0) {
            perform(message);
        } else {
            cancel(message);
        }
    }
}
