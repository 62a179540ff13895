#include "app/cli/line_options.h"

#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/features/logs/sieve.h"
#include "core/logstore/loading.h"

#include <algorithm>

namespace faultline::cli {
namespace {

std::vector<std::string> textsOfTemplates(const Log& log, std::span<const std::string> lists) {
    std::vector<std::string> texts;
    for (const auto& list : lists) {
        for (const auto id : split(list, ',')) {
            const auto number = parseInteger(trim(id)).value_or(0);
            if (number < 1 || number > std::ssize(log.templates)) {
                fail("there is no template '{}': `faultline templates` numbers them from 1 to {}", id,
                     log.templates.size());
            }
            texts.push_back(log.templates[static_cast<std::size_t>(number - 1)].text());
        }
    }
    return texts;
}

std::shared_ptr<const Log> told(const Inputs::Opened& opened, std::shared_ptr<const Log> log) {
    if (log->ordinalCount() == 0) {
        fail("{}: no logs; `faultline formats` lists the kinds that can be read", opened.title);
    }
    for (const auto& remark : log->remarks) {
        // Files have just been imported, which told of each one's assumptions. A case has not.
        if (opened.workbench->isReadOnly() || remark.tone == Tone::warning) {
            tell(remark.text.text());
        }
    }
    return log;
}

/// `partOf` is asked again if the case has to be mended, which numbers its nodes anew.
std::shared_ptr<const Log> partOfLog(Inputs::Opened& opened, LogPart (*partOf)(const Request&)) {
    auto& request = opened.request;
    std::shared_ptr<const Log> log;
    try {
        log = logPartFor(request, partOf(request));
    } catch (const Error&) {
        if (InterruptibleProgress progress; !opened.workbench->mend(progress)) {
            throw;
        }
        tell(opened.title + ": " + opened.workbench->noteOnOpening());
        request = opened.workbench->ask(request.scope, request.settings);
        log = logPartFor(request, partOf(request));
    }
    return told(opened, std::move(log));
}

} // namespace

LineOptions::LineOptions(Call& call) {
    call.group("Lines");
    call.option("--grep", regex_, "REGEX", "Only lines that match; start it with (?i) for any letter case");
    call.option("--text", text_, "TEXT", "Only lines that hold this, in any letter case");
    call.option("--severity", severity_, "debug|info|notice|warning|error|critical",
                "Only lines this bad or worse");
    call.option("--signature", signature_, "NAME",
                "Only lines with this signature or component; `faultline signatures` lists them");
    call.option("--file", file_, "NAME", "Only lines of the logs with this name or path");
    call.option("--template", templates_, "ID", "Only lines of these templates");
    call.option("--hide", hidden_, "ID", "Leave out the lines of these templates");
}

TextQuery LineOptions::query() const {
    return regex_.empty() ? TextQuery{text_} : TextQuery{regex_, TextQuery::Syntax::regex};
}

void LineOptions::check() const {
    if (!regex_.empty() && !text_.empty()) {
        fail("give --grep or --text, not both");
    }
    const logs::Matcher valid(query());
}

logs::Query LineOptions::queryOf(const Request& request, const std::shared_ptr<const Log>& log) const {
    const auto isNamed = [&](const Signature& known) {
        return known.id == signature_ || known.component == signature_;
    };
    if (!signature_.empty() && std::ranges::none_of(*log->signatures, isNamed)) {
        fail("there is no signature or component '{}': `faultline signatures` lists them", signature_);
    }
    LineFilter filter{query(),
                      severityNamed(severity_).value_or(Severity::debug),
                      textsOfTemplates(*log, templates_),
                      textsOfTemplates(*log, hidden_),
                      signature_,
                      file_};
    if (std::ranges::none_of(log->files, [&](const Log::File& each) {
            return filter.passesFile(log->snapshot->source(each.source).path);
        })) {
        fail("there is no log called '{}': `faultline sources` lists them", file_);
    }
    InterruptibleProgress progress;
    auto hits = logs::hitsFor(request.watchedBy(progress), log, filter.query);
    return {log, request.scope, std::move(filter), std::move(hits)};
}

logs::SelectionPtr LineOptions::select(const Inputs::Opened& opened) const {
    return logs::selectionFor(opened.request, queryOf(opened.request, logOf(opened)));
}

LineOptions::Lines LineOptions::lines(Inputs::Opened& opened) const {
    const auto log = partOfLog(
        opened, [](const Request& request) { return LogPart::of(request.scope, *request.snapshot); });
    return {log, logs::rowsOf(queryOf(opened.request, log))};
}

std::size_t LineOptions::count(Inputs::Opened& opened) const {
    const bool asksOnlyForText = !query().text.empty() && severity_.empty() && signature_.empty() &&
                                 file_.empty() && templates_.empty() && hidden_.empty() &&
                                 opened.request.scope == Scope();
    if (!asksOnlyForText) {
        return lines(opened).rows.size();
    }
    const auto log = partOfLog(opened, [](const Request&) { return LogPart::none(); });
    InterruptibleProgress progress;
    return LogSearch(*log, query(), progress).count();
}

std::shared_ptr<const Log> logOf(const Inputs::Opened& opened) {
    return told(opened, logFor(opened.request));
}

} // namespace faultline::cli
