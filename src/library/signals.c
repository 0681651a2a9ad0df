/* skerry.h: signals that set a stop flag on their way to the caller's handlers. */
#include <skerry.h>

enum { SIGNALS = 32 }; /* the standard ones */

static volatile sig_atomic_t *volatile flag;
static struct sigaction usual[SIGNALS];

static void relay(int number, siginfo_t *info, void *context) {
    volatile sig_atomic_t *stop = flag;
    if (stop) *stop = number;
    if (usual[number].sa_flags & SA_SIGINFO)
        usual[number].sa_sigaction(number, info, context);
    else
        usual[number].sa_handler(number);
}

void skerry_relay_signals(uint32_t signals, volatile sig_atomic_t *stop) {
    flag = stop;
    for (int number = 1; number < SIGNALS; number++) {
        struct sigaction action;
        if (!(signals >> number & 1) || sigaction(number, NULL, &action) || action.sa_handler == SIG_DFL ||
            action.sa_handler == SIG_IGN || action.sa_sigaction == relay)
            continue;
        usual[number] = action;
        action.sa_sigaction = relay;
        action.sa_flags |= SA_SIGINFO;
        sigaction(number, &action, NULL);
    }
}
