#include "core/present/window_words.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <deque>

namespace faultline {
namespace {

struct Rewording {
    /// A warning that many lines have ends in their count.
    Rewording(std::string_view clause, std::string_view wording)
        : pattern(fmt::format(R"((?s){}( \([\d,]+ lines in all\))?$)", clause)),
          replacement(fmt::format("{}\\{}", wording, pattern.NumberOfCapturingGroups())) {}

    RE2 pattern;
    std::string replacement;
};

/// Cases keep the warnings of files that they cannot read again, so a clause stays here after its reader has
/// changed its words.
std::deque<Rewording> makeRewordings() {
    const std::initializer_list<std::pair<std::string_view, std::string_view>> clauses = {
        {R"re((read as UTC\.) --tz sets another)re",
         R"re(\1 The zone can be set under “Reading options…” in the file's viewer)re"},
        {R"re((it names no node, and .*\.) --host names (?:one|another))re",
         R"re(\1 The node can be set under “Reading options…” in the file's viewer)re"},
        {R"re((its times name no year; .*\.) --year sets another)re",
         R"re(\1 The year can be set under “Reading options…” in the file's viewer)re"},
        {R"re((were put on 1 March\. Check) --year)re",
         R"re(\1 the year under “Reading options…” in the file's viewer)re"},
        {R"re((off the clock until that is given): --set 'clock\..*\.boot=TIME')re",
         R"re(\1 under “Clock and node…” in the file's viewer)re"},
        {R"re((If a file is of one node,) --host names it\.)re",
         R"re(\1 open it under Sources, and name the node under “Reading options…”.)re"},
        {R"re(\. Name its node with --host\.)re",
         R"re(. Open the file under Sources, and name its node under “Reading options…”.)re"},
        {R"re((in the wrong time zone, .*): check --tz\.)re",
         R"re(\1. Open each file under Sources, and check its zone under “Reading options…”.)re"},
        {R"re((given as the node), and no --host(\. Assign the columns.*))re", R"re(\1\2)re"},
        {R"re(\. Assign the columns, as in(?: --map [a-z]+=COLUMN)+\. They are: (.*))re",
         R"re(. “Assign columns…” in the file's viewer gives them roles. They are: \1)re"},
        {R"re(\. Assign the columns, as in(?: --map [a-z]+=COLUMN)+, and give --origin for times that are offsets\. They are: (.*))re",
         R"re(. In the file's viewer, “Assign columns…” gives them roles, and “Reading options…” the start of times that are offsets. They are: \1)re"},
        {R"re(it lacks a column that --map names(, so its columns were guessed))re",
         R"re(it lacks a column that was assigned\1)re"},
        {R"re((numbers its own,) read the table with --map [^=]+=([^+]+)\+(.*)\.)re",
         R"re(\1 give both columns the role \3 under “Assign columns…” in the file's viewer.)re"},
        {R"re(Give --decimal point or --decimal comma)re",
         R"re(Say which under “Reading options…” in the file's viewer)re"},
        {R"re(Give --dates dmy or --dates mdy)re",
         R"re(Say which under “Reading options…” in the file's viewer)re"},
        {R"re((month first\.) Give --year or --dates)re",
         R"re(\1 Give the year or the order under “Reading options…” in the file's viewer)re"},
        {R"re(Give --year or --dates(, or export with SLURM_TIME_FORMAT=standard.*))re",
         R"re(Give the year or the order of dates under “Reading options…” in the file's viewer\1)re"},
        {R"re(--dates dmy (reads them day first))re", R"re(“Reading options…” in the file's viewer \1)re"},
        {R"re((one without a year needs) --year(.*))re",
         R"re(\1 the year, under “Reading options…” in the file's viewer\2)re"},
        {R"re((with a known unit \(see) --offset-unit(\), so the failure has no end))re",
         R"re(\1 “Reading options…” in the file's viewer\2)re"},
        {R"re((If they are offsets, give) --origin DATE and --offset-unit)re",
         R"re(\1 their start and their unit under “Reading options…” in the file's viewer)re"},
        {R"re((If that is wrong, give) --offset-unit ms, s, min, h or d)re",
         R"re(\1 their unit under “Reading options…” in the file's viewer)re"},
        {R"re((until you give) --origin DATE)re",
         R"re(\1 that day under “Reading options…” in the file's viewer)re"},
        {R"re((To count them,) give --origin DATE\.)re",
         R"re(\1 open it under Sources, and give its first day under “Reading options…”.)re"},
        {R"re(^--origin ('.*' is not a time: write it like .*))re", R"re(\1)re"},
        {R"re((readings over time,) read it with --as sensors)re",
         R"re(\1 read it as sensors, under “Reading options…” in the file's viewer)re"},
        {R"re((one that Faultline knows); `faultline formats` lists them)re",
         R"re(\1; “Reading options…” in the file's viewer lists them)re"},
        {R"re(Bisect it: faultline bisect CASE start --(?:rack|nodes) .*)re", R"re(Click to bisect it.)re"},
        {R"re((this case has no bisection: begin one) with `faultline bisect CASE start --nodes HOSTLIST`)re",
         R"re(\1 on the Bisection page)re"},
        {R"re((The file is unchanged): `faultline upgrade` saves that work)re",
         R"re(\1: saving the case under another name keeps that work)re"},
        {R"re((Add a topology, or set) failures\.fleet_size\.)re",
         R"re(\1 “Nodes in the fleet” in the settings.)re"},
        {R"re((of nodes that stayed up\.) failures\.drains=count counts them\.)re",
         R"re(\1 The setting “Drains” can count them.)re"},
        {R"re((If it is a time,) set test\..*\.better=lower\.)re",
         R"re(\1 set “Better is” to lower on the Outliers page.)re"},
        {R"re((which flatters it\.) --since can (leave that time out\.))re",
         R"re(\1 Select a later time to \2)re"},
        {R"re(A shorter --train (leaves more to test on\.))re",
         R"re(A lower “Training, days” in the settings \1)re"},
        {R"re((Add more logs,) train for longer with --train, or lower prediction\.least_failures(\.?))re",
         R"re(\1 or raise “Training, days” or lower “Least failures” in the settings\2)re"},
        {R"re((Add more logs, or) train for less time with --train(\.?))re",
         R"re(\1 lower “Training, days” in the settings\2)re"},
        {R"re(( not shown); `faultline [a-z]+ --format csv` lists them all\.)re",
         R"re(\1; the page's table has them all.)re"},
    };
    std::deque<Rewording> all;
    for (const auto& [clause, wording] : clauses) {
        all.emplace_back(clause, wording);
    }
    return all;
}

} // namespace

std::string inWindowWords(std::string_view message) {
    static const auto rewordings = makeRewordings();
    std::string text(message);
    // A case may have thousands of warnings, and most name nothing.
    if (containsAny(message, {"--", "`faultline ", "failures.", ".better="})) {
        for (const auto& [pattern, replacement] : rewordings) {
            RE2::Replace(&text, pattern, replacement);
        }
    }
    return text;
}

Remark inWindowWords(const Remark& remark) {
    if (remark.tone == Tone::accent) {
        return remark;
    }
    Remark reworded{remark.tone};
    for (const auto& span : remark.text.spans()) {
        reworded.text += span.isHost ? Phrase(Host{span.text}) : Phrase(inWindowWords(span.text));
    }
    return reworded;
}

Source withWindowWords(Source source) {
    for (auto& warning : source.warnings) {
        const auto path = warning.starts_with(source.path) ? source.path.size() : 0;
        warning.replace(path, std::string::npos, inWindowWords(std::string_view(warning).substr(path)));
    }
    return source;
}

} // namespace faultline
