#include "tests/support/records_text.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class RealJobsTest : public QObject {
    Q_OBJECT

    static Files real(const std::string& name) { return {{"file", readFile(realFile("" + name))}}; }
    static std::ptrdiff_t failed(Imported& input) {
        return std::ranges::count(input.snapshot().records().jobs, "FAILED", &Job::state);
    }

private slots:
    NEEDS_REAL_FILES void aDayWithoutNodeLists() {
        const auto run = runProgram({"jobs", realFile("jobs/gcm_sacct_midnight.txt"), "--format", "json"});
        const auto result = run.json();
        QCOMPARE(result["jobs"].items().size(), 306U);
        QCOMPARE(std::ranges::count_if(result["jobs"].items(),
                                       [](const Value& job) { return job["state"].text() == "FAILED"; }),
                 259);
        VERIFY_CONTAINS(run.err, "no NodeList column");
    }

    NEEDS_REAL_FILES void xdmodsColumns() {
        Imported input(real("jobs/xdmod_sacct_phillips.log.gz"));
        QCOMPARE(input.snapshot().records().jobs.size(), 4285U);
        QCOMPARE(failed(input), 1717);
        QCOMPARE(input.snapshot().nodeCount(), 46U);
    }

    NEEDS_REAL_FILES void oddRecordsLoseNoLine() {
        for (const std::string name :
             {"gcm_sacct_multiline.txt", "gcm_sacct_invalid_utf8.txt", "gcm_sacct_all_fields.txt",
              "gcm_sacct_running_multichar_delim.txt", "xdmod_sacct_arrays.log",
              "vcell_sacct_terminal_states.txt", "gcm_sinfo_all.txt", "scontrol_nodes.txt",
              "scontrol_nodes_oneline_26.05.txt"}) {
            Imported input(real("jobs/" + name));
            COMPARE_TEXT(name + " " + std::string(termOf(input.source().status).key), name + " ok");
        }
        VERIFY_CONTAINS(Imported(real("jobs/gcm_sacct_invalid_lines.txt")).warnings(), "cut short");
    }

    NEEDS_REAL_FILES void thePublishedFaultTrace() {
        Imported input(real("failures/infinitehbd_fault_trace.json"));
        const auto& faults = input.snapshot().records().downtimes;
        QCOMPARE(faults.size(), 584U);
        QCOMPARE(input.snapshot().nodeCount(), 231U);
        QCOMPARE(std::ranges::count(faults, "Hardware Failure", &Downtime::category), 298);
        QCOMPARE(std::ranges::count(faults, "Software Failure", &Downtime::category), 24);
        QCOMPARE(std::ranges::count(faults, "Other Failure", &Downtime::category), 262);
        std::vector<double> days;
        days.reserve(faults.size());
        for (const auto& fault : faults) {
            days.push_back(std::chrono::duration<double>(fault.end.value() - fault.start).count() / 86400);
        }
        std::ranges::sort(days);
        VERIFY_NEAR((days[291] + days[292]) / 2, 0.8496, 1e-4);
    }

    NEEDS_REAL_FILES void aRailOptimisedFabric() {
        Imported input(real("topology/ibnetdiscover.out"));
        VERIFY_CONTAINS(input.warnings(), "40 switches and 582 adapters");
        // The hosts' names give eight racks, each with its own leaves.
        QCOMPARE(input.snapshot().topology().racks().size(), 8U);
    }
};

FAULTLINE_TEST(RealJobsTest)

} // namespace faultline::testing

#include "real_jobs.moc"
