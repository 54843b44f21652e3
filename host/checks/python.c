// PyTorch, TensorFlow and JAX compute on the GPU, in the user's own Python. The answers are worked out here.
#include "base/embedded.h"
#include "base/json.h"
#include "checks/sample.h"
#include "gpu/conv_problem.h"
#include "gpu/gemm_problem.h"
#include "gpu/mismatch.h"
#include "os/file.h"
#include "os/path.h"
#include "result/device.h"
#include "run/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// An import reads gigabytes, and a build without machine code for the GPU compiles its kernels first.
#define FRAMEWORK_PATIENCE 300.0

static const char SCRIPT[] = "use_framework.py", PROBLEM[] = "problem.json";
// A framework may pick an FFT or Winograd's method, which round. A wrong term is off by 1 or more.
static const double ROUNDING = 1.0 / 16;

enum {
    LINES_QUOTED = 5
};

typedef struct {
    CheckRun *run;
    const char *module, *title;
    GemmProblem product;
    ConvProblem convolution;
    ProgramRun program;
    Strings answer; // its lines
} Trial;

static void set_problems(Trial *trial) {
    uint64_t seed = trial->run->job->seed;
    trial->product = (GemmProblem){
        64, 48, 40, ELEMENT_FP32, {seeded_bits(seed, 0), 100, 0}, {seeded_bits(seed, 1), 100, 0}};
    trial->convolution = (ConvProblem){
        .shape = {.batch = 2,
                  .height = 9,
                  .width = 7,
                  .channels = 8,
                  .filters = 16,
                  .kernel = 3,
                  .padding = 1,
                  .stride = 1},
        .type = ELEMENT_FP32,
        .output = TENSOR_Y,
        .inputs = {[TENSOR_X] = {seeded_bits(seed, 2), 4, 0}, [TENSOR_W] = {seeded_bits(seed, 3), 4, 0}},
    };
}

// Takes over `shape`.
static json_t *tensor_json(Integers integers, json_t *shape) {
    uint64_t count = 1;
    for (size_t i = 0; i < json_array_size(shape); i++)
        count *= (uint64_t)json_integer_value(json_array_get(shape, i));
    json_t *values = json_array();
    for (uint64_t i = 0; i < count; i++)
        json_array_append_new(values, json_integer(integer_at(integers, i)));
    return json_pack("{s:o, s:o}", "shape", shape, "values", values);
}

static json_t *layer_json(const ConvProblem *problem, ConvTensor tensor) {
    Extents extents = conv_extents(&problem->shape, tensor);
    return tensor_json(problem->inputs[tensor],
                       json_pack("[iiii]", extents.count, extents.height, extents.width, extents.channels));
}

static bool write_files(const Trial *trial) {
    const GemmProblem *product = &trial->product;
    json_t *problem = json_pack(
        "{s:o, s:o, s:o, s:o}", "a", tensor_json(product->a, json_pack("[ii]", product->m, product->k)), "b",
        tensor_json(product->b, json_pack("[ii]", product->n, product->k)), "x",
        layer_json(&trial->convolution, TENSOR_X), "w", layer_json(&trial->convolution, TENSOR_W));
    Text text = {0};
    json_add_line(&text, problem, false);
    json_decref(problem);
    bool written =
        sample_write(trial->run, PROBLEM, text_string(&text)) &&
        sample_write(trial->run, SCRIPT, embedded_find("host/checks/programs/use_framework.py")->data);
    text_free(&text);
    return written;
}

// The framework is shown this GPU alone. Its number would mean another card under another order of devices.
static const char *card_name(const CheckRun *run) {
    const Job *job = run->job;
    size_t index = (size_t)job->device;
    for (size_t i = 0; i < json_array_size(job->devices); i++) {
        Device device = device_from_json(json_array_get(job->devices, i));
        if (device.index == job->device && *device.uuid)
            return device.uuid;
    }
    Strings visible =
        strings_split(run->arena, environment_get(&job->user_environment, "CUDA_VISIBLE_DEVICES"), ',');
    return index < visible.count ? visible.items[index] : arena_format(run->arena, "%zu", index);
}

// On Windows a conda environment finds its DLLs only through the PATH that activating it sets.
static void activate_conda(const CheckRun *run, Environment *environment) {
    Arena *arena = run->arena;
    const char *folder = path_join(arena, path_parent(arena, run->job->python), "Library/bin");
    const char *path = environment_get(environment, "PATH");
    if (sample_is_for_windows() && os_file_info(folder).kind == OS_FOLDER)
        environment_set(arena, environment, "PATH", arena_format(arena, "%s;%s", folder, path ? path : ""));
}

static Environment environment_for(const CheckRun *run) {
    static const char *const settings[][2] = {{"NVIDIA_TF32_OVERRIDE", "0"},
                                              {"PYTHONIOENCODING", "utf-8"},
                                              {"TF_FORCE_GPU_ALLOW_GROWTH", "true"},
                                              {"XLA_PYTHON_CLIENT_PREALLOCATE", "false"}};
    Environment environment = run->job->user_environment;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        environment_set(run->arena, &environment, settings[i][0], settings[i][1]);
    environment_set(run->arena, &environment, "CUDA_VISIBLE_DEVICES", card_name(run));
    activate_conda(run, &environment);
    return environment;
}

// It starts in our own folder, so that no torch.py where the user stands is imported instead.
static bool run_script(Trial *trial) {
    CheckRun *run = trial->run;
    const char *answer = arena_format(run->arena, "%s-%d.txt", trial->module, run->job->device);
    const char *arguments[] = {run->job->python, "-B", SCRIPT, trial->module, PROBLEM, answer, NULL};
    Environment environment = environment_for(run);
    Error error;
    if (!program_run(run->arena, arguments, &environment, run->job->folder, &trial->program, &error))
        return gpu_fail(run->gpu, message_with("python.no_start", "interpreter=%s error=%s", run->job->python,
                                               error.text));
    trial->answer = strings_split(
        run->arena,
        os_file_read(run->arena, path_join(run->arena, run->job->folder, answer), MIB, NULL, NULL), '\n');
    return true;
}

// NULL when the script did not get that far.
static const char *answered(const Trial *trial, const char *key) {
    LIST_EACH (const char *, line, &trial->answer)
        if (text_starts_with(*line, key) && (*line)[strlen(key)] == ' ')
            return *line + strlen(key) + 1;
    return NULL;
}

static Message about_trial(const Trial *trial, Message message) {
    const char *version = answered(trial, "version");
    message_add(&message, "title", trial->title);
    message_add(&message, "module", trial->module);
    message_add(&message, "version", version ? version : "");
    message_add(&message, "interpreter", trial->run->job->python);
    message_add(&message, "exit", trial->program.exit.text);
    message_add(&message, "output",
                output_last_lines(trial->run->arena, trial->program.output, LINES_QUOTED));
    return message;
}

static bool fail(const Trial *trial, Message message) {
    return gpu_fail(trial->run->gpu, about_trial(trial, message));
}

// A traceback's indented lines quote source code, which may say anything.
static bool lacks_memory(const Trial *trial) {
    Strings lines = strings_split(trial->run->arena, trial->program.output, '\n');
    LIST_EACH (const char *, line, &lines)
        if (**line != ' ' && (text_contains(*line, "out of memory") ||
                              text_contains(*line, "OUT_OF_MEMORY") || text_contains(*line, "_ALLOC_FAILED")))
            return true;
    return false;
}

static bool verify_ending(const Trial *trial) {
    const ProgramRun *program = &trial->program;
    if (!program->exit.succeeded && (program->exit.killed || lacks_memory(trial)))
        return gpu_give_up(trial->run->gpu, about_trial(trial, message_of("python.no_memory")));
    if (!program->exit.succeeded && !sample_had_room(trial->run, program->output))
        return false;
    if (!answered(trial, "version"))
        return fail(trial, sample_is_for_windows() ? message_of("python.import_failed_on_windows")
                                                   : message_of("python.import_failed"));
    if (text_equal(answered(trial, "gpu"), "no"))
        return fail(trial, message_of("python.no_gpu"));
    return (program->exit.succeeded && answered(trial, "convolution")) ||
           fail(trial, message_of("python.failed"));
}

static bool verify_result(const Trial *trial, const char *key, const float *expected, size_t count) {
    Arena *arena = trial->run->arena;
    const char *what = arena_format(arena, "%s's %s", trial->title, key);
    const char *place = answered(trial, arena_format(arena, "%s_place", key));
    if (!text_starts_with(place, "cuda") && !text_equal(place, "gpu") && !text_contains(place, "GPU:"))
        return fail(trial, message_with("python.on_cpu", "place=%s", place ? place : "?"));
    Strings numbers = strings_split(arena, answered(trial, key), ' ');
    if (numbers.count != count)
        return fail(trial, message_with("python.garbled", "what=%s count=%zu expected=%zu", what,
                                        numbers.count, count));
    float *actual = arena_alloc(arena, count * sizeof *actual);
    for (size_t i = 0; i < count; i++) {
        double value = strtod(numbers.items[i], NULL);
        actual[i] = (float)(fabs(value - round(value)) <= ROUNDING ? round(value) : value);
    }
    return verify_floats(trial->run->gpu, what, expected, actual, count);
}

static bool verify_results(const Trial *trial) {
    Arena *arena = trial->run->arena;
    Extents y = conv_extents(&trial->convolution.shape, TENSOR_Y);
    size_t product_count = (size_t)trial->product.m * (size_t)trial->product.n;
    size_t convolution_count = extents_rows(y) * (size_t)y.channels;
    float *product = arena_alloc(arena, product_count * sizeof *product);
    float *convolution = arena_alloc(arena, convolution_count * sizeof *convolution);
    gemm_reference(&trial->product, product);
    conv_reference(&trial->convolution, convolution);
    return verify_result(trial, "product", product, product_count) &&
           verify_result(trial, "convolution", convolution, convolution_count);
}

static bool run_framework(CheckRun *run, const char *module, const char *title) {
    Trial trial = {.run = run, .module = module, .title = title};
    set_problems(&trial);
    return write_files(&trial) && run_script(&trial) && verify_ending(&trial) && verify_results(&trial) &&
           check_pass(run,
                      message_with("python.pass", "title=%s version=%s", title, answered(&trial, "version")));
}

#define FRAMEWORK_CHECK(module, name)                                                                        \
    static bool run_##module(CheckRun *run) {                                                                \
        return run_framework(run, #module, name);                                                            \
    }                                                                                                        \
    const Check check_##module = {                                                                           \
        .id = "python." #module,                                                                             \
        .title = name " computes a product and a convolution on the GPU (with --python)",                    \
        .place = PLACE_PROGRAM,                                                                              \
        .required = true,                                                                                    \
        .after = "kernel.vector_add",                                                                        \
        .patience = FRAMEWORK_PATIENCE,                                                                      \
        .run = run_##module,                                                                                 \
    }

FRAMEWORK_CHECK(torch, "PyTorch");
FRAMEWORK_CHECK(tensorflow, "TensorFlow");
FRAMEWORK_CHECK(jax, "JAX");
