#include "server/http/histogram.h"

#include <inttypes.h>

static const double bounds_s[HISTOGRAM_BOUNDS] = {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1,   1.5,
                                                  2.5,   5,     10,    30,  60,   300, 1800};

void histogram_add(struct histogram *histogram, double seconds)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && seconds > bounds_s[bucket]) {
        bucket++;
    }
    histogram->counts[bucket]++;
    histogram->sum_s += seconds;
}

void histogram_write(const struct histogram *histogram, const char *name, struct buffer *text)
{
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        buffer_printf(text, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, bounds_s[i], count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    buffer_printf(text, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_sum %.6f\n%s_count %" PRIu64 "\n",
                  name, count, name, histogram->sum_s, name, count);
}
