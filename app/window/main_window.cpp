#include "app/window/main_window.h"

#include "app/window/activity.h"
#include "app/window/columns_dialog.h"
#include "app/window/source_dialog.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/bisect/feature.h"
#include "core/features/inputs/sources.h"
#include "views/pages/registry.h"
#include "views/panels/inspector.h"
#include "views/panels/search_box.h"
#include "views/panels/selection_bar.h"
#include "views/panels/time_overview.h"
#include "views/panels/topology_panel.h"
#include "views/plots/qt_text.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"
#include "views/workspace/note_dialog.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::window {

using views::OpenCase;
using views::pageChoice;
using views::Workspace;

MainWindow::MainWindow()
    : commands_(new Commands(workspace_, this)), screens_(new QStackedWidget), banner_(new Banner),
      simulated_(views::plainLabel(tr("Simulated data"))) {
    setWindowIcon(QIcon(":/icons/faultline.svg"));
    setAcceptDrops(true);
    resize(1366, 740);
    buildToolBar();
    screens_->addWidget(buildWelcome());
    screens_->addWidget(buildWorkbench());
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
                              [this] { sources_->showDetails(); });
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
    commands_->fillMenus(*menus);
    auto* search = new views::SearchBox(workspace_);
    search->setFixedWidth(380);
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

QWidget* MainWindow::buildWelcome() {
    auto* welcome =
        new views::EmptyState(tr("Drop results and logs here"),
                              tr("Files, folders and archives, as the tools wrote them. Faultline works out "
                                 "what each is, and nothing leaves this machine."),
                              tr("GEMM        gpu_test.*.out, a column a GPU\n"
                                 "NCCL        nccl-tests and rccl-tests, text or JSON\n"
                                 "Thermal     thermal_test.*.out\n"
                                 "Any metric  SuperBench, CSV, TSV, JSON Lines\n"
                                 "Logs        syslog, journalctl, dmesg, Slurm, IPMI SEL\n"
                                 "Jobs        sacct; the accounting files of PBS, LSF and Grid Engine\n"
                                 "Failures    sinfo -R, sacctmgr show event, any table of failures\n"
                                 "Checks      NHC, nvidia-smi -q, ibstat, dcgmi diag, gpu-burn\n"
                                 "Telemetry   CSV of sensors, nvidia-smi, ipmitool sdr, Prometheus\n"
                                 "Topology    node,rack CSV; topology.conf; ClusterUUID listing"));
    const std::initializer_list<std::pair<QString, void (Commands::*)()>> choices = {
        {tr("Import files…"), &Commands::importFiles},
        {tr("Import a folder…"), &Commands::importFolder},
        {tr("Open a case…"), &Commands::openCase},
        {tr("Try the demo"), &Commands::openDemo}};
    for (const auto& [text, command] : choices) {
        auto* button = views::makeButton("", text, commands_, command);
        button->setProperty("primary", command == &Commands::importFiles);
        welcome->addButton(button);
    }
    welcome->addButton(views::makeButton("bisectFromScratch", tr("Bisect nodes"), this, [this] {
        workspace_.choose(pageChoice, std::string(page::bisection.key));
    }));
    return welcome;
}

QWidget* MainWindow::buildPages() {
    auto* tabs = views::named<QTabWidget>("pages");
    const auto pages = views::allPages();
    const auto idOf = [pages](int tab) { return std::string(pages[static_cast<std::size_t>(tab)].name.key); };
    for (const auto& entry : pages) {
        tabs->addTab(entry.make(workspace_), qs(entry.name.label));
    }
    for (int page = 0; page < std::min(tabs->count(), 10); ++page) {
        new QShortcut(QKeySequence(QString("Ctrl+%1").arg((page + 1) % 10)), tabs,
                      [tabs, page] { tabs->setCurrentIndex(page); });
    }
    auto* pin = views::quietButton("pinView", tr("Pin to report…"), this, [this, tabs, idOf] {
        const auto& state = workspace_.state();
        views::editNote(workspace_,
                        {.made = now(),
                         .about = state.scope,
                         .page = idOf(tabs->currentIndex()),
                         .test = workspace_.choice(views::shownTestChoice),
                         .lines = state.lines},
                        this);
    });
    pin->setToolTip(tr("Put this page's plots of the selection in the report, with a note"));
    tabs->setCornerWidget(pin);
    connect(tabs, &QTabWidget::currentChanged, pin,
            [idOf, pin](int page) { pin->setEnabled(chapterOfPage(idOf(page)) != nullptr); });
    connect(tabs, &QTabWidget::currentChanged, this, [this, idOf](int page) {
        // With no choice, an empty case shows the welcome.
        if (page > 0 || !workspace_.choice(pageChoice).empty()) {
            workspace_.choose(pageChoice, idOf(page));
        }
    });
    connect(&workspace_, &Workspace::choiceChanged, tabs, [this, tabs, idOf] {
        for (int page = 0; page < tabs->count(); ++page) {
            if (const auto chosen = workspace_.choice(pageChoice);
                chosen.empty() ? page == 0 : idOf(page) == chosen) {
                tabs->setCurrentIndex(page);
            }
        }
    });

    return views::inColumn({banner_, new views::TimeOverview(workspace_), {tabs, 1}},
                           {.margins = views::noMargins, .spacing = 0});
}

QWidget* MainWindow::buildWorkbench() {
    sources_ = new views::SourcesPanel(workspace_);
    auto* heading = views::plainLabel(tr("Topology"), "heading");
    heading->setContentsMargins(8, 0, 0, 0);
    auto* left = new QFrame;
    left->setProperty("side", true);
    auto* panes = views::splitDown({{new views::TopologyPanel(workspace_), 3}, {sources_, 2}});
    views::layOutColumn(left, {heading, {panes, 1}}, {.margins = {2, 9, 0, 0}});

    auto* columns = views::splitAcross({{left, 1}, {buildPages(), 1}, {new views::Inspector(workspace_), 1}});
    columns->setObjectName("columns");
    columns->setHandleWidth(1);
    for (const int side : {0, 2}) {
        columns->setStretchFactor(side, 0);
        columns->setCollapsible(side, true);
    }
    columns->setSizes({200, 900, 264});
    return columns;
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
    const auto& worst = outcome.front();
    if (worst.status == SourceStatus::ok) {
        return;
    }
    const auto message =
        qs((outcome.size() > 1 ? summarise(outcome) + ". " : "") + std::string(worst.name()) + ": " +
           shortened(worst.needsColumns ? briefly(worst) : notesOn(worst).at(0), 200));
    const auto unassigned = std::ranges::find_if(outcome, &Source::needsColumns);
    if (unassigned == outcome.end()) {
        banner_->announce(message, tr("Details…"), [this] { sources_->showDetails(); });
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
