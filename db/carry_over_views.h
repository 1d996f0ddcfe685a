// What people are told of carrying over. db/carry_overs.h does it.
#pragma once

#include "db/board_index.h"

// Adds `my_carry_over`, if there is anything to tell this person about this board.
MUST_USE bool carry_over_describe_own(struct db *db, const struct board_index *index,
                                      const struct board *board, int64_t user_id, cJSON *into,
                                      struct error *err);
// Adds `waiting`, if anybody is on the boards of this problem and device.
void carry_over_describe(const struct board_index *index, const struct board *board, cJSON *into);
// Adds `carry_over`, if the submission has been judged again.
MUST_USE bool carry_over_describe_entry(struct db *db, int64_t submission_id, cJSON *into,
                                        struct error *err);
