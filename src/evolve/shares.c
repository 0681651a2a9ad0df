/* Two ways of sharing places out by weight: exactly, and by chance. */
#include "core/keyed.h"
#include "core/memory.h"
#include "evolve/population.h"

void sk_apportion(const double *weights, int count, int total, int *shares) {
    sk_keyed *order = SK_NEW(sk_keyed, count);
    double sum = 0;
    int left = total;
    for (int i = 0; i < count; i++) sum += weights[i];
    for (int i = 0; i < count; i++) {
        double quota = weights[i] / sum * total;
        left -= shares[i] = (int)quota;
        order[i] = (sk_keyed){weights[i] > 0 ? shares[i] - quota : 1, i, i}; /* largest remainder first */
    }
    sk_keyed_sort(order, count);
    for (int i = 0; i < left; i++) shares[order[i % count].index]++;
    free(order);
}

int sk_roulette_spin(const double *ends, int count, uint32_t word) {
    const double point = (double)word * 0x1p-32 * ends[count - 1];
    int low = 0;
    for (int high = count - 1; low < high;) {
        const int middle = (low + high) / 2;
        if (ends[middle] <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
