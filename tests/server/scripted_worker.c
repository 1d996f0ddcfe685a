#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json_lines.h"
#include "base/memory.h"
#include "package/catalogue.h"
#include "tests/server/scripted.h"

#define IDENTITY "\"backend\":\"cuda\",\"device\":\"Test GPU\",\"toolchain\":\"13.0\""
#define EMULATOR "\"backend\":\"emulator\",\"device\":\"emulator\",\"toolchain\":\"13.0\""

static struct buffer pending;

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
        if (!json_line_fill(STDIN_FILENO, &pending, &err)) {
            _exit(0);
        }
    }
}

static void send_member(const char *type, int id, const char *key, const cJSON *value)
{
    AUTO_FREE char *text = json_print(value);
    dprintf(STDOUT_FILENO, "{\"type\":\"%s\",\"id\":%d,\"%s\":%s}\n", type, id, key, text);
}

static int count_logged(const char *text)
{
    AUTO_BUFFER struct buffer log = {0};
    struct error err = {0};
    BUG_UNLESS(file_read("jobs", &log, &err));
    int count = 0;
    for (const char *at = buffer_text(&log); (at = strstr(at, text)); at++) {
        count++;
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
    return count_logged(line) - 1;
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
                                "\"ranked\":true,\"time_us\":10," IDENTITY "}");
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err = {0};
    const char *slug = json_string_or(job, "problem", NULL);
    if (slug && catalogue_load_one(access("own", F_OK) == 0 ? "own" : NULL, slug, &problem, &err)) {
        cJSON_AddStringToObject(result, "problem", slug);
        cJSON_AddStringToObject(result, "problem_version", problem->version);
    }
    set_all(result, json_member(script, "result"));
    if (json_member(script, "later")) {
        AUTO_FREE char *source = json_print(json_member(job, "source"));
        set_all(result, cJSON_GetArrayItem(json_member(script, "later"), count_logged(source) - 2));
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
    if (strcmp(fault, "error") != 0) {
        cJSON_Delete(receive(-1));
    }
    set(result, "verdict", cJSON_CreateString("judge_error"));
}

static void perform(const cJSON *job, int gate)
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
    if (json_bool_or(script, "hold", false)) {
        AUTO_JSON cJSON *cancel = receive(gate);
        if (cancel) {
            set(result, "verdict", cJSON_CreateString("cancelled"));
        }
    }
    if (earlier < json_number_or(script, "faults", 0)) {
        fail_by(json_string_or(script, "fault", "error"), result);
    }
    send_member("result", id, "result", result);
}

int scripted_worker_run(const char *folder)
{
    BUG_UNLESS(chdir(folder) == 0);
    if (access("broken", F_OK) == 0) {
        dprintf(STDOUT_FILENO, "{\"type\":\"failed\",\"message\":\"the GPU fell off the bus\"}\n");
        return 2;
    }
    int gate = open("gate", O_RDWR);
    dprintf(STDOUT_FILENO, "{\"type\":\"ready\",%s}\n",
            access("emulator", F_OK) == 0 ? EMULATOR : IDENTITY);
    for (;;) {
        AUTO_JSON cJSON *message = receive(-1);
        if (strcmp(json_string_or(message, "type", ""), "job") == 0) {
            perform(message, gate);
        }
    }
}
