#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/cluster/hostlist.h"
#include "tests/bench/usage.h"

#include <QProcess>
#include <QScopeGuard>

#include <cmath>

namespace faultline::bench {
namespace {

/// Adds a pull of the first 100 nodes into a new case, and returns the number of lines.
double addPull(Usage& usage, const std::string& url, std::string_view since, std::string_view until) {
    const testing::Scratch scratch;
    usage.add({testing::programPath(), "pull", scratch / "c.faultline", "--clickhouse", url, "--nodes",
               "n[1000-1099]", "--since", fmt::format("2026-03-02T{}", since), "--until",
               fmt::format("2026-03-02T{}", until), "--format", "json"});
    const auto answer = parseJson(usage.output);
    return sumOf(answer["sources"].items(),
                 [](const Value& source) { return source["records"].number().value_or(0); });
}

void measurePulls(const std::string& url) {
    const testing::Scratch scratch;
    const auto nodes =
        mapped(expandHostlist("n[1000-1099]"), [](const std::string& node) { return "'" + node + "'"; });
    const auto query = fmt::format("SELECT * FROM logs WHERE ts BETWEEN 1772452800000000 AND "
                                   "1772456400000000 AND host IN ({}) ORDER BY ts",
                                   join(nodes, ", "));
    Usage server;
    Usage hour;
    double lines = 0;
    for (int run = 0; run < 7; ++run) {
        server.add({"curl", "--fail", "--noproxy", "*", "--data-binary", query, "--output",
                    scratch / "answer", url});
        lines = addPull(hour, url, "12:00:00", "13:00:00");
    }
    if (static_cast<double>(std::ranges::count(readFile(scratch / "answer"), '\n')) != lines) {
        fail("the pull and the plain query gave different numbers of lines");
    }
    report("The server's answer to the plain query, by curl", server.milliseconds, 0);
    report(fmt::format("faultline pull of that hour, {:.0f} lines", lines), hour.milliseconds,
           (2 * server.median()) + 1000);

    Usage sixHours;
    Usage day;
    const auto fewer = addPull(sixHours, url, "00:00:00", "06:00:00");
    const auto more = addPull(day, url, "00:00:00", "23:59:59");
    report(fmt::format("faultline pull of the whole day, {:.1f}M lines", more / 1e6), day.milliseconds, 0);
    reportAtMost("Peak memory for the hour, MB", hour.megabytes, 300);
    reportAtMost(fmt::format("Peak memory for {:.1f}M lines, MB", fewer / 1e6), sixHours.megabytes, 300);
    reportAtMost(fmt::format("Peak memory for {:.1f}M lines, MB", more / 1e6), day.megabytes,
                 std::round(1.2 * sixHours.megabytes));
}

} // namespace

void pulls() {
    QProcess server;
    server.start("python3", {"-B", QString::fromStdString(testing::sourceFolder() /
                                                          "tests/bench/clickhouse_of_logs.py")});
    if (!server.waitForReadyRead(-1)) {
        fail("ClickHouse did not start: {}", server.readAllStandardError().toStdString());
    }
    const auto stop = qScopeGuard([&] {
        server.closeWriteChannel();
        server.waitForFinished();
    });
    measurePulls(server.readLine().trimmed().toStdString());
}

} // namespace faultline::bench
