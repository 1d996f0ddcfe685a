// What a provider's claims about a person mean here. Pure functions.
#pragma once

#include "db/users.h"

// For each role up to ROLE_ADMIN: groups with commas between them, or NULL where the provider does
// not decide who has it. The group * holds everybody.
typedef const char *const role_groups[ROLE_ADMIN + 1];

// Whether they are in any of the groups. `groups` is the claim: an array, a string or NULL.
bool claims_match_any(role_groups roles, const cJSON *groups);
// The highest role that the groups give, or `present` if that is higher and is given by hand.
enum role claims_role(role_groups roles, const cJSON *groups, enum role present);
// Sets user->name to a valid name like theirs, which ends in `number` unless that is 1.
void claims_suggest_name(const cJSON *claims, unsigned number, struct user *user);
