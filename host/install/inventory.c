#include "install/inventory.h"

#include "install/paths.h"
#include "install/survey.h"

#include <string.h>

int install_order(Version a, const char *folder_a, Version b, const char *folder_b) {
    int order = version_compare(b, a);
    return order ? order : strcmp(folder_a, folder_b);
}

bool inventory_take(Arena *arena, const InventoryRequest *request, Inventory *inventory, Error *error) {
    *inventory = (Inventory){.request = *request, .worker_environment = request->environment};
    Survey survey = {.arena = arena,
                     .inventory = inventory,
                     .environment = &inventory->request.environment,
                     .machine = machine_of(arena, request->root, &request->environment)};
    inventory->kernel = kernel_side_read(arena, request->root, survey.environment);
    inventory->loader = loader_open(arena, request->root, survey.environment);
    inventory->package_manager = places_package_manager(arena, &survey.machine);
    const char *conda = environment_get(survey.environment, "CONDA_PREFIX");
    inventory->conda_prefix = conda && is_folder(conda) ? conda : NULL;

    if (!survey_python(&survey, error))
        return false;
    survey_libraries(&survey);
    survey_toolkits(&survey);
    survey_cudnns(&survey);
    survey_variables(&survey);

    const Toolkit *toolkit = NULL;
    const CudnnInstall *cudnn = NULL;
    if (!survey_options(&survey, &toolkit, &cudnn, error))
        return false;
    survey_choices(&survey, toolkit, cudnn);
    survey_loads(&survey);
    if (survey.machine.platform->is_windows)
        survey_windows_path(&survey);
    survey_host_compiler(&survey);
    survey_frameworks(&survey);
    return true;
}
