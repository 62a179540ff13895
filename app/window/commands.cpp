#include "app/window/commands.h"

#include "app/window/command_palette.h"
#include "app/window/help_dialog.h"
#include "app/window/preferences.h"
#include "app/window/pull_dialog.h"
#include "app/window/report_dialog.h"
#include "app/window/settings_dialog.h"
#include "app/window/workbench_view.h"
#include "core/base/ranges.h"
#include "core/base/version.h"
#include "core/cluster/hostlist.h"
#include "core/features/bisect/feature.h"
#include "core/features/notes/notes.h"
#include "core/workbench/demo_case.h"
#include "core/workbench/profile.h"
#include "views/plots/qt_text.h"
#include "views/widgets/prompts.h"
#include "views/workspace/note_dialog.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::window {

using views::askWhereToSave;

Commands::Commands(views::Workspace& workspace, QWidget* window)
    : QObject(window), workspace_(&workspace), window_(window) {
    connect(&workspace.file(), &views::OpenCase::opened, this, &Commands::listRecentCases);
    connect(&workspace.file(), &views::OpenCase::saved, this, &Commands::listRecentCases);
}

void Commands::fillMenus(QMenuBar& bar, WorkbenchView& view) {
    const auto add = [this](QMenu* menu, const char* name, const QString& text, const QKeySequence& keys,
                            auto action) {
        auto* item = menu->addAction(text, keys, this, action);
        item->setObjectName(name);
        return item;
    };
    auto* file = bar.addMenu(tr("&File"));
    add(file, "new", tr("&New case"), QKeySequence::New, [this] {
        if (mayLeaveCase()) {
            workspace_->open({});
        }
    });
    add(file, "open", tr("&Open case…"), QKeySequence::Open, &Commands::openCase);
    recent_ = file->addMenu(tr("Open &recent"));
    listRecentCases();
    add(file, "saveAs", tr("&Save case as…"), QKeySequence::Save, &Commands::saveCaseAs);
    file->addSeparator();
    add(file, "import", tr("&Import files…"), Qt::CTRL | Qt::Key_I, &Commands::importFiles);
    add(file, "importFolder", tr("Import a &folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_I,
        &Commands::importFolder);
    add(file, "pull", tr("P&ull from a server…"), {}, &Commands::pullFromServer);
    add(file, "export", tr("&Export report…"), Qt::CTRL | Qt::Key_E, &Commands::exportReport);
    file->addSeparator();
    add(file, "loadProfile", tr("&Load profile…"), {}, &Commands::loadProfile);
    add(file, "saveProfile", tr("Save &profile…"), {}, &Commands::saveProfile);
    file->addSeparator();
    add(file, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { window_->close(); });

    auto* edit = bar.addMenu(tr("&Edit"));
    auto& history = workspace_->history();
    for (const auto& [action, keys] : {std::pair{history.createUndoAction(this), QKeySequence::Undo},
                                       {history.createRedoAction(this), QKeySequence::Redo}}) {
        action->setShortcuts(keys);
        edit->addAction(action);
    }
    edit->addSeparator();
    add(edit, "find", tr("&Find"), QKeySequence::Find, &Commands::searchWanted);
    add(edit, "clearSelection", tr("&Clear the selection"), Qt::Key_Escape, [this, &view] {
        if (!view.shrinkCard()) {
            workspace_->edit(tr("change of selection"),
                             [](views::ViewState& state) { state = {state.settings}; });
        }
    });
    add(edit, "copyHostlist", tr("Copy the selection as &hostlist"), {}, &Commands::copyHostlist);
    add(edit, "note", tr("Write a &note…"), Qt::CTRL | Qt::SHIFT | Qt::Key_N,
        [this] { views::editNote(*workspace_, views::noteOnFocus(*workspace_), window_); });
    add(edit, "settings", tr("&Settings and topology…"), Qt::CTRL | Qt::Key_Comma,
        [this] { (new SettingsDialog(*workspace_, window_))->open(); });

    auto* looks = bar.addMenu(tr("&View"));
    add(looks, "palette", tr("&Command palette…"), {}, [this, &bar] {
        (new CommandPalette(bar, *workspace_, window_))->show();
    })->setShortcuts({Qt::CTRL | Qt::Key_K, Qt::CTRL | Qt::SHIFT | Qt::Key_P});
    view.fillMenus(*looks, *bar.addMenu(tr("&Go")));
    auto* dark =
        add(looks, "dark", tr("&Dark theme"), Qt::CTRL | Qt::Key_D, [](bool on) { preferDarkTheme(on); });
    dark->setCheckable(true);
    dark->setChecked(prefersDarkTheme());

    auto* help = bar.addMenu(tr("&Help"));
    add(help, "help", tr("Help on this &page"), Qt::Key_F1,
        [this, &view] { showHelp(view.isVisible() ? view.manualOfPage() : "inputs"); });
    add(help, "keys", tr("The window and its &keys"), {}, [this] { showHelp("window"); });
    add(help, "glossary", tr("&Glossary"), {}, [this] { showHelp("glossary"); });
    help->addSeparator();
    add(help, "demo", tr("Open the &demo"), {}, &Commands::openDemo);
    add(help, "about", tr("&About Faultline"), {}, &Commands::about);

    // The window holds each action too, so that its shortcut works wherever the menu bar is put.
    for (const auto* title : bar.actions()) {
        window_->addActions(title->menu()->actions());
    }
}

void Commands::listRecentCases() {
    if (const auto& path = workspace_->file().path(); !path.empty()) {
        addRecentCase(path);
    }
    for (auto* old : recent_->actions()) {
        recent_->removeAction(old);
        old->deleteLater();
    }
    for (const auto& path : recentCases()) {
        recent_->addAction(QDir::toNativeSeparators(path).replace('&', "&&"), this, [this, path] {
            if (mayLeaveCase()) {
                workspace_->open(pathOf(path));
            }
        });
    }
    recent_->setEnabled(!recent_->isEmpty());
}

void Commands::copyHostlist() {
    const auto& snapshot = workspace_->snapshot();
    const ScopeFilter filter(workspace_->state().scope, snapshot);
    const auto hosts = filter.hasEveryNode() && workspace_->focus()
                           ? views::hostsOf(workspace_->focus(), snapshot)
                           : snapshot.names(indexesWhere<NodeId>(
                                 snapshot.nodeCount(), [&](NodeId node) { return filter.has(node); }));
    views::copyAndTell(qs(compressHostlist(hosts)), window_);
}

void Commands::showHelp(std::string_view topic) {
    auto* help = window_->findChild<HelpDialog*>();
    help = help != nullptr ? help : new HelpDialog(window_);
    help->showTopic(qs(topic));
    help->show();
    help->activateWindow();
}

void Commands::take(const views::OpenCase::Paths& paths, const ReadOptions& options) {
    if (paths.size() == 1 && Workbench::isCase(paths[0])) {
        if (mayLeaveCase()) {
            workspace_->open(paths[0]);
        }
    } else if (!paths.empty()) {
        addToCase(tr("these files"), [this, paths, options] { workspace_->file().import(paths, options); });
    }
}

void Commands::pullFromServer() {
    auto* dialog = new PullDialog(*workspace_, window_);
    connect(dialog, &PullDialog::chosen, this, [this](const pull::Wanted& wanted) {
        addToCase(tr("the server's answer"), [this, wanted] { pullInto(workspace_->file(), wanted); });
    });
    dialog->open();
}

void Commands::addToCase(const QString& what, const std::function<void()>& add) {
    if (!workspace_->snapshot().simulated() && workspace_->file().title() != demoTitle()) {
        add();
        return;
    }
    auto* box =
        new QMessageBox(QMessageBox::Question, tr("Import"),
                        tr("The open case holds simulated data. Should %1 start a new case?").arg(what),
                        QMessageBox::Cancel, window_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    auto* apart = box->addButton(tr("Start a new case"), QMessageBox::AcceptRole);
    auto* mixed = box->addButton(tr("Add to the simulated case"), QMessageBox::ActionRole);
    box->setDefaultButton(apart);
    connect(mixed, &QPushButton::clicked, this, add);
    // Queued, so that this box has closed before another asks about saving.
    connect(
        apart, &QPushButton::clicked, this,
        [this, add] {
            if (mayLeaveCase()) {
                workspace_->open({});
                add();
            }
        },
        Qt::QueuedConnection);
    box->open();
}

void Commands::importFiles() {
    take(mapped(QFileDialog::getOpenFileNames(window_, tr("Import files and archives")), pathOf));
}

void Commands::importFolder() {
    if (const auto folder = QFileDialog::getExistingDirectory(window_, tr("Import a folder"));
        !folder.isEmpty()) {
        take({pathOf(folder)});
    }
}

void Commands::openCase() {
    const auto name =
        QFileDialog::getOpenFileName(window_, tr("Open case"), {}, tr("Cases (*.faultline);;All files (*)"));
    if (!name.isEmpty() && mayLeaveCase()) {
        workspace_->open(pathOf(name));
    }
}

void Commands::openDemo() {
    if (mayLeaveCase()) {
        workspace_->openDemo();
    }
}

bool Commands::saveCaseAs() {
    const auto name = askWhereToSave(window_, tr("Save case"), qs(workspace_->file().title()) + ".faultline",
                                     {tr("Case (*.faultline)")});
    if (!name.isEmpty()) {
        workspace_->saveAs(pathOf(name));
    }
    return !name.isEmpty();
}

bool Commands::mayLeaveCase() {
    const auto& sources = workspace_->snapshot().sources();
    const auto lacks = [this](std::string_view key) {
        return workspace_->file().workbench()->document(key).items().empty();
    };
    const bool untouchedDemo = std::ranges::all_of(sources, &Source::simulated) &&
                               workspace_->history().count() == 0 && lacks(notesDocument);
    const bool nothingToLose = sources.empty() ? lacks(bisect::bisectionsDocument) : untouchedDemo;
    if (!workspace_->file().path().empty() || nothingToLose) {
        return true;
    }
    const auto answer = QMessageBox::question(
        window_, tr("Unsaved case"), tr("This case has not been saved. Save it?"),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer == QMessageBox::Save && saveCaseAs()) {
        workspace_->flush();
        return !workspace_->file().path().empty();
    }
    return answer == QMessageBox::Discard;
}

void Commands::exportReport() {
    (new ReportDialog(*workspace_, window_))->open();
}

void Commands::loadProfile() {
    const auto name =
        QFileDialog::getOpenFileName(window_, tr("Load profile"), {}, tr("Profiles (*.toml);;All files (*)"));
    if (!name.isEmpty()) {
        workspace_->edit(tr("loading of a profile"),
                         [&](views::ViewState& state) { applyProfile(pathOf(name), state.settings); });
    }
}

void Commands::saveProfile() {
    const auto name = askWhereToSave(window_, tr("Save profile"), "profile.toml", {tr("Profile (*.toml)")});
    if (!name.isEmpty()) {
        views::runOrShowError(window_, [&] { writeProfile(pathOf(name), workspace_->settings()); });
    }
}

void Commands::about() {
    QMessageBox::about(
        window_, tr("About Faultline"),
        tr("<b>Faultline %1</b><p>Which nodes are bad, why, and what to do.</p>"
           "<p>Free software under the GNU General Public License, version 3 or later, with no warranty.</p>")
            .arg(qs(version())));
}

} // namespace faultline::window
