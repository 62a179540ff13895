#include "core/workbench/demo_case.h"

#include "core/base/files.h"
#include "core/base/ranges.h"
#include "core/cluster/case_settings.h"
#include "core/demo/demo.h"
#include "core/workbench/bisections.h"

#include <algorithm>

namespace faultline {

std::vector<Source> importDemo(Workbench& workbench, Progress& progress) {
    const TemporaryFolder scratch;
    const auto folder = scratch.path() / "demo";
    const auto later = scratch.path() / demo::bisectionFolder;
    demo::write(folder);
    std::filesystem::rename(folder / demo::bisectionFolder, later);
    auto outcome = workbench.import(std::array{folder}, {.zone = "UTC"}, progress, scratch.path());
    startBisection(workbench, demoSettings(), demo::bisectedNodes(), {}, bisect::Strategy::fast);
    append(outcome, workbench.import(std::array{later}, {}, progress, scratch.path()));
    return outcome;
}

Settings demoSettings() {
    Settings settings;
    settings.set(setting::sku, demo::sku);
    return settings;
}

std::string demoTitle() {
    return std::string(demo::title);
}

} // namespace faultline
