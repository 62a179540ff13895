#pragma once

#include "core/features/failures/marked.h"
#include "core/features/verdicts/verdicts.h"
#include "views/plots/time_axis.h"
#include "views/workspace/log_feed.h"
#include "views/workspace/open_case.h"
#include "views/workspace/results.h"
#include "views/workspace/view_state.h"

#include <QTimer>
#include <QUndoStack>

namespace faultline::views {

/// The choice that holds the id of the page on show.
inline constexpr const char* pageChoice = "window.page";
/// The choice that holds the id of the outlier test on show.
inline constexpr const char* shownTestChoice = "outliers.test";

/// A workbench in a window. It owns the one selection and the settings, with their undo history, and
/// keeps the results up to date with them. Pages watch it and change it; they never talk to each other.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(QObject* parent = nullptr);
    ~Workspace() override;

    OpenCase& file() { return file_; }
    QUndoStack& history() { return history_; }
    /// Keeps the state in the present case, then opens another; an empty path starts a new one.
    void open(const std::filesystem::path& path);
    void openDemo();
    void saveAs(const std::filesystem::path& path);
    /// Of the whole case, unless `onlySelection`.
    void exportReport(const std::filesystem::path& path, report::Options options = {},
                      bool onlySelection = false);
    /// Writes what is still to be written, and waits for it.
    void flush();

    const ViewState& state() const { return state_; }
    const Settings& settings() const { return state_.settings; }
    /// One undoable step. If `change` throws, nothing changes and failed() tells why.
    void edit(const QString& label, const std::function<void(ViewState&)>& change);
    /// An empty value restores the default.
    void set(std::string_view key, std::string_view value);
    void setScope(Scope scope);
    /// What was swept out on an axis of time, and among the nodes.
    void select(const Brush& brush);
    void filterLines(const std::function<void(LineFilter&)>& change);
    void setFocus(Ref ref);
    /// Focuses on some outages and, if there is just one, on its node.
    void markOutages(const failures::Outages& outages, const failures::OutageIndexes& marked);
    /// A change to the case itself, such as a step of a bisection. The results follow when it is done.
    void change(std::function<void(Workbench&, const Settings&)> work);
    /// All the edits between these two are one step.
    void beginGesture();
    void endGesture();
    bool inGesture() const { return gesture_ != 0; }

    Results& results() { return results_; }
    const Request& request() const { return results_.request(); }
    const Snapshot& snapshot() const { return *request().snapshot; }
    /// These two are always kept up to date. Each is null until it has arrived for this snapshot.
    verdicts::VerdictsPtr verdicts() const;
    failures::OutagesPtr outages() const;
    /// The lines of the logs that the state selects.
    LogFeed& lines() { return lines_; }
    /// What the plots show of time. It is kept in the case, and has a history of its own.
    plots::TimeAxis& time() { return time_; }
    Ref focus() const { return focus_; }
    /// The focus and, for a node, its groups and its worst runs; for a run of a pair or for outages, their
    /// nodes.
    std::vector<Ref> highlighted() const;
    /// The outages in focus or, with none, those of the node or group in focus.
    failures::OutageIndexes litOutages(const failures::Outages& outages) const;
    bool isIdle() const {
        return asking_.isIdle() && results_.isIdle() && survey_.isIdle() && lines_.isIdle() &&
               file_.work().isIdle();
    }

    /// What a page has open, such as its test. Kept in the case, and not undoable.
    std::string choice(const std::string& key) const;
    void choose(const std::string& key, const std::string& value);

    /// Turns to the page and the selection that show it. That selection is lifted on the way back to the
    /// Overview.
    void show(const findings::Finding& finding);
    /// Asks the window to show a source at a line.
    void reveal(Evidence place);

signals:
    /// At once, before the request follows.
    void stateChanged();
    /// The sources or the topology changed. requestChanged() comes next.
    void snapshotChanged();
    void requestChanged();
    void verdictsChanged();
    void outagesChanged();
    void focusChanged();
    void choiceChanged();
    void gestureStarted();
    void gestureEnded();
    void revealed(faultline::Evidence place);
    void failed(const QString& message);

private:
    class Step;

    void apply(const ViewState& next);
    void load();
    void analyse();
    void publish(Request request);
    void takeVerdicts();
    void feedLines();
    void frameSelectedTime();
    void save();
    void leaveFinding();

    OpenCase file_;
    ViewState state_;
    std::map<std::string, std::string> choices_;
    Ref focus_;
    /// The state before and after a finding led away from the Overview.
    std::optional<std::pair<ViewState, ViewState>> aroundFinding_;
    plots::TimeAxis time_;
    /// The selected time that the axis last moved to, and what it then showed.
    Scope framed_;
    std::optional<Period> frame_;
    QUndoStack history_;
    int gesture_ = 0;
    int gestures_ = 0;
    /// Counts the cases opened, to drop a request that comes in for an earlier one.
    int opening_ = 0;
    QTimer saveTimer_;
    /// As the window last read or wrote them. Only the thread that writes to the case uses them.
    std::shared_ptr<Settings> savedSettings_ = std::make_shared<Settings>();
    LogFeed lines_;
    Results results_;
    /// Runs the features that the verdicts did not wait for.
    Background survey_;
    /// Makes requests, since a new snapshot takes time.
    Background asking_;
};

} // namespace faultline::views
