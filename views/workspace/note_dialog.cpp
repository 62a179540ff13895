#include "views/workspace/note_dialog.h"

#include "core/base/text.h"
#include "core/features/notes/notes.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {

void editNote(Workspace& workspace, const Note& note, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(note.page.empty() ? QObject::tr("Note")
                                             : QObject::tr("Pin this view for the report"));
    const auto about = qs(note.about == Scope() ? "the whole case" : shortened(note.about.describe(), 300));
    auto* subject = wrappedLabel(
        note.page.empty()
            ? QObject::tr("On %1").arg(about)
            : QObject::tr("The report will show the plots of the %1 page for %2, under these words.")
                  .arg(qs(pinnedPageOf(note)), about));
    auto* text = named<QPlainTextEdit>("noteText");
    text->setTabChangesFocus(true);
    auto* verdict = named<QComboBox>("noteVerdict");
    verdict->addItem(QObject::tr("As the evidence has it"));
    for (const auto action :
         {NodeAction::drain, NodeAction::retest, NodeAction::monitor, NodeAction::healthy}) {
        verdict->addItem(qs(termOf(action).label));
    }
    verdict->setCurrentIndex(note.verdict ? static_cast<int>(*note.verdict) + 1 : 0);
    auto* overruling = labelled("Verdict", verdict);
    auto* buttons = dialogButtons(dialog, QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    layOutColumn(dialog, {subject, text, overruling, buttons});
    overruling->setVisible(note.page.empty() && !note.about.nodes.empty());

    auto* save = buttons->button(QDialogButtonBox::Save);
    save->setEnabled(false);
    QObject::connect(text, &QPlainTextEdit::textChanged, save,
                     [text, save] { save->setEnabled(!text->toPlainText().trimmed().isEmpty()); });
    text->setPlainText(qs(note.text));
    QObject::connect(dialog, &QDialog::accepted, &workspace, [&workspace, note, text, verdict] {
        auto written = note;
        written.text = text->toPlainText().trimmed().toStdString();
        written.verdict = verdict->currentIndex() > 0
                              ? std::optional(static_cast<NodeAction>(verdict->currentIndex() - 1))
                              : std::nullopt;
        workspace.change(
            [written](Workbench& workbench, const Settings&) { keepNote(workbench.documents(), written); });
    });
    guardTypedText(dialog, [text, save, before = qs(note.text)] {
        return save->isEnabled() && text->toPlainText() != before;
    });
    text->setFocus();
    dialog->resize(460, 260);
    dialog->open();
}

Note noteOnFocus(const Workspace& workspace) {
    const auto& focus = workspace.state().focus;
    Note note{now()};
    if (!focus.outages.empty()) {
        for (const auto& [node, start] : focus.outages) {
            note.about.since = std::min(note.about.since.value_or(start), start);
            note.about.until = std::max(note.about.until.value_or(start), start);
            if (std::ranges::count(note.about.nodes, node) == 0) {
                note.about.nodes.push_back(node);
            }
        }
    } else if (workspace.focus().kind == Ref::Kind::node) {
        note.about.nodes = {focus.name};
    } else if (workspace.focus().kind == Ref::Kind::group) {
        note.about.groups = {{focus.level, focus.name}};
    } else {
        note.about = workspace.state().scope;
    }
    return note;
}

} // namespace faultline::views
