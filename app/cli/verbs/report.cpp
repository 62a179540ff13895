#include "app/cli/inputs.h"
#include "app/cli/outlier_options.h"
#include "app/cli/output.h"
#include "app/cli/overwrite_guard.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/outliers/feature.h"
#include "core/report/pseudonyms/anonymizer.h"
#include "core/report/writers/delimited.h"

namespace faultline::cli {
namespace {

void refuseKeyAsReport(const std::string& key, const std::string& report) {
    if (isSameFile(key, report)) {
        fail(
            "{}: --key and -o name the same file. The key holds the real names, so give it a file of its own",
            key);
    }
}

/// The node of the vendor's form, which --nodes names.
std::string onlyNodeOf(const Scope& scope) {
    if (scope.nodes.size() != 1) {
        fail("--form vendor is about one node: name it with --nodes NAME");
    }
    return scope.nodes[0];
}

} // namespace

int runReport(Call& call) {
    std::string path;
    std::string form;
    std::string sections;
    std::string keyPath;
    report::Options wanted;
    call.option("-o,--output", path, "FILE", "The report: .html, .pdf, .md, .xlsx, .json or .csv");
    call.option("--form", form, "full|short|vendor",
                "With the evidence (default); only the first two pages; or for a vendor, about the one node "
                "of --nodes");
    call.option("--title", wanted.title, "TEXT", "The report's title");
    const auto keys = mapped(report::parts(), [](const auto& part) { return std::string(part.first); });
    call.option("--sections", sections, "LIST", "Only these, with commas between them: " + join(keys, ", "));
    call.flag("--pseudonyms", wanted.pseudonyms,
              "Replace hosts, users, job names, addresses and paths throughout");
    call.option("--key", keyPath, "FILE", "The same, and write each pseudonym's real name to this CSV file");
    Output output(call);
    Gate gate(call);
    OutlierOptions options(call);
    Inputs inputs(call);
    call.parse();
    if (path.empty()) {
        fail("report needs a file to write: -o report.html");
    }
    if (form == "vendor") {
        wanted.form = report::Form::vendor;
        wanted.node = onlyNodeOf(inputs.scope());
    } else if (form == "short") {
        wanted.form = report::Form::summary;
    }
    wanted.pseudonyms = wanted.pseudonyms || !keyPath.empty();
    for (const auto key : split(sections, ',')) {
        if (!trim(key).empty()) {
            wanted.parts.emplace_back(trim(key));
        }
    }
    report::checkRequest(path, wanted);
    inputs.refuseToOverwrite(path);
    if (!keyPath.empty()) {
        inputs.refuseToOverwrite(keyPath);
        refuseKeyAsReport(keyPath, path);
    }

    auto [workbench, request, title] = inputs.open();
    options.apply(request);
    if (wanted.title.empty()) {
        wanted.title = report::defaultTitle(wanted, title);
    }
    if (!keyPath.empty()) {
        writePrivateFile(keyPath, report::toCsv(report::Anonymizer(request, wanted.title).key()));
        // Only now can two new names be told to be one, on a file system that ignores letter case.
        refuseKeyAsReport(keyPath, path);
    }
    report::write(path, request, wanted, call.desktop().renderer());
    tell("wrote " + path);
    if (!output.isForPeople()) {
        output.print("reports", tableOf("", {{"path", "Path"}}, {{path}}));
    }
    return gate.status(*outliers::gradesFor(request));
}

} // namespace faultline::cli
