#include "core/block.h"

#include "core/arithmetic.h"
#include "core/kernel.h"
#include "core/machine.h"
#include "core/numeric.h"
#include "core/platform.h"
#include "core/strike.h"
#include "core/violation.h"

// The linker's marks for the section in which kernels/shim.h puts all shared memory.
extern char shared_start[] __asm__("__start_sim_shared") __attribute__((visibility("hidden")));
extern char shared_end[] __asm__("__stop_sim_shared") __attribute__((visibility("hidden")));

uintptr_t sim_stack_top;

static struct {
    const char *kernel;
    void (*enter)(const void *arguments);
    const void *arguments;
    unsigned threads, running;
    bool first_has_ended, takes_turns, has_used_shared;
} block;

static SimFiber *fibers[SIM_MAX_BLOCK_THREADS];

static void become(unsigned thread) {
    SimDim size = sim_thread.block_size;
    block.running = thread;
    sim_thread.index = (SimDim){thread % size.x, thread / size.x % size.y, thread / size.x / size.y};
}

static void pass_turn(void) {
    unsigned thread = block.running;
    uintptr_t stack_top = sim_stack_top;
    become(thread + 1 < block.threads ? thread + 1 : 0);
    sim_fiber_switch(fibers[thread], fibers[block.running]);
    sim_stack_top = stack_top;
}

static void require_in_step(bool is_in_step) {
    if (!is_in_step)
        sim_violation("%s has a barrier that only some threads of a block reach", block.kernel);
}

// Is the same thread of one block after another.
static void run_fiber(void) {
    sim_stack_top = (uintptr_t)__builtin_frame_address(0);
    for (;;) {
        block.enter(block.arguments);
        require_in_step(block.first_has_ended);
        pass_turn();
    }
}

void sim_device_barrier(void) {
    require_in_step(!block.first_has_ended);
    for (unsigned thread = 0; !block.takes_turns && thread < block.threads; thread++)
        if (!fibers[thread])
            fibers[thread] = sim_fiber_create(thread ? run_fiber : NULL);
    block.takes_turns = true;
    pass_turn();
}

void sim_block_run(const char *kernel, void (*enter)(const void *arguments), const void *arguments) {
    SimDim size = sim_thread.block_size;
    block = (__typeof__(block)){kernel, enter, arguments, .threads = size.x * size.y * size.z};
    sim_stack_top = (uintptr_t)__builtin_frame_address(0);
    for (unsigned thread = 0; thread < block.threads && !block.takes_turns; thread++) {
        become(thread);
        enter(arguments);
        block.first_has_ended = true;
        sim_arithmetic_end_thread(thread);
    }
    if (block.takes_turns)
        pass_turn();
}

// Runs for every load and store of static data, so the sanitizers are kept out.
__attribute__((no_sanitize("address", "undefined"))) size_t sim_block_access(const void *address, size_t size,
                                                                             bool is_write) {
    size_t offset = (uintptr_t)address - (uintptr_t)shared_start;
    size_t all = (uintptr_t)shared_end - (uintptr_t)shared_start;
    if (offset >= all)
        return 0;
    if (!block.has_used_shared)
        sim_fill_garbage(shared_start, all, sim_random());
    block.has_used_shared = true;
    if (!is_write && sim_strikes(SIM_UNIT_SHARED))
        shared_start[offset] ^= 1;
    return size;
}
