// All that the simulator needs from the operating system.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SIM_PAGES_CLOSED,
    SIM_PAGES_READ_ONLY,
    SIM_PAGES_OPEN,
} SimPageAccess;

size_t sim_page_size(void);
// Open pages, followed by one that is never open. NULL when the machine has no room.
char *sim_pages_map(size_t size);
// Gives the memory back but keeps the addresses, so that a stale pointer never reaches a later allocation.
void sim_pages_retire(char *pages, size_t size);
// Applies to every page that the range touches.
void sim_pages_protect(char *start, size_t size, SimPageAccess access);
// Calls `handler` when the host touches a page that forbids it. True retries the access. False leaves the
// fault to whoever handled it before.
void sim_pages_watch(bool (*handler)(char *address));

// Whether the address is in this library's own code or static data.
bool sim_is_own_static(const void *address);
// The calls in the main program that led here, innermost first, as offsets in its image. Returns how many.
enum {
    SIM_MOST_CALLERS = 48
};
size_t sim_callers(uintptr_t offsets[SIM_MOST_CALLERS]);
// Ends the process as a wild pointer would, whatever handlers it has.
_Noreturn void sim_crash(void);
_Noreturn void sim_hang(void);

// On a clock that all processes share.
double sim_host_seconds(void);
// A notice board for the processes that have one parent. A post is a number above 0 that only grows. It lasts
// as long as the process that made it, and leaves nothing behind.
enum {
    SIM_POST_PLACES = 32
};
#define SIM_LARGEST_POST ((uint64_t)1 << 35)
void sim_post(int place, uint64_t number);
// 0 when there is none.
uint64_t sim_posted(int place);

// A line of execution with a stack of its own, which runs only when it is switched to.
typedef struct SimFiber SimFiber;
// The first switch to it calls `start`, which must never return. With NULL it stands for the caller's own.
SimFiber *sim_fiber_create(void (*start)(void));
// Keeps the caller's place in `from`.
void sim_fiber_switch(SimFiber *from, SimFiber *to);
