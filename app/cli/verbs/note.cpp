#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/features/notes/feature.h"
#include "core/features/notes/notes.h"

namespace faultline::cli {
namespace {

void checkNote(const Note& note, const Snapshot& snapshot) {
    for (const auto& name : note.about.nodes) {
        if (!snapshot.findNode(name)) {
            fail("the case has no node called '{}'", name);
        }
    }
    if (!note.page.empty() && chapterOfPage(lower(note.page)) == nullptr) {
        fail("--pin: '{}' is not the title of a page with plots, such as Outliers or Failures", note.page);
    }
}

} // namespace

int runNote(Call& call) {
    std::string casePath;
    std::string verdict;
    std::string removed;
    Note note{now()};
    call.option("CASE", casePath, "", "The *.faultline case");
    call.option("TEXT", note.text, "", "The note. Without one, the notes are listed");
    call.option("--verdict", verdict, "drain|retest|monitor|healthy", "Overrule the verdict of the --nodes");
    call.option("--pin", note.page, "PAGE",
                "Put this page's plots of the selection in the report, under the note");
    call.option("--test", note.test, "ID", "With --pin Outliers, the test");
    call.option("--remove", removed, "N", "Remove the note with this number");
    Output output(call);
    ScopeOptions scope(call);
    call.parse();
    if (casePath.empty()) {
        fail("note needs a case: faultline note CASE TEXT --nodes HOSTLIST");
    }
    note.verdict = nodeActionNamed(verdict);
    const bool adds = !note.text.empty() || note.verdict || !note.page.empty();

    const auto opened =
        openCase(casePath, adds || !removed.empty() ? Workbench::Access::write : Workbench::Access::read);
    auto& workbench = *opened;
    const auto request = workbench.ask({}, workbench.settings());
    if (!removed.empty()) {
        const auto notes = notes::notesFor(request);
        const auto number = parseInteger(removed).value_or(0);
        if (number < 1 || number > std::ssize(*notes)) {
            fail("{}: it has no note number {}", casePath, removed);
        }
        removeNote(workbench.documents(), (*notes)[static_cast<std::size_t>(number - 1)]);
    }
    if (adds) {
        note.about = scope.get({});
        note.about.groups = scope.racksIn(*request.snapshot);
        checkNote(note, *request.snapshot);
        note.page = lower(note.page);
        keepNote(workbench.documents(), note);
    }
    output.print("notes", noteTable(notes::notesFor(request)));
    return exitDone;
}

} // namespace faultline::cli
