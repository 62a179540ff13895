#include "core/features/settings.h"

#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/workbench/profile.h"

namespace faultline::cli {

int runSettings(Call& call) {
    std::string profile;
    call.option("-o,--output", profile, "FILE", "Save the settings as a profile, for --profile");
    Output output(call);
    Inputs inputs(call);
    call.parse();

    Settings settings;
    if (inputs.any()) {
        settings = inputs.open(true).request.settings;
    } else {
        inputs.settings().apply(settings);
    }
    if (profile.empty()) {
        output.print("settings", describe(settings));
    } else {
        inputs.refuseToOverwrite(profile);
        writeProfile(profile, settings);
        tell("wrote " + profile);
    }
    return exitDone;
}

} // namespace faultline::cli
