// What every reference.cu is written with. docs/problems.md is the guide.
//
// A reference is host code that maps device lambdas over index ranges. Each helper that computes
// leaves its result on the device, in order with the work before it. All are templates, so that a
// reference compiles only the kernels that it uses.
#pragma once

#include <math.h>
#include <stdint.h>

#define ANYWHERE __host__ __device__ inline

// ---- Numbers -----------------------------------------------------------------------------------

// A value, and the scale of the rounding errors that an honest computation of it makes. An element
// passes within tolerance * magnitude + floor of the value. A number's magnitude is its absolute
// value; sums add magnitudes, so cancellation is allowed for; the rest propagate to first order.
struct Real {
    double value;
    double magnitude;

    Real() = default;
    ANYWHERE Real(double value, double magnitude) : value(value), magnitude(magnitude) {}
    // From any element type. An infinity gets no magnitude, so only that infinity matches it.
    template <class T> ANYWHERE Real(T number) : value(static_cast<double>(number))
    {
        magnitude = ::fabs(value) == INFINITY ? 0 : ::fabs(value);
    }

    // An element where any bits pass.
    static ANYWHERE Real any() { return {0, INFINITY}; }
    // The same value, as if it were an input.
    ANYWHERE Real fresh() const { return value; }
    // f(*this), given f and its derivative at the value.
    ANYWHERE Real through(double f, double slope) const
    {
        return {f, ::fmax(::fabs(f), ::fabs(slope) * magnitude)};
    }

    friend ANYWHERE Real operator-(Real a) { return {-a.value, a.magnitude}; }
    friend ANYWHERE Real operator+(Real a, Real b)
    {
        return {a.value + b.value, a.magnitude + b.magnitude};
    }
    friend ANYWHERE Real operator-(Real a, Real b) { return a + -b; }
    friend ANYWHERE Real operator*(Real a, Real b)
    {
        return {a.value * b.value,
                ::fmax(a.magnitude * ::fabs(b.value), ::fabs(a.value) * b.magnitude)};
    }
    friend ANYWHERE Real operator/(Real a, Real b)
    {
        double quotient = a.value / b.value;
        return {quotient, ::fmax(a.magnitude, ::fabs(quotient) * b.magnitude) / ::fabs(b.value)};
    }
    ANYWHERE Real &operator+=(Real b) { return *this = *this + b; }
    ANYWHERE Real &operator-=(Real b) { return *this = *this - b; }
    ANYWHERE Real &operator*=(Real b) { return *this = *this * b; }
    ANYWHERE Real &operator/=(Real b) { return *this = *this / b; }

    friend ANYWHERE Real abs(Real a) { return {::fabs(a.value), a.magnitude}; }
    friend ANYWHERE Real exp(Real a)
    {
        double f = ::exp(a.value);
        return a.through(f, f);
    }
    friend ANYWHERE Real log(Real a) { return a.through(::log(a.value), 1 / a.value); }
    friend ANYWHERE Real sqrt(Real a)
    {
        double f = ::sqrt(a.value);
        // At 0 the slope is infinite, which would let anything pass.
        return f > 0 ? a.through(f, 0.5 / f) : Real(f, ::sqrt(a.magnitude));
    }
    friend ANYWHERE Real sin(Real a) { return a.through(::sin(a.value), ::cos(a.value)); }
    friend ANYWHERE Real cos(Real a) { return a.through(::cos(a.value), ::sin(a.value)); }
    friend ANYWHERE Real tanh(Real a)
    {
        double f = ::tanh(a.value);
        return a.through(f, 1 - f * f);
    }
    friend ANYWHERE Real erf(Real a)
    {
        return a.through(::erf(a.value), M_2_SQRTPI * ::exp(-a.value * a.value));
    }
};
static_assert(sizeof(Real) == 16, "the referee reads pairs of doubles");

// These keep the magnitude of the one that they choose.
ANYWHERE Real larger(Real a, Real b) { return b.value > a.value ? b : a; }
ANYWHERE Real smaller(Real a, Real b) { return b.value < a.value ? b : a; }

// a * b, at a third of the cost where neither is a Real: for inner loops.
template <class A, class B> ANYWHERE Real product(A a, B b)
{
    double value = static_cast<double>(a) * static_cast<double>(b);
    return {value, fabs(value)};
}
template <class B> ANYWHERE Real product(Real a, B b)
{
    double factor = static_cast<double>(b);
    return {a.value * factor, a.magnitude * fabs(factor)};
}
template <class A> ANYWHERE Real product(A a, Real b) { return product(b, a); }
ANYWHERE Real product(Real a, Real b) { return a * b; }

// A sum of so many terms, bound for a narrow type. Rounding it scales with its value, which is far
// below the terms' magnitudes, so only a share of those counts; `room` multiplies that share.
ANYWHERE Real narrowed(Real sum, double terms, double room = 1)
{
    return {sum.value, fabs(sum.value) + room * sum.magnitude / sqrt(terms)};
}

// Keeps the input's magnitude on both sides of 0, where rounding may change the side.
ANYWHERE Real relu(Real x) { return {fmax(x.value, 0.0), x.magnitude}; }
ANYWHERE Real sigmoid(Real x)
{
    double f = 1 / (1 + exp(-x.value));
    return x.through(f, f * (1 - f));
}
ANYWHERE Real silu(Real x) { return x * sigmoid(x); }
ANYWHERE Real softplus(Real x)
{
    return x.through(fmax(x.value, 0.0) + log1p(exp(-fabs(x.value))), sigmoid(x).value);
}
// Both allow for the cancellation in 1 + erf and 1 + tanh, which float code suffers below 0.
ANYWHERE Real gelu(Real x) { return 0.5 * x * (1 + erf(x * M_SQRT1_2)); }
ANYWHERE Real gelu_tanh(Real x)
{
    return 0.5 * x * (1 + tanh(M_2_SQRTPI * M_SQRT1_2 * (x + 0.044715 * x * x * x)));
}

// ---- Random numbers ----------------------------------------------------------------------------

// Each number is a function of the seed and an index, so any thread, or the host, can ask for any
// of them. Numbers from one index are related: take a stream for each purpose.
struct Random {
    unsigned long long seed;

    ANYWHERE unsigned long long bits(long index) const
    {
        unsigned long long x = seed + 0x9e3779b97f4a7c15ULL * (index + 1);
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
        x = (x ^ x >> 27) * 0x94d049bb133111ebULL;
        return x ^ x >> 31;
    }
    ANYWHERE Random stream(long number) const { return {Random{~seed}.bits(number)}; }
    // In [0, 1), and in [low, high).
    ANYWHERE double uniform(long index) const { return (bits(index) >> 11) * 0x1p-53; }
    ANYWHERE double uniform(long index, double low, double high) const
    {
        return low + (high - low) * uniform(index);
    }
    // A whole number in [0, n).
    ANYWHERE long below(long index, long n) const { return (long)(uniform(index) * n); }
    // Mean 0 and deviation 1; never beyond 5.8.
    ANYWHERE double normal(long index) const
    {
        unsigned long long x = bits(index);
        float radius = sqrtf(-2 * logf(((x >> 40) + 1) * 0x1p-24f));
        return radius * cospif((x & 0xffffff) * 0x1p-23f);
    }
    // Where a random permutation of [0, n) sends the index: for distinct values, or exactly k of n.
    ANYWHERE long shuffled(long index, long n) const
    {
        int half = 1;
        while (1L << 2 * half < n) half++;
        long mask = (1L << half) - 1;
        // A Feistel network permutes a power of 4; walking on until in range permutes [0, n).
        do {
            for (long round = 0; round < 4; round++) {
                long low = index & mask;
                index = low << half | ((index >> half ^ bits(4 * low + round)) & mask);
            }
        } while (index >= n);
        return index;
    }
};

// ---- Loops and memory --------------------------------------------------------------------------

template <class Body> __global__ void each_kernel(long n, Body body)
{
    long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
    if (i < n) body(i);
}

// body(i) for every i below n, in parallel.
template <class Body> void each(long n, Body body)
{
    int threads = n <= 32 ? 32 : 128;
    if (n > 0) each_kernel<<<(unsigned)((n + threads - 1) / threads), threads>>>(n, body);
}

// body(row, column), and body(batch, row, column). Neighbouring threads take neighbouring columns.
template <class Body> void each(long rows, long columns, Body body)
{
    each(rows * columns, [=] __device__(long i) { body(i / columns, i % columns); });
}
template <class Body> void each(long batches, long rows, long columns, Body body)
{
    each(batches * rows, columns,
         [=] __device__(long i, long column) { body(i / rows, i % rows, column); });
}

// A zeroed device array that lasts until the call ends. A call may take 4 GiB in all.
template <class T = Real> T *scratch(long n)
{
    void *memory = nullptr;
    size_t bytes = (n > 0 ? n : 1) * sizeof(T);
    cudaMalloc(&memory, bytes);
    cudaMemset(memory, 0, bytes);
    return static_cast<T *>(memory);
}

// One element of a device array, on the host: for a loop that runs until nothing changes.
template <class T> T fetch(const T *element)
{
    T copy;
    cudaMemcpy(&copy, element, sizeof copy, cudaMemcpyDeviceToHost);
    return copy;
}

// Makes every element fresh(). Magnitudes are worst cases, and through several layers they
// multiply until any answer would pass; so call this between layers, and widen the tolerance.
template <class R> void refresh(R *values, long n)
{
    each(n, [=] __device__(long i) { values[i] = values[i].fresh(); });
}

// Makes every element narrowed().
template <class R> void narrow(R *sums, long n, double terms, double room = 1)
{
    each(n, [=] __device__(long i) { sums[i] = narrowed(sums[i], terms, room); });
}

// ---- Reductions and scans ----------------------------------------------------------------------

// The most terms that one thread combines in a pass.
constexpr long SERIAL_TERMS = 32;

struct Add {
    template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};
struct Larger {
    __device__ Real operator()(Real a, Real b) const { return larger(a, b); }
};

// An array where a helper wants a function: term(i), or term(row, i) with rows of `width`.
template <class T> struct Elements {
    const T *data;
    long width;
    __device__ T operator()(long i) const { return data[i]; }
    __device__ T operator()(long row, long i) const { return data[row * width + i]; }
};
template <class T> Elements<T> elements(const T *data, long width = 0) { return {data, width}; }

// For each row, term(row, i) for i below n (at least 1), combined in any order.
template <class T, class Term, class Combine>
T *reduce_rows(long rows, long n, Term term, Combine combine)
{
    long parts = (n + SERIAL_TERMS - 1) / SERIAL_TERMS;
    T *partial = scratch<T>(rows * parts);
    each(rows, parts, [=] __device__(long row, long part) {
        T result = term(row, part);
        for (long i = part + parts; i < n; i += parts) result = combine(result, T(term(row, i)));
        partial[row * parts + part] = result;
    });
    return parts == 1 ? partial : reduce_rows<T>(rows, parts, elements(partial, parts), combine);
}

template <class Term> Real *sum_rows(long rows, long n, Term term)
{
    return reduce_rows<Real>(rows, n, term, Add());
}
template <class Term> Real *max_rows(long rows, long n, Term term)
{
    return reduce_rows<Real>(rows, n, term, Larger());
}

// The sum, and the greatest, of term(i) for i below n: one element on the device.
template <class Term> Real *sum_of(long n, Term term)
{
    return sum_rows(1, n, [=] __device__(long, long i) { return Real(term(i)); });
}
template <class Term> Real *max_of(long n, Term term)
{
    return max_rows(1, n, [=] __device__(long, long i) { return Real(term(i)); });
}

// out[i] = term(0) to term(i), combined left to right; `combine` need only be associative.
// term(i) may read out[i].
template <class T, class Term, class Combine = Add>
void scan(T *out, long n, Term term, Combine combine = Combine())
{
    long chunks = (n + SERIAL_TERMS - 1) / SERIAL_TERMS;
    T *totals = scratch<T>(chunks);
    each(chunks, [=] __device__(long chunk) {
        long i = chunk * SERIAL_TERMS, end = min(n, i + SERIAL_TERMS);
        T running = out[i] = term(i);
        while (++i < end) out[i] = running = combine(running, T(term(i)));
        totals[chunk] = running;
    });
    if (chunks <= 1) return;
    scan(totals, chunks, elements(totals), combine);
    each(n - SERIAL_TERMS, [=] __device__(long i) {
        out[i + SERIAL_TERMS] = combine(totals[i / SERIAL_TERMS], out[i + SERIAL_TERMS]);
    });
}

// ---- Sorting -----------------------------------------------------------------------------------

struct Keyed {
    double key;
    long index;
};

// Writes `count` items of the stable merge of a and b, starting with item `skip` of it.
__device__ inline void merge_part(Keyed *out, const Keyed *a, long a_count, const Keyed *b,
                                  long b_count, long skip, long count)
{
    long i = max(0L, skip - b_count);
    for (long high = min(skip, a_count); i < high;) {
        long middle = (i + high) / 2;
        if (a[middle].key <= b[skip - middle - 1].key) i = middle + 1;
        else high = middle;
    }
    for (long j = skip - i; count--;) {
        bool from_a = j >= b_count || (i < a_count && a[i].key <= b[j].key);
        *out++ = from_a ? a[i++] : b[j++];
    }
}

// {key(i), i} for i below n, by rising key and then rising index. Takes 32 bytes an item.
template <class Key> const Keyed *sorted(long n, Key key)
{
    Keyed *from = scratch<Keyed>(n), *to = scratch<Keyed>(n);
    each(n, [=] __device__(long i) { from[i] = {static_cast<double>(key(i)), i}; });
    for (long run = 1; run < n; run *= 2) {
        long share = run < 4 ? 2 * run : 8;
        each((n + share - 1) / share, [=] __device__(long part) {
            long first = part * share, start = first & -(2 * run);
            long middle = min(n, start + run), end = min(n, start + 2 * run);
            merge_part(to + first, from + start, middle - start, from + middle, end - middle,
                       first - start, min(share, n - first));
        });
        Keyed *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

// ---- Matrices ----------------------------------------------------------------------------------

// A stack of matrices: view(batch, row, column). Wherever a helper reads one, a device lambda with
// those three parameters does as well.
template <class T> struct View {
    T *data;
    long batch_stride, row_stride, column_stride;

    __device__ T &operator()(long batch, long row, long column) const
    {
        return data[batch * batch_stride + row * row_stride + column * column_stride];
    }
    ANYWHERE View transposed() const { return {data, batch_stride, column_stride, row_stride}; }
};

// An array of [batches, rows, columns], or of [rows, columns].
template <class T> ANYWHERE View<T> matrix(T *data, long rows, long columns)
{
    return {data, rows * columns, columns, 1};
}
// An array of [rows, row_width] whose rows hold the heads side by side; the batch is the head.
template <class T> ANYWHERE View<T> heads_in_rows(T *data, long row_width, long head_width)
{
    return {data, head_width, row_width, 1};
}

// A row-major copy of a view whose elements a float holds. In a product, a transposed or packed
// matrix is several times faster to read once it is copied.
template <class T, class Source>
View<T> copy_of(Source source, long rows, long columns, long batches = 1)
{
    View<T> copy = matrix(scratch<T>(batches * rows * columns), rows, columns);
    each(batches, rows, columns, [=] __device__(long batch, long row, long column) {
        copy(batch, row, column) = T(float(source(batch, row, column)));
    });
    return copy;
}

// out = a b in each batch, with a of [rows, inner] and b of [inner, columns].
template <class A, class B>
void matmul(View<Real> out, A a, B b, long rows, long inner, long columns, long batches = 1)
{
    each(batches, rows, columns, [=] __device__(long batch, long row, long column) {
        Real total = 0;
        for (int i = 0; i < (int)inner; i++) total += product(a(batch, row, i), b(batch, i, column));
        out(batch, row, column) = total;
    });
}

// x weights + bias, as a new array of [rows, outputs]. x is [rows, inputs]. For weights that are
// stored as [outputs, inputs], pass matrix(w, outputs, inputs).transposed().
template <class X, class Weights, class Bias = float>
Real *linear(const X *x, Weights weights, long rows, long inputs, long outputs,
             const Bias *bias = nullptr)
{
    Real *out = scratch(rows * outputs);
    matmul(matrix(out, rows, outputs), matrix(x, rows, inputs), weights, rows, inputs, outputs);
    if (bias) each(rows * outputs, [=] __device__(long i) { out[i] += bias[i % outputs]; });
    return out;
}

// Gauss-Jordan elimination of n equations, each n coefficients and a right side, which leaves only
// the diagonal to divide by. A positive definite matrix needs no pivoting.
template <class T> void eliminate(T *system, long n)
{
    for (long k = 0; k < n; k++) {
        each(n, n - k, [=] __device__(long i, long j) {
            T *row = system + i * (n + 1), *pivot = system + k * (n + 1);
            if (i != k) row[k + 1 + j] -= row[k] / pivot[k] * pivot[k + 1 + j];
        });
    }
}

// ---- Normalisation and attention ---------------------------------------------------------------
// Each `out` is [rows, n], and x(row, i) may read the same element of it.

// x / sqrt(mean(x^2) + epsilon) along each row. Weights are the caller's to apply.
template <class X> void rms_norm(Real *out, long rows, long n, X x, double epsilon)
{
    const Real *squares =
        sum_rows(rows, n, [=] __device__(long row, long i) { return product(x(row, i), x(row, i)); });
    each(rows, n, [=] __device__(long row, long i) {
        out[row * n + i] = Real(x(row, i)) / sqrt(squares[row].value / n + epsilon);
    });
}

// (x - mean) / sqrt(variance + epsilon) along each row, with the biased variance.
template <class X> void layer_norm(Real *out, long rows, long n, X x, double epsilon)
{
    const Real *sums = sum_rows(rows, n, x);
    each(rows, n,
         [=] __device__(long row, long i) { out[row * n + i] = Real(x(row, i)) - sums[row] / n; });
    rms_norm(out, rows, n, elements(out, n), epsilon);
}

// Softmax along each row. An x of -INFINITY gets 0, as does a row that has nothing else. An error
// in x is a relative one in the result, whose magnitude is thus value * max(1, magnitude of x).
template <class X> void softmax_rows(Real *out, long rows, long n, X x)
{
    const Real *tops = max_rows(rows, n, x);
    each(rows, n, [=] __device__(long row, long i) {
        Real score = x(row, i);
        double weight = score.value == -INFINITY ? 0 : exp(score.value - tops[row].value);
        out[row * n + i] = score.through(weight, weight);
    });
    const Real *totals = sum_rows(rows, n, elements(out, n));
    each(rows, n, [=] __device__(long row, long i) {
        if (totals[row].value > 0) out[row * n + i] /= totals[row].value;
    });
}

struct AttentionShape {
    long heads, queries, keys, width;
    long group = 1; // how many consecutive query heads share a head of k and v
};

struct NoBias {
    __device__ double operator()(long, long, long) const { return 0; }
};

// out = softmax(q k' / sqrt(width) + bias) v for each head. q, k, v and out are indexed by (head,
// position, column). bias(head, query, key) is a double, and -INFINITY hides the key.
template <class Q, class K, class V, class Bias = NoBias>
void attention(View<Real> out, Q q, K k, V v, AttentionShape shape, Bias bias = Bias())
{
    // A slab of queries at a time, so that the weights take at most 512 MiB.
    long all = shape.heads * shape.queries, slab = min(all, max(1L, (1L << 25) / shape.keys));
    Real *weights = scratch(slab * shape.keys);
    double scale = 1 / sqrt((double)shape.width);
    for (long first = 0; first < all; first += slab) {
        long rows = min(slab, all - first);
        each(rows, shape.keys, [=] __device__(long row, long key) {
            long head = (first + row) / shape.queries, query = (first + row) % shape.queries;
            double offset = bias(head, query, key);
            Real score = 0;
            for (int i = 0; offset != -INFINITY && i < (int)shape.width; i++) {
                score += product(q(head, query, i), k(head / shape.group, key, i));
            }
            weights[row * shape.keys + key] = product(score, scale) + offset;
        });
        softmax_rows(weights, rows, shape.keys, elements(weights, shape.keys));
        each(rows, shape.width, [=] __device__(long row, long column) {
            long head = (first + row) / shape.queries, query = (first + row) % shape.queries;
            Real total = 0;
            for (int key = 0; key < (int)shape.keys; key++) {
                Real weight = weights[row * shape.keys + key];
                if (weight.value != 0) total += product(weight, v(head / shape.group, key, column));
            }
            out(head, query, column) = total;
        });
    }
}

// One head of attention over arrays of [M, d], where each query sees at most `slots` of many keys.
// key(query, slot) is the key in that slot, or negative where there is none.
template <class T, class Key>
void attention_in_slots(Real *out, const T *Q, const T *K, const T *V, int M, int d, long slots,
                        Key key)
{
    Real *weights = scratch(M * slots);
    each(M, slots, [=] __device__(long i, long slot) {
        long j = key(i, slot);
        Real score = 0;
        for (int c = 0; j >= 0 && c < d; c++) score += product(Q[i * d + c], K[j * d + c]);
        weights[i * slots + slot] = j >= 0 ? score / sqrt((double)d) : Real(-INFINITY);
    });
    softmax_rows(weights, M, slots, elements(weights, slots));
    each(M, d, [=] __device__(long i, long c) {
        Real total = 0;
        for (long slot = 0; slot < slots; slot++) {
            long j = key(i, slot);
            if (j >= 0) total += product(weights[i * slots + slot], V[j * d + c]);
        }
        out[i * d + c] = total;
    });
}

// ---- Shaping inputs, for prepare ---------------------------------------------------------------

// Makes some queries so large that exp overflows unless the greatest score is subtracted.
template <class T> void enlarge_some_queries(T *Q, long rows, long width)
{
    each(rows, width, [=] __device__(long i, long c) { Q[i * width + c] *= i % 16 == 5 ? 64 : 1; });
}

// Gives each row its own mean and scale, some so faint that a norm's epsilon matters. The ends lie
// far apart, so that even two elements have a variance that floats can measure.
template <class T> void vary_rows(View<T> values, long rows, long n, Random random)
{
    each(rows, n, [=] __device__(long row, long i) {
        T &x = values(0, row, i);
        if (i == 0 || i == n - 1) x = x / 4 + (i == 0 ? 1 : -1);
        float scale = row % 8 == 2 ? 0.004 : random.uniform(2 * row, 0.5, 2);
        x = scale * (x + random.uniform(2 * row + 1, -0.5, 0.5));
    });
}

// Makes a value common. Unless the array is tiny both ends hold it, so that skipping either shows.
template <class T> void plant_matches(T *values, long n, T wanted, Random random)
{
    each(n, [=] __device__(long i) {
        bool end = n > 8 && (i == 0 || i == n - 1);
        if (end || random.below(i, n < 256 ? 2 : 16) == 0) values[i] = wanted;
    });
}

// Leaves exactly nnz elements that are not 0, in random places but for the last, which is kept.
template <class T> void keep_exactly(T *values, long n, long nnz, Random random)
{
    long last = random.shuffled(n - 1, n);
    each(n, [=] __device__(long i) {
        if ((random.shuffled(i, n) - last + n) % n >= nnz) values[i] = 0;
        else if (values[i] == 0) values[i] = 0.5f;
    });
}

// The most entries in a row of random_csr.
constexpr int LONGEST_ROW = 4096;

// Row lengths have a heavy tail, and some rows are empty. They are evened out only as far as it
// takes for the longest to fit.
template <class Index> void lay_out_rows(Index *row_offsets, int M, int N, int nnz, Random random)
{
    long *weights = scratch<long>(M), *totals = scratch<long>(M);
    each(M, [=] __device__(long m) {
        bool empty = m < M - 1 && random.stream(1).below(m, 10) == 0;
        weights[m] = empty ? 0 : (long)(16 * fmin(pow(1 - random.uniform(m), -0.75), 500.0));
    });
    scan(totals, M, elements(weights));
    const Real *heaviest = max_of(M, elements(weights));
    double mean = (double)nnz / M, room = fmax(fmin(N, LONGEST_ROW) - mean - 1e-3, 0.0);
    each(M, [=] __device__(long m) {
        double share = (double)nnz / totals[M - 1], excess = heaviest->value * share - mean;
        double skew = room == 0 ? 0 : excess > room ? room / excess : 1;
        double end = (1 - skew) * mean * (m + 1) + skew * share * totals[m];
        row_offsets[m + 1] = m == M - 1 ? nnz : (int)end;
        if (m == 0) row_offsets[0] = 0;
    });
}

// The pattern of an M by N matrix in compressed sparse rows, with rising columns in each row.
template <class Index>
void random_csr(Index *row_offsets, Index *columns, int M, int N, int nnz, Random random)
{
    lay_out_rows(row_offsets, M, N, nnz, random.stream(1));
    // A row takes one column from each of as many equal stretches as it has entries.
    each(M, [=] __device__(long m) {
        long first = row_offsets[m], length = row_offsets[m + 1] - first;
        for (long i = 0; i < length; i++) {
            long low = i * N / length, high = (i + 1) * N / length;
            columns[first + i] = first + i == nnz - 1 ? N - 1 : low + random.below(first + i, high - low);
        }
    });
}
