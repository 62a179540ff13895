#include "core/base/text.h"
#include "core/features/failures/job_index.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class JobIndexTest : public QObject {
    Q_OBJECT

private slots:
    void aLongJobIsFoundBehindTheShortOnesThatSharedItsNode() {
        Imported files({{"sacct.txt", "JobID|State|Start|End|NodeList\n"
                                      "1|COMPLETED|2026-03-02T00:10:00|2026-03-02T00:20:00|n1\n"
                                      "2|COMPLETED|2026-03-02T00:30:00|2026-03-02T05:00:00|n[1-2]\n"
                                      "3|COMPLETED|2026-03-02T01:00:00|2026-03-02T01:10:00|n1\n"
                                      "4|COMPLETED|2026-03-02T02:00:00|2026-03-02T02:10:00|n1\n"
                                      "5|COMPLETED|2026-03-02T06:00:00|2026-03-02T07:00:00|n1\n"}});
        const auto& snapshot = files.snapshot();
        const failures::JobIndex index(snapshot, 1);
        const auto jobsBetween = [&](double first, double last) {
            std::vector<std::string> ids;
            index.during(*snapshot.findNode("n1"), {atMinute(first), atMinute(last)},
                         [&](const auto& each) { ids.push_back(snapshot.records().jobs[each.job].id); });
            return join(ids, " ");
        };
        COMPARE_TEXT(jobsBetween(0, 5), "");
        COMPARE_TEXT(jobsBetween(20, 30), "2 1");
        COMPARE_TEXT(jobsBetween(125, 125), "4 2");
        COMPARE_TEXT(jobsBetween(200, 210), "2");
        COMPARE_TEXT(jobsBetween(310, 350), "");
        COMPARE_TEXT(jobsBetween(0, 500), "5 4 3 2 1");
        COMPARE_TEXT(jobsBetween(430, 500), "");
        QCOMPARE(index.size(), 6U);
        QCOMPARE(failures::JobIndex(snapshot, 2).size(), 2U);
    }
};

FAULTLINE_TEST(JobIndexTest)

} // namespace faultline::testing

#include "job_index_test.moc"
