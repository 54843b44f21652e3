#include "compare/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *parsed(const char *json) {
    char *text = arena_copy(test_arena(), json);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    cr_assert_not_null(value, "not JSON: %s", text);
    return value;
}

json_t *bench_at(double speed) {
    static int made;
    return parsed(arena_format(
        test_arena(),
        "{'schema': 1, 'command': 'bench', 'verdict': 'PASS', 'simulated': true, 'time': 'run %d',"
        " 'host': {'name': 'box'}, 'stack': {'driver': {'version': '570.1'}, 'cudnn': {'version': '9.1'}},"
        " 'devices': [{'index': 0, 'name': 'Card', 'uuid': 'GPU-a', 'properties': {'temperature_c': 40}}],"
        " 'checks': [{'id': 'bandwidth.copy', 'status': 'PASS', 'device': 0, 'metrics': [{'name': "
        "'bandwidth',"
        "  'unit': 'GB/s', 'value': %.9g, 'samples': [%.9g, %.9g, %.9g], 'sm_mhz': 2000}]},"
        " {'id': 'latency.launch', 'status': 'PASS', 'device': 0, 'metrics': [{'name': 'latency', 'unit': "
        "'us',"
        "  'value': 10}]}, {'id': 'kernel.hello', 'status': 'PASS', 'device': 0}]}",
        ++made, speed, speed * 0.999, speed, speed * 1.001));
}

json_t *node_at(int node, double speed) {
    json_t *result = with(bench_at(speed), "host/name", arena_format(test_arena(), "'node%d'", node));
    return with(result, "devices/0/uuid", arena_format(test_arena(), "'GPU-%08x'", node));
}

json_t *at(json_t *json, const char *path) {
    Strings steps = strings_split(test_arena(), path, '/');
    LIST_EACH (const char *, step, &steps)
        json = json_is_array(json) ? json_array_get(json, strtoul(*step, NULL, 10))
                                   : json_object_get(json, *step);
    return json;
}

json_t *with(json_t *result, const char *path, const char *json) {
    const char *slash = strrchr(path, '/'), *last = slash ? slash + 1 : path;
    json_t *parent = at(result, arena_copy_n(test_arena(), path, slash ? (size_t)(slash - path) : 0));
    size_t index = strtoul(last, NULL, 10);
    int failed = 0;
    if (!json_is_array(parent))
        failed = json ? json_object_set_new(parent, last, parsed(json)) : json_object_del(parent, last);
    else if (index == json_array_size(parent))
        failed = json_array_append_new(parent, parsed(json));
    else
        failed = json ? json_array_set_new(parent, index, parsed(json)) : json_array_remove(parent, index);
    cr_assert_eq(failed, 0, "no %s", path);
    return result;
}

const char *saved(const char *name, json_t *result) {
    const char *path = sandbox_path(name);
    cr_assert_eq(json_dump_file(result, path, 0), 0);
    json_decref(result);
    return path;
}

Run compare_two(json_t *old, json_t *new) {
    return COMPARE(saved("old.json", old), saved("new.json", new), "--json", "-");
}

const char *six_runs(const char *folder, double speed) {
    static const double offsets[] = {-0.007, -0.004, 0, 0.001, 0.004, 0.006};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        saved(arena_format(test_arena(), "%s/%zu.json", folder, i), bench_at(speed * (1 + offsets[i])));
    return sandbox_path(folder);
}

const char *text_at(const Run *run, const char *path) {
    const char *text = json_string_value(at(json_object_get(run->json, "comparison"), path));
    return text ? text : "";
}

double number_at(const Run *run, const char *path) {
    const json_t *number = at(json_object_get(run->json, "comparison"), path);
    return json_is_number(number) ? json_number_value(number) : NAN;
}
