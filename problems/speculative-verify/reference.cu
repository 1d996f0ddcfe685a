#include "reference.cuh"

// For each sequence, how many tokens are accepted, and the running sums of the weights of its draw.
struct Verdicts {
    int *accepted;
    double *sums; // running on through all the sequences, after a first 0
};

static Verdicts judge(const int *tokens, const float *p, const float *q, const float *u, long B,
                      long T, long V)
{
    int *accepted = scratch<int>(B);
    each(B, [=] __device__(long b) {
        for (long i = 0; i < T; i++, accepted[b]++) {
            long at = (b * T + i) * V + tokens[b * T + i];
            if (!(u[b * (T + 1) + i] < fmin(1.0, (double)q[at] / p[at]))) break;
        }
    });
    double *sums = scratch<double>(B * V + 1);
    each(B, V, [=] __device__(long b, long v) {
        long at = (b * T + min((long)accepted[b], T - 1)) * V + v;
        sums[1 + b * V + v] = accepted[b] == T ? q[at] : fmax(0.0, (double)q[at] - p[at]);
    });
    scan(sums + 1, B * V, elements(sums + 1));
    return {accepted, sums};
}

struct GreaterKey {
    __device__ Keyed operator()(Keyed a, Keyed b) const { return b.key > a.key ? b : a; }
};

// The draft's probabilities fall off as a power of a random rank, with its guess ranked high, and
// the target's differ by a random factor. No draw is left near a boundary: the last of each sequence
// lands in the middle of a share so wide that a float sum in any order finds it.
void prepare(int *tokens, float *p, float *q, float *u, int B, int T, int V, Random random)
{
    each(B * T, V, [=] __device__(long row, long v) {
        long at = row * V + v;
        p[at] = powf(1 + p[at] * (v == tokens[row] ? 3 : V), -1.3f);
        q[at] = p[at] * (0.2f + q[at]);
    });
    const Real *p_totals = sum_rows(B * T, V, elements(p, V));
    const Real *q_totals = sum_rows(B * T, V, elements(q, V));
    each(B * T, V, [=] __device__(long row, long v) {
        p[row * V + v] /= (float)p_totals[row].value;
        q[row * V + v] /= (float)q_totals[row].value;
    });
    each(B * T, [=] __device__(long row) {
        long at = row * V + tokens[row];
        float &draw = u[row + row / T];
        if (draw >= 1 || fabsf(draw - q[at] / p[at]) < 0.01f) draw /= 2;
    });

    const double *sums = judge(tokens, p, q, u, B, T, V).sums;
    auto candidate = [=] __device__(long b, long v) {
        long at = b * V + v;
        double share = (sums[at + 1] - sums[at]) / (sums[b * V + V] - sums[b * V]);
        return Keyed{fmin(share, 0.02) * random.uniform(at, 0.9, 1), at};
    };
    const Keyed *chosen = reduce_rows<Keyed>(B, V, candidate, GreaterKey());
    each(B, [=] __device__(long b) {
        double middle = (sums[chosen[b].index] + sums[chosen[b].index + 1]) / 2;
        u[b * (T + 1) + T] = (middle - sums[b * V]) / (sums[b * V + V] - sums[b * V]);
    });
}

void reference(const int *tokens, const float *p, const float *q, const float *u, Real *output, int B,
               int T, int V)
{
    Verdicts verdicts = judge(tokens, p, q, u, B, T, V);
    each(B, [=] __device__(long b) {
        int accepted = verdicts.accepted[b], low = 0;
        for (int i = 0; i < accepted; i++) output[b * (T + 1) + i] = tokens[b * T + i];
        const double *sums = verdicts.sums + b * V;
        double draw = u[b * (T + 1) + T], total = sums[V] - sums[0];
        for (int high = V - 1; low < high;) {
            int v = (low + high) / 2;
            if (total > 0 ? sums[v + 1] - sums[0] >= draw * total : v + 1 >= draw * V) high = v;
            else low = v + 1;
        }
        output[b * (T + 1) + accepted] = low;
    });
}
