#include "judge/explain/profile/ranking.h"

void ranking_insert(cJSON *array, cJSON *item, const char *key, int most)
{
    int place = 0;
    const cJSON *other = NULL;
    cJSON_ArrayForEach (other, array) {
        place += json_number_or(other, key, 0) >= json_number_or(item, key, 0);
    }
    // Some releases of cJSON cannot insert in the middle, so the rest go round to the end.
    int later = cJSON_GetArraySize(array) - place;
    cJSON_AddItemToArray(array, item);
    while (later-- > 0) {
        cJSON_AddItemToArray(array, cJSON_DetachItemFromArray(array, place));
    }
    cJSON_DeleteItemFromArray(array, most);
}
