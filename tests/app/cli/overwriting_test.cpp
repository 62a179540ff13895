#include "core/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class OverwritingTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view results = "node,gpu0_tflops\nn1,1850\nn2,1851\nn3,1852\n";

    /// `f` is the program.
    static Run shell(const Scratch& scratch, const std::string& script) {
        return runCommand("sh", {"-c", "umask 022; f() { \"$0\" \"$@\"; }; " + script, programPath()}, "",
                          scratch.path());
    }

private slots:
    void noOutputReplacesAnInput() {
        const Scratch scratch;
        const Files files = {{"in/gemm.csv", std::string(results)},
                             {"in/deep/notes.md", "# Ask Ann about n2\n"},
                             {"in/broken.json", "{\"node\": "},
                             {"far/linked.csv", "node,score\nn1,1\nn2,2\n"},
                             {"far/folder/more.csv", "node,speed\nn1,1\nn2,2\n"},
                             {"mine.toml", "# My own\n"}};
        for (const auto& [name, text] : files) {
            scratch.put(name, text);
        }
        QCOMPARE(shell(scratch, "ln -s ../far/linked.csv ../far/folder in && ln -s . in/loop && ln -s "
                                "in/gemm.csv soft.csv && "
                                "ln in/gemm.csv hard.csv && cd in && f import ../c.faultline .")
                     .status,
                 0);
        for (const auto* script : {"cd in; f report . -o gemm.csv",
                                   "f report in -o in/deep/notes.md",
                                   "f report in -o in/broken.json",
                                   "f report in -o far/linked.csv",
                                   "f report in -o far/folder/more.csv",
                                   "f report in -o soft.csv",
                                   "f report in -o hard.csv",
                                   "f report - -o in/gemm.csv < in/gemm.csv",
                                   "f report in -o r.md --key in/gemm.csv",
                                   "f report c.faultline -o in/gemm.csv",
                                   "f report c.faultline -o soft.csv",
                                   "f report c.faultline -o in/deep/notes.md",
                                   "f report c.faultline -o r.md --key c.faultline",
                                   "f report in -o r.md --faults mine.toml --key mine.toml",
                                   "f settings in -o in/gemm.csv",
                                   "f predict in --save-model in/broken.json",
                                   "f baselines in --make mine -o in/deep/notes.md",
                                   "f health script --checks mine.toml -o mine.toml",
                                   "f health script c.faultline -o c.faultline",
                                   "f health script c.faultline -o in/gemm.csv"}) {
            const auto run = shell(scratch, script);
            QVERIFY2(run.status == 2 && contains(run.err, "it is also an input"),
                     (script + (": " + run.err)).c_str());
        }
        for (const auto& [name, text] : files) {
            COMPARE_TEXT(readFile(scratch / name), text);
        }
    }

    void ownOutputIsWrittenAgain() {
        const Scratch scratch;
        scratch.put("gemm.csv", results);
        scratch.put("r.md", "");
        const auto run =
            shell(scratch, "set -e; for round in 1 2; do "
                           "for form in md csv json xlsx html pdf; do f report . -o r.$form; done; "
                           "f report * -o p.md --key key.csv; f settings . -o profile.toml; "
                           "f baselines . --make b$round -o baselines.toml; done");
        QVERIFY2(run.status == 0, run.err.c_str());
        VERIFY_CONTAINS(shell(scratch, "f report r.csv --as table -o r.csv").err, "it is also an input");
    }

    void theDemoReplacesOnlySimulatedFiles() {
        const Scratch scratch;
        QCOMPARE(shell(scratch, "f demo -o d && f demo -o d --seed 2").status, 0);
        scratch.put("real/topology.csv", "node,rack\nn1,r1\n");
        VERIFY_CONTAINS(shell(scratch, "f demo -o real").err, "topology.csv: it is not simulated");
        COMPARE_TEXT(shell(scratch, "ls real; cat real/*").out, "topology.csv\nnode,rack\nn1,r1\n");
    }

    void theKeyIsPrivateAndIsNotTheReport() {
        const Scratch scratch;
        scratch.put("gemm.csv", results);
        QCOMPARE(shell(scratch, "f report gemm.csv -o r.md --key key.csv").status, 0);
        QCOMPARE(std::filesystem::status(scratch / "key.csv").permissions(), std::filesystem::perms{0600});
        for (const auto* script : {"f report gemm.csv -o r.csv --key ./r.csv",
                                   "ln -s r.csv link.csv; f report gemm.csv -o r.csv --key link.csv"}) {
            VERIFY_CONTAINS(shell(scratch, script).err, "name the same file");
            QVERIFY(!std::filesystem::exists(scratch / "r.csv"));
        }
    }

    void aPrivateScriptStaysPrivate() {
        const Scratch scratch;
        QCOMPARE(
            shell(scratch, "f health script -o h.sh && chmod 600 h.sh && f health script -o h.sh").status, 0);
        QCOMPARE(std::filesystem::status(scratch / "h.sh").permissions(), std::filesystem::perms{0700});
    }
};

FAULTLINE_TEST(OverwritingTest)

} // namespace faultline::testing

#include "overwriting_test.moc"
