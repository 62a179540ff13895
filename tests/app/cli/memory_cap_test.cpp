#include "core/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class MemoryCapTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    Run capped(const std::string& caps, const std::string& arguments) const {
        return runCommand("sh", {"-c", caps + "; exec timeout 20 \"$0\" " + arguments, programPath()}, "",
                          scratch_.path());
    }

private slots:
    void initTestCase() {
        scratch_.put("in/gemm.csv", "node,gpu0_tflops\nn1,1850\nn2,1851\nn3,1500\n");
        scratch_.put(
            "in/messages",
            "2026-03-01T10:00:00Z n2 kernel: NVRM: Xid (PCI:0000:06:00): 79, GPU has fallen off the bus.\n");
    }

    void workGoesOnWithoutThreads() {
        // A thread's stack is as large as `ulimit -s`, so none fits.
        const std::string caps = "ulimit -s 2000000 || exit 77; ulimit -v 1500000";
        const auto run = capped(caps, "verdicts in --format json");
        QVERIFY2(run.status != 77, "it needs a hard limit on the stack (ulimit -Hs) of 2 GB or more");
        COMPARE_TEXT(run.out, capped("true", "verdicts in --format json").out);
        VERIFY_CONTAINS(run.out, "Xid 79");
        QCOMPARE(capped(caps, "report in -o r.html").status, 0);
        VERIFY_CONTAINS(readFile(scratch_ / "r.html"), "base64,iVBORw0KGgo");
    }

    void aReportEndsUnderEveryCap() {
        int written = 0;
        for (int megabytes = 80; megabytes <= 320; megabytes += 6) {
            const auto cap = fmt::format("ulimit -v {}000", megabytes);
            // Below that, the system cannot load the program.
            if (capped(cap, "--version").status != 0) {
                continue;
            }
            for (const std::string form : {"html", "pdf"}) {
                const auto run = capped(cap, "report in -o r." + form);
                QVERIFY2(run.status == 0 || (run.status == 2 && contains(run.err, "faultline: ")),
                         fmt::format("{}, {}: status {}, {}", cap, form, run.status, run.err).c_str());
                written += run.status == 0 ? 1 : 0;
            }
        }
        QVERIFY(written > 0);
    }
};

FAULTLINE_TEST(MemoryCapTest)

} // namespace faultline::testing

#include "memory_cap_test.moc"
