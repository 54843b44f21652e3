#include "core/platform.h"

#include "core/violation.h"

#include <stdio.h>
#include <windows.h>
#include <winternl.h>

// The linker's mark for the start of this library.
extern const IMAGE_DOS_HEADER image_start __asm__("__ImageBase");

// The linker sorts sections by what follows the $, so these two enclose kernels/shim.h's shared memory.
char shared_start[16] __asm__("__start_sim_shared") __attribute__((section(".data$sim_shared_a")));
char shared_end[16] __asm__("__stop_sim_shared") __attribute__((section(".data$sim_shared_z")));

enum {
    PAGE_BYTES = 4096,
    FIBER_STACK_BYTES = 64 << 10
};

static bool (*watcher)(char *address);

size_t sim_page_size(void) {
    return PAGE_BYTES;
}

char *sim_pages_map(size_t size) {
    char *pages = VirtualAlloc(NULL, size + PAGE_BYTES, MEM_RESERVE, PAGE_NOACCESS);
    return pages ? VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) : NULL;
}

void sim_pages_retire(char *pages, size_t size) {
    if (!VirtualFree(pages, size, MEM_DECOMMIT))
        sim_violation("the system refused to take memory back");
}

void sim_pages_protect(char *start, size_t size, SimPageAccess access) {
    static const DWORD modes[] = {PAGE_NOACCESS, PAGE_READONLY, PAGE_READWRITE};
    DWORD before = 0;
    if (size && !VirtualProtect(start, size, modes[access], &before))
        sim_violation("the system refused to protect memory");
}

static LONG WINAPI on_fault(EXCEPTION_POINTERS *fault) {
    const EXCEPTION_RECORD *record = fault->ExceptionRecord;
    bool retries = record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION && record->NumberParameters >= 2 &&
                   watcher((char *)record->ExceptionInformation[1]);
    return retries ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

void sim_pages_watch(bool (*handler)(char *address)) {
    if (watcher)
        return;
    watcher = handler;
    AddVectoredExceptionHandler(TRUE, on_fault);
}

bool sim_is_own_static(const void *address) {
    const IMAGE_NT_HEADERS *header =
        (const IMAGE_NT_HEADERS *)((uintptr_t)&image_start + (DWORD)image_start.e_lfanew);
    return (uintptr_t)address - (uintptr_t)&image_start < header->OptionalHeader.SizeOfImage;
}

size_t sim_callers(uintptr_t offsets[SIM_MOST_CALLERS]) {
    void *frames[SIM_MOST_CALLERS], *image = NULL;
    size_t count = 0;
    for (int i = 0, depth = CaptureStackBackTrace(0, SIM_MOST_CALLERS, frames, NULL); i < depth; i++)
        if (RtlPcToFileHeader(frames[i], &image) == GetModuleHandleW(NULL))
            offsets[count++] = (uintptr_t)frames[i] - (uintptr_t)image;
    return count;
}

_Noreturn void sim_crash(void) {
    for (;;)
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
}

_Noreturn void sim_hang(void) {
    for (;;)
        Sleep(INFINITE);
}

double sim_host_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

// A post is a named piece of memory, which lasts while a process has it open.
static HANDLE open_post(int place, bool creates) {
    PROCESS_BASIC_INFORMATION process = {0};
    NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process, sizeof process, NULL);
    char name[64];
    (void)snprintf(name, sizeof name, "gpuvet-sim-%lu-%d",
                   (unsigned long)process.InheritedFromUniqueProcessId, place);
    return creates ? CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(uint64_t), name)
                   : OpenFileMappingA(FILE_MAP_READ, FALSE, name);
}

void sim_post(int place, uint64_t number) {
    static volatile uint64_t *posts[SIM_POST_PLACES];
    if (!posts[place])
        posts[place] = MapViewOfFile(open_post(place, true), FILE_MAP_WRITE, 0, 0, 0);
    if (!posts[place])
        sim_violation("the system refused memory to share");
    *posts[place] = number;
}

uint64_t sim_posted(int place) {
    HANDLE memory = open_post(place, false);
    if (!memory)
        return 0;
    const uint64_t *post = MapViewOfFile(memory, FILE_MAP_READ, 0, 0, 0);
    uint64_t number = post ? *post : 0;
    UnmapViewOfFile(post);
    CloseHandle(memory);
    return number;
}

struct SimFiber {
    void *place;
    void (*start)(void);
};

static void WINAPI enter_fiber(void *fiber) {
    ((SimFiber *)fiber)->start();
}

SimFiber *sim_fiber_create(void (*start)(void)) {
    SimFiber *fiber = sim_allocate(sizeof *fiber);
    fiber->start = start;
    fiber->place = start ? CreateFiberEx(PAGE_BYTES, FIBER_STACK_BYTES, 0, enter_fiber, fiber)
                         : ConvertThreadToFiber(NULL);
    if (!fiber->place)
        sim_violation("the system refused a stack for a kernel's thread");
    return fiber;
}

void sim_fiber_switch(SimFiber *from, SimFiber *to) {
    if (from != to)
        SwitchToFiber(to->place);
}
