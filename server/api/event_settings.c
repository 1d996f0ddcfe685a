// The settings of a contest or a screen, as a request gives them.
#include <string.h>

#include "base/memory.h"
#include "catalogue/cost_cases.h"
#include "server/api/events.h"

#define DESCRIPTION_MAX_BYTES 8000
#define STAFF_MAX 50
#define LATEST_MS 10000000000000 // in 2286

enum setting_type {
    SETTING_TEXT, // of `least` to `most` bytes
    SETTING_CHOICE,
    SETTING_INTEGER,
    SETTING_FLAG,
    SETTING_WEIGHTS, // an object of numbers from `least` to `most`
    SETTING_LIST,    // of `least` to `most` different strings
};

enum lock {
    LOCK_NEVER,
    LOCK_AT_START,
    LOCK_AT_REVEAL,
};

struct setting {
    const char *name;
    enum setting_type type;
    enum lock lock;
    const char *usual; // JSON, or NULL where it must be given
    int64_t least;
    int64_t most;
    const char *choices[2];
};

// clang-format off
static const struct setting shared_settings[] = {
    {"title",           SETTING_TEXT,    LOCK_NEVER,     NULL,         1, NAME_MAX_BYTES, {0}},
    {"description",     SETTING_TEXT,    LOCK_NEVER,     "\"\"",       0, DESCRIPTION_MAX_BYTES, {0}},
    {"device",          SETTING_TEXT,    LOCK_AT_START,  NULL,         1, NAME_MAX_BYTES, {0}},
    {"problems",        SETTING_LIST,    LOCK_AT_START,  NULL,         1, EVENT_MAX_PROBLEMS, {0}},
    {"languages",       SETTING_LIST,    LOCK_AT_START,  "[\"cuda\"]", 1, LANGUAGE_COUNT, {0}},
    {"staff",           SETTING_LIST,    LOCK_NEVER,     "[]",         0, STAFF_MAX, {0}},
    {"causes",          SETTING_FLAG,    LOCK_NEVER,     "false",      0, 0, {0}},
    {0},
};
static const struct setting contest_settings[] = {
    {"starts_ms",       SETTING_INTEGER, LOCK_AT_START,  NULL,         1, LATEST_MS, {0}},
    {"ends_ms",         SETTING_INTEGER, LOCK_AT_REVEAL, NULL,         1, LATEST_MS, {0}},
    {"freeze_ms",       SETTING_INTEGER, LOCK_AT_REVEAL, "0",          0, LATEST_MS, {0}},
    {"scoring",         SETTING_CHOICE,  LOCK_AT_START,  "\"speed\"",  0, 0, {"speed", "solved"}},
    {"access",          SETTING_CHOICE,  LOCK_NEVER,     "\"public\"", 0, 0, {"public", "roster"}},
    {"team_size",       SETTING_INTEGER, LOCK_AT_START,  "1",          1, 10, {0}},
    {"penalty_minutes", SETTING_INTEGER, LOCK_AT_REVEAL, "20",         0, 1440, {0}},
    {0},
};
static const struct setting screen_settings[] = {
    {"duration_ms",     SETTING_INTEGER, LOCK_NEVER,     NULL,         MINUTE_MS, 7 * DAY_MS, {0}},
    {"speed_percent",   SETTING_INTEGER, LOCK_NEVER,     "40",         0, 100, {0}},
    {"warm_up",         SETTING_TEXT,    LOCK_NEVER,     "\"\"",       0, NAME_MAX_BYTES, {0}},
    {"link_days",       SETTING_INTEGER, LOCK_NEVER,     "14",         1, 365, {0}},
    {"retention_days",  SETTING_INTEGER, LOCK_NEVER,     "180",        1, 3650, {0}},
    {"weights",         SETTING_WEIGHTS, LOCK_NEVER,     "{}",         1, 100, {0}},
    {"hints",           SETTING_FLAG,    LOCK_NEVER,     "true",       0, 0, {0}},
    {"blind",           SETTING_FLAG,    LOCK_NEVER,     "false",      0, 0, {0}},
    {0},
};
// clang-format on

static bool list_fits(const struct setting *setting, const cJSON *list)
{
    int count = cJSON_GetArraySize(list);
    bool fits = cJSON_IsArray(list) && count >= setting->least && count <= setting->most;
    for (const cJSON *item = list->child; fits && item; item = item->next) {
        fits = cJSON_IsString(item);
        for (const cJSON *later = item->next; later; later = later->next) {
            fits &= !cJSON_Compare(item, later, true);
        }
    }
    return fits;
}

static bool check_weights(const struct setting *setting, const cJSON *weights, struct error *err)
{
    if (!cJSON_IsObject(weights) || cJSON_GetArraySize(weights) > EVENT_MAX_PROBLEMS) {
        return error_set(err, ERROR_INVALID, "\"weights\" must be an object of slugs and numbers");
    }
    for (const cJSON *weight = weights->child; weight; weight = weight->next) {
        int64_t value = 0;
        if (json_member(weights, weight->string) != weight) {
            return error_set(err, ERROR_INVALID, "\"weights\" has %.100s twice", weight->string);
        }
        if (!json_get_integer(weights, weight->string, setting->least, setting->most, &value,
                              err)) {
            return error_prefix(err, "in \"weights\"");
        }
    }
    return true;
}

static bool check_given(const struct request *request, const struct setting *setting,
                        struct error *err)
{
    const char *name = setting->name;
    const char *text = json_string_or(request->body, name, "");
    int64_t number = 0;
    bool flag = false;
    switch (setting->type) {
    case SETTING_TEXT:
        return setting->least ? request_words(request, name, (size_t)setting->most, &text, err)
                              : request_text(request, name, (size_t)setting->most, &text, err);
    case SETTING_CHOICE:
        return strcmp(text, setting->choices[0]) == 0 || strcmp(text, setting->choices[1]) == 0 ||
               error_set(err, ERROR_INVALID, "\"%s\" must be %s or %s", name, setting->choices[0],
                         setting->choices[1]);
    case SETTING_INTEGER:
        return json_get_integer(request->body, name, setting->least, setting->most, &number, err);
    case SETTING_FLAG:
        return request_flag(request, name, &flag, err);
    case SETTING_WEIGHTS:
        return check_weights(setting, json_member(request->body, name), err);
    default:
        return list_fits(setting, json_member(request->body, name)) ||
               error_set(err, ERROR_INVALID, "\"%s\" must be a list of %d to %d different names",
                         name, (int)setting->least, (int)setting->most);
    }
}

// NULL where the event is new and the setting has no default.
static cJSON *present_value(const struct event *event, const struct setting *setting)
{
    if (event->id && strcmp(setting->name, "problems") == 0) {
        cJSON *slugs = cJSON_CreateArray();
        for (size_t i = 0; event_problem(event, i); i++) {
            json_append_format(slugs, "%s", event_problem(event, i));
        }
        return slugs;
    }
    const cJSON *stored = json_member(event->json, setting->name);
    return stored ? cJSON_Duplicate(stored, true) : cJSON_Parse(setting->usual);
}

static bool check_unlocked(const struct request *request, const struct event *event,
                           const struct setting *setting, struct error *err)
{
    bool begun = event->kind == EVENT_SCREEN ? event->sat : request->now_ms >= event->starts_ms;
    if (setting->lock == LOCK_AT_START && event->id && begun) {
        return error_set(err, ERROR_CONFLICT, "\"%s\" cannot change once the %s has begun",
                         setting->name, event_kind_name(event->kind));
    }
    return setting->lock != LOCK_AT_REVEAL || !event->revealed ||
           error_set(err, ERROR_CONFLICT, "\"%s\" cannot change once the results are revealed",
                     setting->name);
}

// Leaves only the changes in the body, which is what the audit log then keeps.
static bool merge(struct request *request, const struct event *event, const struct setting *setting,
                  cJSON *settings, struct error *err)
{
    for (; setting->name; setting++) {
        AUTO_JSON cJSON *present = present_value(event, setting);
        const cJSON *given = json_member(request->body, setting->name);
        if (!given && !present) {
            return error_set(err, ERROR_INVALID, "\"%s\" is missing", setting->name);
        }
        if (!given || cJSON_Compare(given, present, true)) {
            cJSON_DeleteItemFromObjectCaseSensitive(request->body, setting->name);
            cJSON_AddItemToObject(settings, setting->name, TAKE(present));
        } else if (check_given(request, setting, err) &&
                   check_unlocked(request, event, setting, err)) {
            cJSON_AddItemToObject(settings, setting->name, cJSON_Duplicate(given, true));
        } else {
            return false;
        }
    }
    return true;
}

static bool check_names(const struct request *request, struct error *err)
{
    const cJSON *problems = json_member(request->body, "problems");
    const cJSON *staff = json_member(request->body, "staff");
    const cJSON *name = NULL;
    cJSON_ArrayForEach (name, problems) {
        if (!request_problem_to_use(request, name->valuestring, err)) {
            return false;
        }
    }
    cJSON_ArrayForEach (name, staff) {
        struct user user;
        if (!request_user(request, name->valuestring, &user, err)) {
            return false;
        }
        if (!access_allows(ACCESS_REVIEWER, &user)) {
            return error_set(err, ERROR_INVALID,
                             "%s is only a member: an admin must make them a reviewer first",
                             user.name);
        }
    }
    const char *device = json_string_or(request->body, "device", NULL);
    return !device || dispatch_check_device(&request->site->dispatch, device, err);
}

static bool check_languages(const struct request *request, const cJSON *settings, struct error *err)
{
    const cJSON *names = json_member(settings, "languages");
    const cJSON *name = NULL;
    cJSON_ArrayForEach (name, names) {
        enum language language = LANGUAGE_CUDA;
        if (!language_parse(name->valuestring, &language, err)) {
            return false;
        }
    }
    bool changed = json_member(request->body, "languages") || json_member(request->body, "device");
    return !changed || dispatch_check_languages(&request->site->dispatch,
                                                json_string_or(settings, "device", ""),
                                                languages_from_json(names), err);
}

// Only a change is refused, so that the other settings of such a contest can still be saved. To end
// a contest now is no mistake, whatever its freeze.
static bool check_freeze_is_in_time(const struct request *request, const struct event *event,
                                    const cJSON *settings, struct error *err)
{
    int64_t last_ends_ms = json_integer(settings, "ends_ms") + event->last_ends_ms - event->ends_ms;
    bool moved = json_member(request->body, "freeze_ms") ||
                 json_integer(request->body, "ends_ms") > request->now_ms;
    return !moved || json_integer(settings, "freeze_ms") <= last_ends_ms ||
           error_set(err, ERROR_INVALID,
                     "the freeze cannot come after the end: move it, or remove it");
}

static bool check_costs(const struct request *request, const cJSON *settings, struct error *err)
{
    bool changed = json_member(request->body, "problems") || json_member(request->body, "device") ||
                   json_member(request->body, "scoring");
    if (!changed || strcmp(json_string_or(settings, "device", ""), "emulator") != 0 ||
        strcmp(json_string_or(settings, "scoring", ""), "speed") != 0) {
        return true;
    }
    const cJSON *slug = NULL;
    cJSON_ArrayForEach (slug, json_member(settings, "problems")) {
        const struct problem *problem =
            catalogue_find(&request->site->catalogue, slug->valuestring);
        if (problem && !cost_cases_choose(problem, &(struct cost_cases){0})) {
            return error_set(
                err, ERROR_INVALID,
                "%s is too large to have a modelled cost, so nobody could score on it: "
                "choose another problem, a GPU, or scoring by problems solved",
                problem->slug);
        }
    }
    return true;
}

static bool check_contest(const struct request *request, const struct event *event,
                          const cJSON *settings, struct error *err)
{
    int64_t starts_ms = json_integer(settings, "starts_ms");
    int64_t freeze_ms = json_integer(settings, "freeze_ms");
    if (json_integer(settings, "ends_ms") <= starts_ms) {
        return error_set(err, ERROR_INVALID, "the contest must end after it starts");
    }
    if (freeze_ms && freeze_ms < starts_ms) {
        return error_set(err, ERROR_INVALID, "the freeze cannot come before the start");
    }
    return check_freeze_is_in_time(request, event, settings, err) &&
           check_costs(request, settings, err);
}

static bool has_problem(const cJSON *settings, const char *slug)
{
    const cJSON *problem = NULL;
    cJSON_ArrayForEach (problem, json_member(settings, "problems")) {
        if (strcmp(problem->valuestring, slug) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_weighted_are_asked(const struct request *request, const cJSON *settings,
                                     struct error *err)
{
    const cJSON *weight = NULL;
    cJSON_ArrayForEach (weight, json_member(request->body, "weights")) {
        if (!has_problem(settings, weight->string)) {
            return error_set(err, ERROR_INVALID,
                             "\"weights\" has %.100s, which is not one of the problems",
                             weight->string);
        }
    }
    return true;
}

static bool check_warm_up_is_unscored(const struct request *request, const cJSON *settings,
                                      struct error *err)
{
    bool changed = json_member(request->body, "warm_up") || json_member(request->body, "problems");
    const char *warm_up = json_string_or(settings, "warm_up", "");
    return !changed || !has_problem(settings, warm_up) ||
           error_set(err, ERROR_INVALID,
                     "%s cannot be both the warm-up and a scored problem, since candidates "
                     "could solve it before their clock starts",
                     warm_up);
}

static bool check_screen(const struct request *request, const cJSON *settings, struct error *err)
{
    const char *warm_up = json_string_or(request->body, "warm_up", "");
    const struct problem *problem = NULL;
    bool is_open = true;
    return (!*warm_up || request_problem_state(request, warm_up, &problem, &is_open, err)) &&
           (is_open || error_set(err, ERROR_INVALID, "the warm-up cannot be a private problem")) &&
           check_warm_up_is_unscored(request, settings, err) &&
           check_weighted_are_asked(request, settings, err);
}

bool event_read_settings(struct request *request, const struct event *event, cJSON **settings,
                         struct error *err)
{
    bool contest = event->kind == EVENT_CONTEST;
    *settings = cJSON_CreateObject();
    return merge(request, event, shared_settings, *settings, err) &&
           merge(request, event, contest ? contest_settings : screen_settings, *settings, err) &&
           check_names(request, err) && check_languages(request, *settings, err) &&
           (contest ? check_contest(request, event, *settings, err)
                    : check_screen(request, *settings, err));
}
