#include "core/inquiry/demo_case.h"

#include "core/demo/demo.h"
#include "core/model/files.h"

namespace faultline {

std::vector<Source> importDemo(Inquiry& inquiry, Progress& progress) {
    const TemporaryFolder scratch;
    const std::array folder = {scratch.path() / "demo"};
    demo::write(folder[0]);
    return inquiry.import(folder, {}, progress, scratch.path());
}

Settings demoSettings() {
    Settings settings;
    settings.set(setting::sku.key, demo::sku);
    return settings;
}

std::string demoTitle() {
    return std::string(demo::title);
}

} // namespace faultline
