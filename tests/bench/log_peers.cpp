#include "tests/bench/log_peers.h"

#include "core/base/number.h"
#include "tests/bench/bench.h"
#include "tests/bench/usage.h"

#include <QString>

namespace faultline::bench {
namespace {

using Command = std::vector<std::string>;

struct Question {
    std::string what;
    /// Each prints CSV with a heading.
    Command own;
    std::string duckDb;
    std::string lnav;
    /// The least share of DuckDB's speed.
    double target = 0;
    /// The answer is one number. Otherwise the peers must agree in the count of rows.
    bool isCount = false;
};

Question countOf(const std::string& what, const std::string& text, const std::string& regex, double target) {
    return {what,
            {"logs", "--count", "--grep", regex},
            fmt::format("SELECT count(*) FROM log WHERE contains(message, '{}')", text),
            fmt::format("SELECT count(*) FROM syslog_log WHERE instr(log_body, '{}')", text),
            target,
            true};
}

/// `address` is one that the log holds.
std::vector<Question> questions(const std::string& address) {
    std::string regex;
    for (const char c : address) {
        regex += c == '.' ? "\\." : std::string(1, c);
    }
    return {
        countOf("count a phrase", "topology change", "topology change", 3),
        countOf("count one address", address, regex, 1),
        {"one node, one hour",
         {"logs", "--nodes", "gpu-r010-n03", "--since", "2026-03-10T04:00:00Z", "--until",
          "2026-03-10T05:00:00Z"},
         "SELECT * FROM log WHERE host = 'gpu-r010-n03' AND time BETWEEN '2026-03-10 04:00:00Z' AND "
         "'2026-03-10 05:00:00Z'",
         "SELECT log_time, log_body FROM syslog_log WHERE log_hostname = 'gpu-r010-n03' AND log_time BETWEEN "
         "'2026-03-10 04:00:00' AND '2026-03-10 05:00:00'",
         0.7},
        {"SQL's count for each node",
         {"sql", "SELECT node, count(*) FROM events GROUP BY node"},
         "SELECT host, count(*) FROM log GROUP BY host",
         "SELECT log_hostname, count(*) FROM syslog_log GROUP BY log_hostname",
         0.1}};
}

std::string firstAddressIn(const std::string& log) {
    const auto found = testing::runCommand("grep", {"-m1", "-oP", R"(from \K\d+\.\d+\.\d+\.\d+)", log});
    return std::string(trim(found.out));
}

Command ownCommand(const Question& question, const std::filesystem::path& saved) {
    Command command = {testing::programPath(), question.own[0], saved.string(), "--format", "csv"};
    command.insert(command.end(), question.own.begin() + 1, question.own.end());
    return command;
}

std::string answerOf(const Question& question, const Usage& usage) {
    const auto lines = split(trim(usage.output), '\n');
    return question.isCount ? std::string(trim(lines.back())) : counted(lines.size() - 1, "row");
}

std::string duckDbLoad(const std::string& log) {
    return fmt::format(
        "CREATE TABLE log AS SELECT line[1:32]::TIMESTAMPTZ AS time, split_part(line, ' ', 2) AS host, "
        "line[35 + length(split_part(line, ' ', 2)):] AS message FROM read_csv('{}', "
        "columns = {{'line': 'VARCHAR'}}, delim = E'\\x01', quote = '', escape = '', header = false, "
        "auto_detect = false)",
        log);
}

Usage timeReport(const std::filesystem::path& saved, int runs) {
    Usage usage;
    for (int run = 0; run < runs; ++run) {
        usage.add({testing::programPath(), "report", saved, "-o", saved.parent_path() / "report.html"});
    }
    return usage;
}

double sizeOver(const std::filesystem::path& saved, const std::filesystem::path& log) {
    return static_cast<double>(std::filesystem::file_size(saved)) /
           static_cast<double>(std::filesystem::file_size(log));
}

} // namespace

LogTimes compareWithPeers(const std::string& log, const std::filesystem::path& saved) {
    const auto duckDb = qEnvironmentVariable("FAULTLINE_BENCH_DUCKDB").toStdString();
    const auto lnav = qEnvironmentVariable("FAULTLINE_BENCH_LNAV").toStdString();
    const auto table = (saved.parent_path() / "log.duckdb").string();
    Usage import;
    Usage lnavIndex;
    Usage duckLoad;
    // In turns, here and below, so that a slow minute of the machine falls on all.
    for (int run = 0; run < 5; ++run) {
        std::filesystem::remove(saved);
        std::filesystem::remove(table);
        import.add({testing::programPath(), "import", saved, log});
        lnavIndex.add({lnav, "-n", "-q", log});
        duckLoad.add({duckDb, table, duckDbLoad(log)});
    }
    report("faultline import, templates included", import.milliseconds, 0);
    report("lnav -n -q", lnavIndex.milliseconds, 0);
    report("DuckDB, into a table on disk", duckLoad.milliseconds, 0);
    reportAtLeast("import, times lnav's speed", lnavIndex.median() / import.median(), 2.5);
    reportAtLeast("import, times DuckDB's speed", duckLoad.median() / import.median(), 2);
    reportAtMost("peak memory of the import, MB", import.megabytes, 300);
    reportAtMost("case size, percent of the raw text", 100 * sizeOver(saved, log), 15);
    reportAtLeast("DuckDB's size, times the case's", sizeOver(table, saved), 1);

    LogTimes times{{{"import", import.median()}}, import.megabytes};
    for (const auto& question : questions(firstAddressIn(log))) {
        Usage own;
        Usage duck;
        Usage once;
        for (int run = 0; run < 15; ++run) {
            own.add(ownCommand(question, saved));
            duck.add({duckDb, "-csv", table, question.duckDb});
        }
        once.add({"env", "TZ=UTC", lnav, "-n", "-c", ";" + question.lnav, "-c", ":write-csv-to -", log});
        for (const auto* peer : {&duck, &once}) {
            if (answerOf(question, *peer) != answerOf(question, own)) {
                fail("{}: Faultline gives {}, and a peer {}", question.what, answerOf(question, own),
                     answerOf(question, *peer));
            }
        }
        report(question.what, own.milliseconds, 0);
        report("  DuckDB", duck.milliseconds, 0);
        report("  lnav, which reads the log again", once.milliseconds, 0);
        reportAtLeast("  times DuckDB's speed", duck.median() / own.median(), question.target);
        times.medians.emplace_back(question.what, own.median());
    }
    const auto written = timeReport(saved, 3);
    report("faultline report, against DuckDB's load", written.milliseconds, std::round(duckLoad.median()));
    times.medians.emplace_back("report", written.median());
    return times;
}

void compareWithSmallerLog(const std::string& log, const std::filesystem::path& saved,
                           const LogTimes& small) {
    auto before = small.medians.begin();
    const auto compare = [&](const Usage& usage) {
        report(before->first, usage.milliseconds, std::round(12 * before->second));
        ++before;
    };
    Usage import;
    for (int run = 0; run < 3; ++run) {
        std::filesystem::remove(saved);
        import.add({testing::programPath(), "import", saved, log});
    }
    compare(import);
    reportAtMost("peak memory of the import, MB", import.megabytes,
                 std::min(600.0, 2 * small.importMegabytes));
    for (const auto& question : questions(firstAddressIn(log))) {
        Usage own;
        for (int run = 0; run < 3; ++run) {
            own.add(ownCommand(question, saved));
        }
        compare(own);
    }
    compare(timeReport(saved, 1));
}

void measureRealLogs(const std::filesystem::path& folder) {
    for (const std::string name :
         {"thunderbird_68min.log.xz", "linux_264days.log.xz", "cray_console.tar.xz"}) {
        const testing::Scratch scratch;
        const auto log = scratch.put(std::filesystem::path(name).stem().string(),
                                     testing::runCommand("xz", {"-dc", folder / name}).out);
        const auto saved = scratch / "log.faultline";
        const auto empty = scratch / "empty.faultline";
        Workbench(empty, Workbench::Access::create).settings();
        Usage import;
        Usage search;
        for (int run = 0; run < 5; ++run) {
            std::filesystem::remove(saved);
            import.add({testing::programPath(), "import", saved, log});
            search.add({testing::programPath(), "logs", saved, "--count", "--text", "error"});
        }
        startPart(fmt::format("real: {}, {}", log.filename().string(),
                              formatBytes(std::filesystem::file_size(log))));
        report("faultline import", import.milliseconds, 0);
        report("count a word", search.milliseconds, 0);
        reportAtMost("growth of the case, percent of the raw text",
                     100 * (sizeOver(saved, log) - sizeOver(empty, log)), 15);
    }
}

} // namespace faultline::bench
