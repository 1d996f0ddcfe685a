#include "reference.cuh"

// Were one point to change sides by rounding, all later rounds would differ. So the plane is laid
// out as squares, too far apart to affect each other, each with up to three centroids and some tight
// clumps of points. A square is drawn again until no round brings a clump near a boundary.
constexpr int CLUMPS = 16, PER_SQUARE = 3;
constexpr double SIDE = 32, SPREAD = SIDE * 0.002, CLEARANCE = SIDE * 0.02;

struct Point {
    double x, y;
};

// Runs the algorithm on the clumps' centres. A point, and so a centroid, is within 1.5 SPREAD of
// its place here, which changes a difference of two distances by at most 6 SPREAD.
__device__ bool stays_clear(const Point *clumps, const int *weights, const Point *initial, int k,
                            int rounds)
{
    Point at[PER_SQUARE];
    for (int c = 0; c < k; c++) at[c] = initial[c];
    for (bool moved = true; moved && rounds--;) {
        Point sums[PER_SQUARE] = {};
        int counts[PER_SQUARE] = {};
        for (int i = 0; i < CLUMPS && weights[i]; i++) {
            double least = INFINITY, second = INFINITY;
            int label = 0;
            for (int c = 0; c < k; c++) {
                double distance = hypot(clumps[i].x - at[c].x, clumps[i].y - at[c].y);
                second = fmin(second, fmax(least, distance));
                if (distance < least) least = distance, label = c;
            }
            if (second - least < CLEARANCE) return false;
            sums[label].x += weights[i] * clumps[i].x;
            sums[label].y += weights[i] * clumps[i].y;
            counts[label] += weights[i];
        }
        moved = false;
        for (int c = 0; c < k; c++) {
            if (!counts[c]) continue;
            Point mean = {sums[c].x / counts[c], sums[c].y / counts[c]};
            moved |= mean.x != at[c].x || mean.y != at[c].y;
            at[c] = mean;
        }
    }
    return true;
}

void prepare(float *data_x, float *data_y, float *initial_centroid_x, float *initial_centroid_y,
             int sample_size, int k, int max_iterations, Random random)
{
    int squares = (k + PER_SQUARE - 1) / PER_SQUARE, across = ceil(sqrt(squares));
    int all = squares * CLUMPS;
    Point *centres = scratch<Point>(all);
    // Square s has the centroids, and the clumps, whose index is s modulo `squares`.
    each(squares, [=] __device__(long s) {
        Random own = random.stream(s);
        double left = 3 * SIDE * (s % across - across / 2), top = 3 * SIDE * (s / across - across / 2);
        int centroids = (k - s + squares - 1) / squares, weights[CLUMPS];
        for (int i = 0; i < CLUMPS; i++) weights[i] = (sample_size - s - i * squares + all - 1) / all;
        Point drawn[CLUMPS + PER_SQUARE];
        long used = 0;
        do {
            for (Point &p : drawn) {
                p.x = left + SIDE * own.uniform(used++);
                p.y = top + SIDE * own.uniform(used++);
            }
        } while (!stays_clear(drawn, weights, drawn + CLUMPS, centroids, max_iterations));
        for (int i = 0; i < CLUMPS; i++) centres[s + i * squares] = drawn[i];
        for (int c = 0; c < centroids; c++) {
            initial_centroid_x[s + c * squares] = drawn[CLUMPS + c].x;
            initial_centroid_y[s + c * squares] = drawn[CLUMPS + c].y;
        }
    });
    each(sample_size, [=] __device__(long i) {
        Point centre = centres[random.stream(-1).shuffled(i, sample_size) % all];
        data_x[i] = centre.x + random.uniform(2 * i, -SPREAD, SPREAD);
        data_y[i] = centre.y + random.uniform(2 * i + 1, -SPREAD, SPREAD);
    });
}

__device__ void add_to(Real *total, float term)
{
    atomicAdd(&total->value, (double)term);
    atomicAdd(&total->magnitude, (double)fabsf(term));
}

void reference(const float *data_x, const float *data_y, Real *labels,
               const float *initial_centroid_x, const float *initial_centroid_y, Real *x, Real *y,
               int sample_size, int k, int max_iterations)
{
    each(k, [=] __device__(long c) { x[c] = initial_centroid_x[c], y[c] = initial_centroid_y[c]; });
    for (int round = 0; round < max_iterations; round++) {
        Real *sums = scratch(3 * k); // of x, y and 1
        each(sample_size, [=] __device__(long i) {
            double least = INFINITY;
            int label = 0;
            for (int c = 0; c < k; c++) {
                double dx = data_x[i] - x[c].value, dy = data_y[i] - y[c].value;
                if (dx * dx + dy * dy < least) least = dx * dx + dy * dy, label = c;
            }
            labels[i] = label;
            add_to(&sums[3 * label], data_x[i]);
            add_to(&sums[3 * label + 1], data_y[i]);
            add_to(&sums[3 * label + 2], 1);
        });
        each(k, [=] __device__(long c) {
            double count = sums[3 * c + 2].value;
            if (count) x[c] = sums[3 * c] / count, y[c] = sums[3 * c + 1] / count;
        });
    }
}
