#include "views/workspace/workspace.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/selection_record.h"
#include "core/features/bisect/feature.h"
#include "core/features/failures/feature.h"
#include "core/features/nccl/feature.h"
#include "core/features/settings.h"
#include "core/features/telemetry/settings.h"
#include "core/features/verdicts/feature.h"
#include "core/workbench/bisections.h"
#include "core/workbench/demo_case.h"
#include "views/plots/qt_text.h"

#include <algorithm>

namespace faultline::views {
namespace {

constexpr std::string_view selectionDocument = "window.selection";
constexpr std::string_view choicesDocument = "window.choices";
constexpr std::string_view zoomDocument = "window.zoom";
constexpr int saveDelayMilliseconds = 400;

} // namespace

class Workspace::Step : public QUndoCommand {
public:
    Step(Workspace& workspace, const QString& label, ViewState after)
        : QUndoCommand(label), workspace_(&workspace), before_(workspace.state_), after_(std::move(after)),
          gesture_(workspace.gesture_) {}

    void undo() override { workspace_->apply(before_); }
    void redo() override { workspace_->apply(after_); }
    int id() const override { return 1; }

    /// A drag is one step, and so is a run of clicks from node to node.
    bool mergeWith(const QUndoCommand* other) override {
        const auto& next = dynamic_cast<const Step&>(*other);
        if ((gesture_ == 0 || gesture_ != next.gesture_) && !(onlyMovesFocus() && next.onlyMovesFocus())) {
            return false;
        }
        after_ = next.after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    bool onlyMovesFocus() const {
        return before_.settings == after_.settings && before_.scope == after_.scope &&
               before_.lines == after_.lines && before_.asOf == after_.asOf;
    }

    Workspace* workspace_;
    ViewState before_;
    ViewState after_;
    int gesture_;
};

Workspace::Workspace(QObject* parent) : QObject(parent) {
    saveTimer_.setSingleShot(true);
    saveTimer_.setInterval(saveDelayMilliseconds);
    connect(&saveTimer_, &QTimer::timeout, this, &Workspace::save);
    connect(&time_, &plots::TimeAxis::moved, this, [this] {
        if (time_.zoom() || time_.canGoBack() || time_.canGoForward()) {
            saveTimer_.start();
        }
    });
    connect(&file_, &OpenCase::opened, this, &Workspace::load);
    connect(&file_, &OpenCase::saved, this, &Workspace::analyse);
    connect(&file_, &OpenCase::sourcesChanged, this, [this] {
        // The round that new runs lead to is kept at once, since the user may queue its tests.
        file_.write([settings = state_.settings](Workbench& workbench) {
            if (!workbench.document(bisect::bisectionsDocument).isNull()) {
                changeBisection(workbench, settings);
            }
        });
        analyse();
    });
    connect(&file_.work(), &Background::failed, this, &Workspace::failed);
    connect(&asking_, &Background::failed, this, &Workspace::failed);
    connect(&results_, &Results::failed, this, &Workspace::failed);
    connect(&survey_, &Background::failed, this, &Workspace::failed);
    connect(&lines_, &LogFeed::failed, this, &Workspace::failed);
    results_.follow<logFor>(this, [this] { feedLines(); });
    results_.follow<verdicts::verdictsSoFar>(this, [this] { takeVerdicts(); });
    results_.follow<failures::outagesFor>(this, [this] { emit outagesChanged(); });
    // For the runs that highlighted() gives.
    results_.follow<nccl::diagnosisFor>(this, [this, of = std::weak_ptr<const Snapshot>()]() mutable {
        if (std::exchange(of, request().snapshot).lock() != request().snapshot) {
            emit focusChanged();
        }
    });
    analyse();
}

Workspace::~Workspace() {
    blockSignals(true);
    history_.blockSignals(true);
    file_.blockSignals(true);
    file_.work().blockSignals(true);
    flush();
}

void Workspace::flush() {
    if (saveTimer_.isActive()) {
        save();
    }
    file_.work().drain();
}

void Workspace::open(const std::filesystem::path& path) {
    flush();
    try {
        file_.open(path);
    } catch (const Error& error) {
        emit failed(qs(error.what()));
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the present case stays open.
    }
}

void Workspace::openDemo() {
    open({});
    apply({demoSettings()});
    file_.importDemo();
}

void Workspace::saveAs(const std::filesystem::path& path) {
    file_.saveAs(path);
    save();
}

void Workspace::exportReport(const std::filesystem::path& path, report::Options options, bool onlySelection) {
    options.title = options.title.empty() ? report::defaultTitle(options, file_.title()) : options.title;
    file_.exportReport(path,
                       {nullptr,
                        onlySelection ? state_.scope : Scope(),
                        state_.settings,
                        onlySelection ? state_.lines : LineFilter(),
                        {.until = state_.asOf}},
                       std::move(options));
}

void Workspace::load() {
    const auto workbench = file_.workbench();
    ++opening_;
    history_.clear();
    aroundFinding_.reset();
    state_ = {workbench->settings()};
    savedSettings_ = std::make_shared<Settings>(state_.settings);
    selectionFromValue(workbench->document(selectionDocument), state_);
    choices_.clear();
    const auto choices = workbench->document(choicesDocument);
    for (const auto& [key, value] : choices.fields()) {
        // Case format 4 holds the page's label, which differs from its id only in letter case.
        choices_[key] = key == pageChoice ? lower(value.text()) : value.text();
    }
    const auto zoom = scopeIn(workbench->document(zoomDocument));
    time_.reset(zoom.since && zoom.until > zoom.since ? std::optional(Period{*zoom.since, *zoom.until})
                                                      : std::nullopt);
    framed_ = {state_.scope.since, state_.scope.until};
    publish({std::make_shared<const Snapshot>()});
    emit stateChanged();
    emit choiceChanged();
    analyse();
}

void Workspace::save() {
    saveTimer_.stop();
    file_.write([state = state_, choices = choices_, zoom = time_.zoom(),
                 saved = savedSettings_](Workbench& workbench) {
        workbench.saveSettings(*saved, state.settings);
        *saved = state.settings;
        workbench.documents().save(selectionDocument, selectionToValue(state));
        workbench.documents().save(choicesDocument, Value::Record(choices.begin(), choices.end()));
        workbench.documents().save(zoomDocument,
                                   zoom ? Value::Record{{"since", zoom->start}, {"until", zoom->end}}
                                        : Value::Record());
    });
}

void Workspace::edit(const QString& label, const std::function<void(ViewState&)>& change) {
    auto next = state_;
    try {
        change(next);
    } catch (const Error& error) {
        emit failed(qs(error.what()));
        // Controls that show the refused value go back to the one in force.
        emit requestChanged();
        results_.setRequest(request(), false);
        return;
    }
    if (next != state_) {
        history_.push(new Step(*this, label, std::move(next)));
    }
}

void Workspace::set(std::string_view key, std::string_view value) {
    const auto* setting = findSetting(key);
    edit(tr("change of %1").arg(qs(setting != nullptr ? setting->label : key)),
         [&](ViewState& state) { setByKey(state.settings, key, value); });
}

void Workspace::setScope(Scope scope) {
    edit(tr("change of selection"), [&](ViewState& state) { state.scope = std::move(scope); });
}

void Workspace::select(const Brush& brush) {
    auto scope = state_.scope;
    if (brush.from != brush.to) {
        // Whole seconds read better, wherever a pixel is worth that much.
        const bool coarse = brush.to - brush.from > 60;
        scope.since = timeFromSeconds(coarse ? std::floor(brush.from) : brush.from);
        scope.until = timeFromSeconds(coarse ? std::ceil(brush.to) : brush.to);
    }
    if (!brush.nodes.empty() && std::ranges::max(brush.nodes) < idAt<NodeId>(snapshot().nodeCount())) {
        scope.nodes = snapshot().names(brush.nodes);
        scope.groups.clear();
    }
    setScope(std::move(scope));
}

void Workspace::filterLines(const std::function<void(LineFilter&)>& change) {
    edit(tr("change of filter"), [&](ViewState& state) { change(state.lines); });
}

void Workspace::setFocus(Ref ref) {
    edit(tr("click"), [&](ViewState& state) { state.focus = Focus::on(ref, snapshot()); });
}

void Workspace::markOutages(const failures::Outages& outages, const failures::OutageIndexes& marked) {
    edit(tr("click"), [&](ViewState& state) {
        state.focus =
            Focus::on(marked.size() == 1 ? Ref(outages.all[marked[0]].node) : Ref(), outages.snapshot());
        state.focus.outages = failures::namesOf(outages, marked);
    });
}

verdicts::VerdictsPtr Workspace::verdicts() const {
    return results_.of<verdicts::verdictsSoFar>();
}

failures::OutagesPtr Workspace::outages() const {
    return results_.of<failures::outagesFor>();
}

failures::OutageIndexes Workspace::litOutages(const failures::Outages& outages) const {
    return state_.focus.outages.empty() ? failures::outagesOf(outages, focus_)
                                        : failures::findNamed(outages, state_.focus.outages);
}

void Workspace::change(std::function<void(Workbench&, const Settings&)> work) {
    file_.work().enqueue([this, work = std::move(work), settings = state_.settings](Progress&) {
        work(*file_.workbench(), settings);
        return [this] { analyse(); };
    });
}

void Workspace::beginGesture() {
    gesture_ = ++gestures_;
    emit gestureStarted();
}

void Workspace::endGesture() {
    gesture_ = 0;
    frameSelectedTime();
    emit gestureEnded();
}

// Plots draw only what is selected, so the axis follows a selected time. It waits for the end of a drag, or
// it would move under the mouse.
void Workspace::frameSelectedTime() {
    const Scope selected{state_.scope.since, state_.scope.until};
    if (inGesture() || std::exchange(framed_, selected) == selected) {
        return;
    }
    if (const auto whole = time_.whole();
        selected != Scope() && (whole || (selected.since && selected.until))) {
        const auto start = selected.since ? *selected.since : whole->start;
        time_.frame({start, std::max(start, selected.until ? *selected.until : whole->end)});
        frame_ = time_.zoom();
    } else if (frame_ && time_.zoom() == frame_) {
        time_.show(std::nullopt);
    }
}

void Workspace::apply(const ViewState& next) {
    const auto before = std::exchange(state_, next);
    saveTimer_.start();
    if (before.settings != next.settings || before.scope != next.scope || before.asOf != next.asOf) {
        analyse();
    }
    feedLines();
    frameSelectedTime();
    emit stateChanged();
    if (before.focus != next.focus) {
        focus_ = state_.focus.in(snapshot());
        emit focusChanged();
    }
}

void Workspace::analyse() {
    setDisplayZone(Zone(state_.settings.text(setting::displayZone)));
    asking_.replace([this, workbench = file_.workbench(), state = state_, opening = opening_](Progress&) {
        auto request = workbench->ask(state.scope, state.settings);
        request.judged.until = state.asOf;
        return [this, request, opening] {
            if (opening == opening_) {
                publish(request);
            }
        };
    });
}

void Workspace::feedLines() {
    if (auto log = results_.of<logFor>()) {
        lines_.follow(request(), {std::move(log), state_.scope, state_.lines});
    }
}

void Workspace::publish(Request request) {
    const bool newSnapshot = request.snapshot.get() != &snapshot();
    results_.setRequest(std::move(request), !inGesture());
    if (newSnapshot) {
        survey_.cancel();
        lines_.clear();
        focus_ = state_.focus.in(snapshot());
        emit snapshotChanged();
    }
    emit requestChanged();
    if (newSnapshot) {
        emit focusChanged();
    }
}

void Workspace::takeVerdicts() {
    emit verdictsChanged();
    if (!verdicts()->pending.empty()) {
        survey_.replace([this, request = request()](Progress& progress) {
            verdicts::verdictsFor(request.watchedBy(progress));
            return [this] { analyse(); };
        });
    }
}

std::vector<Ref> Workspace::highlighted() const {
    std::vector<Ref> refs;
    if (focus_) {
        refs.push_back(focus_);
    }
    const auto& topology = snapshot().topology();
    for (std::size_t level = 0; focus_.kind == Ref::Kind::node && level < topology.levels().size(); ++level) {
        if (const auto group = topology.groupOf(idAt<NodeId>(focus_.id), level)) {
            refs.emplace_back(*group);
        }
    }
    constexpr std::size_t mostRuns = 20;
    if (const auto diagnosis = results_.of<nccl::diagnosisFor>();
        diagnosis && focus_.kind == Ref::Kind::node) {
        const auto& runs = diagnosis->runsOfNode[focus_.id];
        for (const auto at : std::span(runs).first(std::min(runs.size(), mostRuns))) {
            refs.emplace_back(diagnosis->judgement.runs[at].id);
        }
    }
    if (const auto nodes = focus_.kind == Ref::Kind::run ? snapshot().run(idAt<RunId>(focus_.id)).nodes()
                                                         : std::vector<NodeId>();
        nodes.size() == 2) {
        refs.insert(refs.end(), nodes.begin(), nodes.end());
    }
    // Every cell of a plot is compared with each of these.
    constexpr std::size_t mostNodes = 200;
    for (const auto& [name, start] : state_.focus.outages) {
        if (const auto node = snapshot().findNode(name); node && refs.size() < mostNodes) {
            refs.emplace_back(*node);
        }
    }
    return refs;
}

void Workspace::show(const findings::Finding& finding) {
    // An earlier selection or zoom could hide the proof, or the peers that the node was judged among.
    const bool leadsToNodes =
        finding.page.key != page::overview.key && (finding.focus || !finding.nodes.empty());
    auto before = state_;
    edit(tr("opening of a finding"), [&](ViewState& state) {
        const auto hidden = state.lines.hidden;
        state.focus = Focus::on(finding.focus, snapshot());
        if (leadsToNodes) {
            state.scope = {.until = state.asOf};
        }
        state.scope = finding.scope.value_or(state.scope);
        state.lines = finding.proof.lines.value_or(state.lines);
        if (finding.page.key == page::telemetry.key && !finding.proof.choices.empty()) {
            state.settings.set(setting::telemetryLevel, "");
        }
        // The Logs page lists lines, and has no node to light up among them.
        if (finding.page.key == page::logs.key && finding.focus.kind == Ref::Kind::node) {
            state.scope.nodes = finding.nodes.empty() ? std::vector{state.focus.name} : finding.nodes;
            state.scope.groups.clear();
            state.lines = finding.proof.lines.value_or(LineFilter{.leastSeverity = Severity::warning});
        }
        // The user's hidden templates stay hidden, unless they are the proof.
        state.lines.hidden = filtered(hidden, [&](const std::string& text) {
            return std::ranges::count(state.lines.templates, text) == 0;
        });
    });
    if (leadsToNodes && !finding.scope) {
        time_.show(std::nullopt);
    }
    if (!finding.test.empty()) {
        choose(shownTestChoice, finding.test);
    }
    for (const auto& [key, value] : finding.proof.choices) {
        choose(key, value);
    }
    choose(pageChoice, std::string(finding.page.key));
    if (finding.page.key != page::overview.key) {
        aroundFinding_ = {std::move(before), state_};
    }
    if (finding.proof.place) {
        reveal(*finding.proof.place);
    }
}

// What the user has changed since is theirs, and stays.
void Workspace::leaveFinding() {
    if (const auto around = std::exchange(aroundFinding_, std::nullopt)) {
        edit(tr("return from a finding"), [&](ViewState& state) {
            const auto& [before, after] = *around;
            state.scope = state.scope == after.scope ? before.scope : state.scope;
            state.lines = state.lines == after.lines ? before.lines : state.lines;
        });
    }
}

void Workspace::reveal(Evidence place) {
    // A link may outlive its source by a moment.
    if (std::ranges::count(snapshot().sources(), place.source, &Source::id) > 0) {
        emit revealed(place);
    }
}

std::string Workspace::choice(const std::string& key) const {
    const auto found = choices_.find(key);
    return found == choices_.end() ? std::string() : found->second;
}

void Workspace::choose(const std::string& key, const std::string& value) {
    if (choice(key) != value) {
        choices_[key] = value;
        if (key == pageChoice && value == page::overview.key) {
            leaveFinding();
        }
        saveTimer_.start();
        emit choiceChanged();
    }
}

} // namespace faultline::views
