// What a case must not hold, since it gets mailed.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/catalog/secrets.h"
#include "core/features/inputs/sources.h"
#include "core/features/logs/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/notes/notes.h"
#include "core/ingest/format.h"
#include "tests/support/log_samples.h"
#include "tests/support/samples.h"
#include "tests/support/stored.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class MailingTest : public QObject {
    Q_OBJECT

    using Access = Workbench::Access;

    struct Saved {
        explicit Saved(const Files& files) {
            for (const auto& [name, content] : files) {
                scratch.put("in/" + name, content);
            }
            outcome = workbench.import(std::array{scratch / "in"}, {}, progress, scratch.path());
        }

        Scratch scratch;
        std::filesystem::path path = scratch / "c.faultline";
        Workbench workbench{path, Access::create};
        Progress progress;
        std::vector<Source> outcome;
    };

    /// The first example of each kind, as lines.
    static std::vector<catalog::SecretExample> oneOfEachKind() {
        std::vector<catalog::SecretExample> examples;
        for (const auto& kind : catalog::secretList().kinds()) {
            if (kind.encoding == catalog::ByteEncoding::none) {
                examples.push_back(kind.examples.at(0));
            }
        }
        return examples;
    }

    /// The ways in which a secret gets into a file: above or below the tool's output or, if it takes one
    /// line, as a value or a key of its JSON.
    static std::vector<std::string> planted(const std::string& text, const std::string& secret) {
        std::vector<std::string> forms = {text + "\n" + secret + "\n", secret + "\n\n" + text};
        if (contains(text, "\":") && contains(text, "}") && !contains(secret, "\n")) {
            for (const auto& member : {R"("note":)" + toJson(secret), toJson(secret) + ":1"}) {
                forms.push_back(std::string(text).insert(text.rfind('}'), "," + member));
            }
        }
        return forms;
    }

private slots:
    void noKindOfSecretIsStoredFromAnyFormat() {
        const auto examples = oneOfEachKind();
        std::string complaints;
        for (const auto* format : ingest::formats()) {
            Files files;
            for (const auto& entry : std::filesystem::recursive_directory_iterator(
                     sourceFolder() / "tests/samples" / format->name)) {
                for (const auto& example :
                     entry.is_regular_file() ? examples : std::vector<catalog::SecretExample>()) {
                    for (auto& text : planted(readFile(entry.path()), example.text)) {
                        files.emplace_back(
                            fmt::format("{}/{}", files.size(), entry.path().filename().string()),
                            std::move(text));
                    }
                }
            }
            const Saved saved(files);
            const auto stored = everythingIn(saved.path);
            for (const auto& example : examples) {
                for (const auto& secret : example.secrets) {
                    complaints +=
                        contains(stored, secret) ? fmt::format("{} keeps {}\n", format->name, secret) : "";
                }
            }
            if (std::ranges::none_of(saved.outcome, [&](const Source& source) {
                    return source.format == format->name && source.usable() && source.blankedSecrets > 0;
                })) {
                complaints += fmt::format("{} was never read with a secret in it\n", format->name);
            }
        }
        QVERIFY2(complaints.empty(), complaints.c_str());
    }

    void blankingKeepsTheLinesAndIsCounted() {
        const auto log = [](std::string_view password) {
            return syslogOf(5'000) +
                   syslogLine(
                       5'000, "n1",
                       fmt::format("sudo: COMMAND=/usr/bin/ipmitool -U admin -P {} mc info", password)) +
                   syslogLine(5'001, "n1", "cron[7]: done");
        };
        Imported input({{"messages", log("EXAMPLEpw")}});
        QVERIFY(allText(*logOf(input)) == log("*********"));
        VERIFY_CONTAINS(input.warnings(), "messages: 1 secret blanked");
        // Its hash must not let a guess at the password be checked.
        COMPARE_TEXT(input.source().hash, Imported({{"messages", log("EXAMPLEpx")}}).source().hash);
        QCOMPARE(input.add({{"messages", log("EXAMPLEpw")}}).at(0).status, SourceStatus::duplicate);
    }

    void aSecretThatTheJournalWroteAsBytesIsBlankedInItsMessage() {
        // The message is as journalctl 252 printed it for ESC[32m+ export HF_TOKEN=EXAMPLEtoken1 ESC[0m.
        const auto journal = [](std::string_view token) {
            return fmt::format(R"({{"__REALTIME_TIMESTAMP":"1772359200000000","MESSAGE":[27,91,51,50,109,43,)"
                               "32,101,120,112,111,114,116,32,72,70,95,84,79,75,69,78,61,{},27,91,48,109{}],"
                               R"("_HOSTNAME":"n1"}})"
                               "\n",
                               token, token.starts_with("42") ? "     " : "");
        };
        Imported input({{"journal.json", journal("69,88,65,77,80,76,69,116,111,107,101,110,49")}});
        COMPARE_TEXT(input.source().format, "journal-json");
        COMPARE_TEXT(allText(*logOf(input)), journal("42,42,42,42,42,42,42,42,42,42,42,42,42"));
        VERIFY_CONTAINS(input.warnings(), "1 secret blanked");
    }

    void aColumnOfPasswordsIsNoLevelOfTheTopology() {
        Imported input(
            {{"racks.csv",
              "node,rack,password\nn1,r1,EXAMPLE1\nn2,r1,EXAMPLE1\nn3,r2,EXAMPLE22\nn4,r2,EXAMPLE22\n"}});
        COMPARE_TEXT(join(input.snapshot().topology().levels(), " "), "rack");
    }

    void aNoteLosesItsSecrets() {
        Workbench workbench;
        keepNote(workbench.documents(),
                 {.made = now(), .text = "reset with ipmitool -U admin -P EXAMPLEpw mc reset"});
        COMPARE_TEXT(notes::notesFor(workbench.ask({}, {}))->at(0).text,
                     "reset with ipmitool -U admin -P ********* mc reset");
    }

    void aSecretInUtf16OrInAnArchiveIsBlankedToo() {
        const auto text =
            "+ export HF_TOKEN=hf_EXAMPLEEXAMPLEEXAMPLEEXAMPLEEXAMPL\n" + NcclSample{"n[1-2]", 900}.text();
        std::string wide = "\xFF\xFE";
        std::ranges::for_each(text, [&](char c) { wide.append({c, '\0'}); });
        const Saved saved(
            {{"wide.out", wide}, {"jobs.tgz", archiveOf({{"slurm-1.out", text + "\n"}}, "tar", "gzip")}});
        COMPARE_TEXT(summarise(saved.outcome), "2 read, 2 secrets blanked");
        QVERIFY(!contains(everythingIn(saved.path), "EXAMPLE"));
    }

    void nothingIsStoredOfAFileThatWasNotRead() {
        const Saved saved({{"logins.csv", "box,who,word\nMARK1,admin,MARK2\nMARK3,admin,MARK4\n"},
                           {"bare.csv", "MARKa,MARKb,MARKc\nx1,5,7\nx2,6,8\n"},
                           {"marks.csv", "node,score,MARK5\nn1,\"1,234\",MARK6\n"},
                           {"bmcs", "10.0.0.1 n1 admin MARK8\n10.0.0.2 n2 admin MARK9\n"},
                           {"notes.txt", "Dear all, MARK7\n"},
                           {"g.csv", gemmTable({1850})}});
        QCOMPARE(std::ranges::count_if(saved.outcome, &Source::usable), 1);
        QVERIFY(!contains(everythingIn(saved.path), "MARK"));
    }

    void columnsAreAssignedLaterFromTheFileItself() {
        Saved saved({{"t.zip", archiveOf({{"d/a.csv", "box,x\nn1,1\n"}}, "zip")}});
        const auto assign = [&] {
            Workbench later(saved.path, Access::write);
            const auto waiting = later.ask({}, {}).snapshot->sources();
            QCOMPARE(later.previewTable(waiting.at(0))->rows.at(0).at(0), "n1");
            later.readAgain(
                waiting, [](ReadOptions& options) { options.map = {{"node", "box"}, {"value", "x"}}; },
                saved.progress);
            const auto snapshot = later.ask({}, {}).snapshot;
            COMPARE_TEXT(snapshot->quote(snapshot->records().measurements.at(0).readings.at(0).evidence).text,
                         "n1,1");
            QCOMPARE(snapshot->sources().size(), 1U);
        };
        const auto original = readFile(saved.scratch / "in/t.zip");
        saved.scratch.put("in/t.zip", archiveOf({{"d/a.csv", "box,x\nn1,2\n"}}, "zip"));
        VERIFY_REFUSES(assign(),
                       "a.csv: a file that was not read is not kept in the case, and this one has changed");
        std::filesystem::remove(saved.scratch / "in/t.zip");
        VERIFY_REFUSES(assign(), "no longer where it was");
        saved.scratch.put("in/t.zip", original);
        assign();
    }

    void aRemovedSourceLeavesNoBytes() {
        Files files = {{"keep/g.csv", gemmTable({1850, 1700})},
                       {"MARK/messages", syslogLine(0, "MARKhost", "cron[7]: MARK line")}};
        for (int table = 0; table < 60; ++table) {
            files.emplace_back(fmt::format("MARK/{}.csv", table),
                               metricTable(fmt::format("MARK{}", table), std::vector<double>(40, table)));
        }
        Saved saved(files);
        const auto snapshot = saved.workbench.ask({}, {}).snapshot;
        QVERIFY(contains(everythingIn(saved.path), "MARK line"));
        const auto run = runProgram({"remove", saved.path.string(), "in/MARK", "--format", "json"});
        COMPARE_TEXT(run.json()["sources"].items().at(0)["path"].text(), "in/keep/g.csv");
        QCOMPARE(run.json()["sources"].items().size(), 1U);
        QVERIFY(!contains(everythingIn(saved.path), "MARK"));
        COMPARE_TEXT(Workbench(saved.path, Access::read).noteOnOpening(), "");
    }

    void aBookmarkOnARemovedSourceKeepsOnlyItsNote() {
        Saved saved({{"messages", syslogLine(0, "n1", "cron[7]: MARK line")}});
        const auto snapshot = saved.workbench.ask({}, {}).snapshot;
        setBookmark(saved.workbench.documents(), *snapshot, {snapshot->sources().at(0).id, 1}, "look");
        saved.workbench.remove(snapshot->sources(), saved.progress);
        COMPARE_TEXT(logs::bookmarksFor(saved.workbench.ask({}, {}))->at(0).note, "look");
        QVERIFY(!contains(everythingIn(saved.path), "MARK"));
    }
};

FAULTLINE_TEST(MailingTest)

} // namespace faultline::testing

#include "mailing_test.moc"
