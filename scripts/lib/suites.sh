# shellcheck shell=bash disable=SC2154
# Runs the Criterion programs and adds up their results.

readonly suite_seconds=600

all_suites() {
    (cd "$root/tests" && printf '%s\n' */test_*.c | cut -d / -f 1 | uniq)
}

# The others test scripts, disassembly or the Windows build, or only repeat what these run.
suites_worth_sanitizing() {
    all_suites | grep -vxE 'campaign|machine_code|scripts|slurm|structure|windows'
}

# run_suites BUILD_FOLDER SUITE...: ends with "N passed, N failed, N skipped", and is false if any failed.
run_suites() {
    local results=$1/test-results suite report status passed=0 failed=0 skipped=0 good bad left_out started
    rm -rf "$results" && mkdir -p "$results"
    # A worker's standard error goes to its supervisor, which may expect it to die. So sanitizers report to files.
    local to_file="log_path='$results/sanitizer'"
    for suite in "${@:2}"; do
        echo "== $suite"
        started=$SECONDS
        : >"$results/$suite.tap"
        status=0
        ASAN_OPTIONS=$to_file UBSAN_OPTIONS=$to_file timeout --foreground -k 5 $suite_seconds \
            "$1/tests/$suite" "--tap=$results/$suite.tap" 2>&1 </dev/null || status=$?
        good=$(grep -c '^ok' "$results/$suite.tap") || true
        bad=$(grep -c '^not ok' "$results/$suite.tap") || true
        left_out=$(grep '^ok.*# SKIP' "$results/$suite.tap" | tee "$results/skipped" | wc -l) || true
        cat "$results/skipped"
        echo "$suite took $((SECONDS - started)) s"
        if ((bad == 0 && (status != 0 || good == 0))); then
            echo "$suite ended with exit code $status after $good tests"
            bad=1
        fi
        passed=$((passed + good - left_out)) failed=$((failed + bad)) skipped=$((skipped + left_out))
    done
    for report in "$results"/sanitizer.*; do
        # A deliberate abort on one of the simulator's own stacks leaves only a warning about that stack.
        grep -qsvE '__asan_handle_no_return|^False positive error reports|^For details see' "$report" || continue
        echo "== $report" && head -n 40 "$report"
        failed=$((failed + 1))
    done
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0))
}
