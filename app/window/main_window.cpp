#include "app/window/main_window.h"

#include "app/window/activity.h"
#include "app/window/columns_dialog.h"
#include "app/window/source_dialog.h"
#include "app/window/welcome.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/bisect/feature.h"
#include "core/features/inputs/sources.h"
#include "core/present/window_words.h"
#include "views/pages/registry.h"
#include "views/panels/inspector.h"
#include "views/panels/search_box.h"
#include "views/panels/selection_bar.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::window {

using views::OpenCase;
using views::pageChoice;
using views::Workspace;

MainWindow::MainWindow()
    : commands_(new Commands(workspace_, this)), screens_(new QStackedWidget),
      view_(new WorkbenchView(workspace_)), banner_(&view_->banner()),
      simulated_(views::plainLabel(tr("Simulated data"))) {
    setWindowIcon(QIcon(":/icons/faultline.svg"));
    setAcceptDrops(true);
    resize(QSize(1366, 740).boundedTo(screen()->availableSize()));
    buildToolBar();
    screens_->addWidget(new Welcome(*commands_, workspace_));
    screens_->addWidget(view_);
    setCentralWidget(screens_);
    simulated_->setObjectName("simulated");
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(new views::SelectionBar(workspace_), 1);
    auto* activity = new Activity(workspace_.file().work());
    statusBar()->addPermanentWidget(activity);
    statusBar()->addPermanentWidget(simulated_);
    activity->hide();

    auto* file = &workspace_.file();
    connect(&workspace_, &Workspace::requestChanged, this, &MainWindow::followCase);
    workspace_.results().follow<bisect::bisectionsFor>(this, [this] { followCase(); });
    connect(&workspace_, &Workspace::choiceChanged, this, &MainWindow::followCase);
    connect(&workspace_, &Workspace::failed, this,
            [this](const QString& message) { views::showError(this, message); });
    connect(&workspace_, &Workspace::revealed, this,
            [this](Evidence place) { // One at a time, or clicking through a plot would bury the window.
                for (auto* earlier : findChildren<SourceDialog*>()) {
                    earlier->close();
                }
                (new SourceDialog(workspace_, place, this))->show();
            });
    connect(file, &OpenCase::opened, this, [this, file] {
        banner_->hide();
        if (const auto workbench = file->workbench(); !workbench->noteOnOpening().empty()) {
            banner_->announce(qs(file->title() + ": " + workbench->noteOnOpening()), tr("Sources…"),
                              [this] { view_->showSourceDetails(); });
        }
    });
    connect(file, &OpenCase::saved, this, &MainWindow::followCase);
    connect(file, &OpenCase::imported, this,
            [this](const std::vector<Source>& outcome) { justImported_ = outcome; });
    connect(file, &OpenCase::exported, this, [this](const QString& path) {
        banner_->announce(tr("Wrote %1").arg(path), tr("Open"),
                          [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); });
    });
    followCase();
}

MainWindow::~MainWindow() {
    // The views refer to the workspace, so they go before it does.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
}

void MainWindow::buildToolBar() {
    auto* menus = new QMenuBar;
    menus->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    commands_->fillMenus(*menus, *view_);
    auto* search = new views::SearchBox(workspace_);
    search->setFixedWidth(360);
    search->setAcceptDrops(false);
    connect(commands_, &Commands::searchWanted, search, [search] {
        search->setFocus();
        search->selectAll();
    });
    auto* import = views::makeButton("", tr("Import…"), commands_, &Commands::importFiles);
    export_ = views::makeButton("exportReport", tr("Export report"), commands_, &Commands::exportReport);
    export_->setProperty("primary", true);

    const auto spacer = [] {
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        return gap;
    };
    auto* bar = addToolBar(tr("Main"));
    bar->setMovable(false);
    bar->setContextMenuPolicy(Qt::PreventContextMenu);
    for (auto* widget : std::initializer_list<QWidget*>{menus, spacer(), search, spacer(), import, export_}) {
        bar->addWidget(widget);
    }
}

void MainWindow::start(const cli::WindowRequest& request) {
    if (request.demo) {
        workspace_.openDemo();
        return;
    }
    commands_->take(request.inputs, request.options);
    workspace_.edit(tr("command-line options"), [&](views::ViewState& state) {
        if (request.adjust) {
            request.adjust(state.settings);
        }
        state.scope = request.scope == Scope() ? state.scope : request.scope;
        state.asOf = request.scope.until ? request.scope.until : state.asOf;
    });
}

void MainWindow::followCase() {
    const auto& file = workspace_.file();
    const auto bisections = workspace_.results().of<bisect::bisectionsFor>();
    const bool empty = workspace_.snapshot().sources().empty() && (!bisections || bisections->empty());
    const auto standing = file.path().empty()
                              ? tr(" (not saved)")
                              : (file.isReadOnly() ? tr(" (read-only: changes are not kept)") : "");
    setWindowTitle(empty && file.path().empty() ? "Faultline" : qs(file.title()) + standing + " – Faultline");
    screens_->setCurrentIndex(empty && workspace_.choice(pageChoice).empty() ? 0 : 1);
    export_->setEnabled(!empty);
    simulated_->setVisible(workspace_.snapshot().simulated());
    if (!justImported_.empty() && !empty) {
        tellOfImport(troubledFirst(std::exchange(justImported_, {})));
    }
}

void MainWindow::tellOfImport(const std::vector<Source>& outcome) {
    banner_->hide();
    if (outcome.front().status == SourceStatus::ok) {
        return;
    }
    // The banner names the file that its button is for.
    const auto unassigned = std::ranges::find_if(outcome, &Source::needsColumns);
    const auto named = withWindowWords(unassigned != outcome.end() ? *unassigned : outcome.front());
    // What was skipped has a line, and matters more than what was assumed of the whole file.
    auto notes = notesOn(named);
    std::ranges::stable_partition(notes, [](const std::string& note) { return note.starts_with("line "); });
    const auto message =
        qs((outcome.size() > 1 ? summarise(outcome) + ". " : "") + std::string(named.name()) + ": " +
           shortened(named.needsColumns ? briefly(named) : notes.at(0), 200));
    if (unassigned == outcome.end()) {
        banner_->announce(message, tr("Details…"), [this] { view_->showSourceDetails(); });
        return;
    }
    // Sources are found by path: a reading that failed leaves the earlier one, with another id, in its place.
    const auto assign = [this, path = unassigned->path] {
        const auto& sources = workspace_.snapshot().sources();
        if (const auto found = std::ranges::find(sources, path, &Source::path); found != sources.end()) {
            ColumnsDialog::offer(workspace_, *found, this);
        }
    };
    banner_->announce(message, tr("Assign columns…"), assign);
    if (std::ranges::none_of(outcome, &Source::usable)) {
        QTimer::singleShot(0, this, assign);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const auto paths = mapped(filtered(event->mimeData()->urls(), &QUrl::isLocalFile),
                              [](const QUrl& url) { return pathOf(url.toLocalFile()); });
    event->acceptProposedAction();
    commands_->take(paths);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(commands_->mayLeaveCase());
    if (event->isAccepted()) {
        workspace_.flush();
    }
}

} // namespace faultline::window
