#include "server/accounts/claims.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define SUFFIX_MAX_BYTES 7

static bool is_group(const cJSON *claim, const char *name, size_t bytes)
{
    const char *text = cJSON_GetStringValue(claim);
    return text && strlen(text) == bytes && memcmp(text, name, bytes) == 0;
}

static bool is_in_group(const cJSON *groups, const char *name, size_t bytes)
{
    bool is_in = (bytes == 1 && *name == '*') || is_group(groups, name, bytes);
    for (const cJSON *group = cJSON_IsArray(groups) ? groups->child : NULL; group;
         group = group->next) {
        is_in |= is_group(group, name, bytes);
    }
    return is_in;
}

static bool is_in_list(const char *list, const cJSON *groups)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t bytes = strcspn(list, ",");
        while (list[bytes - 1] == ' ') {
            bytes--;
        }
        if (is_in_group(groups, list, bytes)) {
            return true;
        }
        list += bytes;
    }
    return false;
}

bool claims_match_any(role_groups roles, const cJSON *groups)
{
    bool matches = false;
    for (enum role role = ROLE_MEMBER; role <= ROLE_ADMIN; role++) {
        matches |= is_in_list(roles[role], groups);
    }
    return matches;
}

enum role claims_role(role_groups roles, const cJSON *groups, enum role present)
{
    enum role role = ROLE_ADMIN;
    while (role > ROLE_MEMBER &&
           !(roles[role] ? is_in_list(roles[role], groups) : role == present)) {
        role--;
    }
    return role;
}

void claims_suggest_name(const cJSON *claims, unsigned number, struct user *user)
{
    const char *const keys[] = {"preferred_username", "email", "name"};
    size_t length = 0;
    for (size_t i = 0; length < 2 && i < ARRAY_COUNT(keys); i++) {
        length = 0;
        for (const char *at = json_string_or(claims, keys[i], "");
             *at && *at != '@' && length < USER_NAME_MAX_BYTES - SUFFIX_MAX_BYTES; at++) {
            if ((isascii(*at) && isalnum(*at)) || (length && strchr("._- ", *at))) {
                user->name[length++] = (char)(*at == ' ' ? '.' : *at);
            }
        }
    }
    if (length < 2) {
        length = (size_t)snprintf(user->name, sizeof user->name, "user");
    }
    user->name[length] = '\0';
    if (number != 1) {
        snprintf(user->name + length, sizeof user->name - length, "-%u", number);
    }
}
