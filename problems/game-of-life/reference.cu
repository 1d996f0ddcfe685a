#include "reference.cuh"

void reference(const uint8_t *input, Real *output, int rows, int cols, int steps)
{
    long cells = (long)rows * cols;
    uint8_t *boards = scratch<uint8_t>(2 * cells);
    const uint8_t *board = input;
    for (int step = 0; step < steps; step++) {
        uint8_t *next = boards + step % 2 * cells;
        each(cells, [=] __device__(long i) {
            int r = (int)i / cols, c = (int)i % cols, around = -board[i];
            int ys[3] = {r ? r - 1 : rows - 1, r, r + 1 < rows ? r + 1 : 0};
            int xs[3] = {c ? c - 1 : cols - 1, c, c + 1 < cols ? c + 1 : 0};
            for (int y : ys) {
                for (int x : xs) around += board[y * cols + x];
            }
            next[i] = around == 3 || (around == 2 && board[i]);
        });
        board = next;
    }
    each(cells, [=] __device__(long i) { output[i] = board[i]; });
}
