#include "core/base/text.h"
#include "tests/support/records_text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

/// The files of PBS, LSF and Grid Engine. 1743440355 is 2025-03-31 16:59:15 UTC.
class AccountingTest : public QObject {
    Q_OBJECT

    static std::string real(const char* name) { return readFile(realFile("jobs") / name); }

private slots:
    void pbsRecordsGiveHostsSlotsAndOutcomes() {
        Imported input(
            {{"20250331",
              "03/31/2025 10:59:15;Q;41.head;queue=q\n"
              "03/31/2025 10:59:15;E;41.head;user=a jobname=\"x y\" queue=q start=1743440355 end=1743443955 "
              "exec_host=n1/0*8+n2/0-3 Exit_status=0\n"
              "03/31/2025 10:59:15;E;42[7].head;user=b queue=q start=1743440415 end=1743440420 "
              "exec_host=n3/0+n3/1 Exit_status=1\n"
              "03/31/2025 10:59:15;E;42[].head;user=b queue=q start=1743440415 end=1743440420 Exit_status=1\n"
              "03/31/2025 10:59:15;E;43.head;user=a queue=q start=1743440475 end=1743440535 exec_host=n1/0 "
              "Exit_status=271\n"
              "03/31/2025 10:59:15;S;44.head;user=a queue=q start=1743440535 exec_host=n2/0\n"}});
        COMPARE_TEXT(jobLines(input),
                     "41 a COMPLETED 31 16:59..31 17:59 n[1-2]\n42_7 b FAILED 31 17:00..31 17:00 n3\n"
                     "43 a CANCELLED 31 17:01..31 17:02 n1\n44 a RUNNING 31 17:02..? n2");
        const auto& jobs = input.snapshot().records().jobs;
        QVERIFY(jobs[0].cpus == 12 && jobs[0].name == "x y" && jobs[1].cpus == 2 && jobs[2].signal == 15);
    }

    void aCutPbsRecordIsToldOfAndTheRestKept() {
        Imported input({{"acct", "03/31/2025 10:59:15;E;41.head;user=a start=1743440355 end=1743443955 "
                                 "exec_host=n1/0 Exit_status=0\n"
                                 "03/31/2025 10:59:15;E;42.head;user=a start=1743440355 end=17434"}});
        QCOMPARE(input.snapshot().records().jobs.size(), 1U);
        VERIFY_CONTAINS(input.warnings(), "acct:2");
    }

    NEEDS_REAL_FILES void lsfCountsSlotsInBothSpellings() {
        const auto text = real("xdmod_lsb.acct");
        const auto lines = split(text, '\n');
        Imported packed({{"lsb.acct", std::string(lines[0])}});
        Imported listed({{"lsb.acct", std::string(lines[1])}});
        COMPARE_TEXT(jobLines(listed), "404717 anonuser COMPLETED 13 19:52..14 07:05 host[1-4]");
        const auto& job = packed.snapshot().records().jobs.at(0);
        COMPARE_TEXT(packed.snapshot().list(job.nodes, 2).text(), "host1201-ib, host1234-ib and 6 more");
        QVERIFY(job.cpus == 128 && job.queue == "regular" && job.name == "abcde0040");
    }

    NEEDS_REAL_FILES void gridEngineCountsInSecondsOrMilliseconds() {
        const std::string first = "22947 jdoe COMPLETED 19 17:09..19 17:10 testhost";
        Imported sun({{"accounting", real("xdmod_sge_accounting")}});
        COMPARE_TEXT(jobLines(sun), first);
        Imported univa({{"accounting", real("xdmod_uge_accounting")}});
        COMPARE_TEXT(jobLines(univa), first + "\n4437956 gpuowner COMPLETED 09 15:53..09 19:27 gpuhost");
    }
};

FAULTLINE_TEST(AccountingTest)

} // namespace faultline::testing

#include "accounting_test.moc"
