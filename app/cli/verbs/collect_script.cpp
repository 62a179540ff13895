#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/catalog/resources.h"

namespace faultline::cli {

int runCollectScript(Call& call) {
    bool isForKubernetes = false;
    call.flag("--kubernetes", isForKubernetes, "The script uses kubectl, and not Slurm and ssh");
    call.parse();
    print(catalog::resource(isForKubernetes ? "collect-kubernetes.sh" : "collect.sh"));
    return exitDone;
}

} // namespace faultline::cli
