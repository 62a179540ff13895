#include "core/base/json.h"
#include "core/base/text.h"
#include "core/workbench/sql.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class EventsTest : public QObject {
    Q_OBJECT

    static Files mixedLogs() {
        return {
            {"b/messages",
             syslogOf(400) +
                 syslogLine(50, "n10",
                            "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.") +
                 "  at 100% load_x\n"},
            {"a/syslog", syslogLine(70, "N7", "sshd[1]: Caf\u00E9 [open]") +
                             syslogLine(20, "n2", "sshd[2]: Error: closed")},
            {"slurmctld.log", "[2026-03-01T00:00:30.500] error: Nodes n3 not responding\n"},
            {"n1/dmesg", "[    1.000000] Linux version 6.1.0 (a@b)\n"}};
    }

    static std::string answer(const Request& request, const std::string& sql) {
        return toJson(runSql(request, sql, SIZE_MAX).table.records());
    }

    /// From a plain copy of the table, where SQLite does all the work itself.
    static std::string plainAnswer(const Request& request, const std::string& sql) {
        return answer(request, "WITH events AS MATERIALIZED (SELECT * FROM main.events) " + sql);
    }

private slots:
    void conditionsLeaveWhatSqliteWouldLeave() {
        Imported input(mixedLogs());
        const auto request = input.ask();
        for (const auto& [condition, count] : std::initializer_list<std::pair<std::string_view, std::size_t>>{
                 {"node = 'n2'", 101},
                 {"node = 'N2'", 0},
                 {"node = 'N2' COLLATE NOCASE", 101},
                 {"node = 'nobody'", 0},
                 {"node IS NULL", 1},
                 {"node IN (SELECT node FROM events)", 405},
                 {"node IN (SELECT 1 WHERE 0)", 0},
                 {"template IN (1, '2', 999)", 402},
                 {"node IN ('n10', 'N7') AND severity IN ('critical', 'none')", 2},
                 {"text IN (SELECT text FROM events)", 406},
                 {"time IN ('2026-03-01 00:00:01', '2026-03-01 00:00:09')", 2},
                 {"time >= '2026-03-01 00:06:38.000000Z'", 2},
                 {"node IN ('n10', 'n1')", 103},
                 {"node = 'n1' OR severity = 'critical'", 103},
                 {"node = 'n1' AND time < '2026-03-01 00:00:08'", 2},
                 {"time = '2026-03-01T01:00:20+01:00'", 2},
                 {"time > '2026-03-01 00:06:38'", 1},
                 {"time BETWEEN '2026-03-01 00:00:30' AND '2026-03-01 00:00:31'", 3},
                 {"time > '2026-03-01 00:06:38' COLLATE BINARY", 405},
                 {"time < 'soon'", 405},
                 {"time > 5", 0},
                 {"time IS NULL", 1},
                 {"time > '2026-03-02' AND time < '2026-03-01'", 0},
                 {"time_us <= 1772323200000000", 1},
                 {"time_us < 1772323200000000.5", 1},
                 {"time_us > '1772323598000000'", 1},
                 {"time_us < 'a'", 405},
                 {"severity = 'critical'", 2},
                 {"template = 1", 400},
                 {"template = '1'", 400},
                 {"template = 1.0", 400},
                 {"continues = 1", 1},
                 {"program = 'sshd' AND node = 'n2'", 1},
                 {"component = 'gpu' AND continues = 0", 1},
                 {"text LIKE '%ERROR%'", 2},
                 {"text LIKE '%tick 1_'", 10},
                 {"text LIKE '%f\u00E9 _op%'", 1},
                 {"text LIKE '%'", 406},
                 {"text LIKE '%100!% load%' ESCAPE '!'", 1},
                 {"text NOT LIKE '%tick%'", 6},
                 {"text GLOB '*[eE]rror: ?[lo]*'", 2},
                 {"text GLOB '*Error*'", 1},
                 {"text REGEXP 'tick 39\\d$'", 10},
                 {"text = '  at 100% load_x'", 1},
                 {"text LIKE '%tick%' AND text REGEXP ' 77$'", 1}}) {
            const auto sql = fmt::format("SELECT * FROM events WHERE {} ORDER BY source, line", condition);
            QVERIFY2(answer(request, sql) == plainAnswer(request, sql), sql.c_str());
            QVERIFY2(runSql(request, sql, SIZE_MAX).table.rows == count, sql.c_str());
        }
    }

    void rowsComeInTheOrderThatSqliteWouldGive() {
        Imported input(mixedLogs());
        const auto request = input.ask();
        for (const auto* key : {"time", "time_us", "node", "severity", "program", "template", "signature",
                                "component", "continues", "source"}) {
            for (const auto& sql :
                 {fmt::format("SELECT {0}, count(*), min(text) FROM events GROUP BY {0}", key),
                  fmt::format("SELECT {0}, source, line FROM events ORDER BY {0}", key),
                  fmt::format("SELECT {0} FROM events WHERE node IN ('n2', 'n10') ORDER BY {0} DESC", key),
                  fmt::format("SELECT {0} FROM events ORDER BY {0} DESC", key),
                  fmt::format("SELECT count(*) FROM (SELECT DISTINCT {0} FROM events)", key)}) {
                QVERIFY2(answer(request, sql) == plainAnswer(request, sql), sql.c_str());
            }
        }
        COMPARE_TEXT(answer(request, "SELECT line FROM events WHERE program = 'sshd'"),
                     R"([{"line": 1}, {"line": 2}])");
    }

    void aJoinLooksUpEachNodesLines() {
        Imported input(mixedLogs());
        const auto request = input.ask();
        const std::string sql = "SELECT a.node, (SELECT count(*) FROM events b WHERE b.node = a.node AND "
                                "b.time <= a.time) AS before "
                                "FROM events a WHERE a.program = 'sshd' ORDER BY a.line";
        QVERIFY(answer(request, sql) == plainAnswer(request, sql));
        const std::string ofAll =
            "SELECT (SELECT sum(line) FROM events b WHERE b.node = a.node AND b.time >= a.time), "
            "(SELECT count(*) FROM events b WHERE b.template = a.template) AS alike FROM events a";
        QVERIFY(answer(request, ofAll) == plainAnswer(request, ofAll));
        // n2 ticked at 1, 5, 9, 13 and 17 s.
        QCOMPARE(runSql(request, sql, SIZE_MAX).table.columns.at(1).cell(1).number(), 6);
    }
};

FAULTLINE_TEST(EventsTest)

} // namespace faultline::testing

#include "events_test.moc"
