#include "app/cli/line_options.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/catalog/signatures.h"
#include "core/report/pseudonyms/log_lines.h"

#include <future>

namespace faultline::cli {

int runLogs(Call& call) {
    bool onlyCount = false;
    bool raw = false;
    std::string limit;
    call.flag("--count", onlyCount, "Only say how many lines there are");
    call.option("--limit", limit, "N", "At most the first N lines; the count stays whole");
    call.flag("--raw", raw, "Only the lines themselves, byte for byte");
    Output output(call);
    LineOptions lines(call);
    Inputs inputs(call);
    call.parse();
    const auto most = limit.empty() ? INT64_MAX : parseInteger(limit).value_or(-1);
    if (most < 0) {
        fail("--limit must be a whole number, not '{}'", limit);
    }
    if (raw && !output.isForPeople()) {
        fail("give --raw or --format, not both");
    }
    lines.check();

    // A question about few lines takes little longer than this, so another core does it while the case opens.
    [[maybe_unused]] const auto readingSignatures = std::async([] { catalog::availableSignatures({}); });
    inputs.glance();
    auto opened = inputs.open();
    if (!onlyCount) {
        using enum report::LineForm;
        const auto form = output.isForPeople() ? (raw ? bytes : terminal) : (output.isJson() ? json : csv);
        const auto found = lines.lines(opened);
        report::writeLines(found.log, found.rows, static_cast<std::size_t>(most), form, print);
        return exitDone;
    }
    const auto count = lines.count(opened);
    if (output.isForPeople()) {
        print(fmt::format("{}\n", count));
    } else {
        output.print({.json = [&] { return Value::Record{{"count", count}}; },
                      .csv = [&] { return tableOf("", {{"count", "Count"}}, {{count}}); }});
    }
    return exitDone;
}

} // namespace faultline::cli
