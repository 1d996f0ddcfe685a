#include <cuda_fp16.h>

#include "reference.cuh"

constexpr long PAGE = 16;

// Lengths are spread evenly from 1 to the greatest, so that every round has the same work.
void prepare(half *, half *, half *, int *page_table, int *seq_lens, int batch, int, int, int,
             int max_pages, Random random)
{
    each(batch, [=] __device__(long b) {
        double share = (random.stream(0).shuffled(b, batch) + random.uniform(b)) / batch;
        seq_lens[b] = 1 + (int)(share * PAGE * max_pages);
    });
    each(batch, max_pages, [=] __device__(long b, long n) {
        long at = b * max_pages + n, page = random.stream(1).shuffled(at, batch * max_pages);
        page_table[at] = n * PAGE < seq_lens[b] ? page : -1;
    });
}

// A cache as attention reads it, with the heads of all the sequences numbered in one run.
struct Paged {
    const half *cache;
    const int *page_table;
    int kv_heads, d, max_pages;

    __device__ float operator()(int head, int j, int c) const
    {
        long page = page_table[head / kv_heads * max_pages + j / PAGE];
        return cache[((page * PAGE + j % PAGE) * kv_heads + head % kv_heads) * d + c];
    }
};

void reference(const half *Q, const half *k_cache, const half *v_cache, const int *page_table,
               const int *seq_lens, Real *output, int batch, int q_heads, int kv_heads, int d,
               int max_pages)
{
    auto queries = [=] __device__(long head, long, long c) { return float(Q[head * d + c]); };
    auto mask = [=] __device__(long head, long, long j) {
        return j < seq_lens[head / q_heads] ? 0.0 : -INFINITY;
    };
    attention(matrix(output, 1, d), queries, Paged{k_cache, page_table, kv_heads, d, max_pages},
              Paged{v_cache, page_table, kv_heads, d, max_pages},
              {batch * q_heads, 1, PAGE * max_pages, d, q_heads / kv_heads}, mask);
    // Scores are summed in float, so only the weights and the result suffer half's rounding. A
    // score's magnitude is about sqrt(d).
    narrow(output, batch * q_heads * d, d, 1.5);
}
