// From the lines of one file to events. It judges each line by what its own process prints around it.
#include "core/features/postmortem/scan.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/postmortem/line_events.h"
#include "core/features/postmortem/traceback.h"

#include <unordered_map>

namespace faultline::postmortem {
namespace {

using Weight = Event::Weight;
using Match = catalog::OutputPatterns::Match;

/// What is known of one process from its lines so far. Those without a label share one.
struct Speaker {
    TracebackReader traceback;
    /// Its last line in a traceback, while it may be the first half of a torn one.
    std::string lastMessage;
    std::optional<std::size_t> lastEvent;
    /// The exception that its next one came of.
    std::optional<std::size_t> chained;
    /// The worker that torchrun's summary is at.
    std::optional<ProcessLabel> heading;
    bool nextIsCaught = false;
    bool nextExplains = false;
    /// How many lines of no known kind it has printed.
    std::uint64_t otherLines = 0;
    LineNumber lastLine = 0;
};

struct LabelHash {
    std::size_t operator()(const ProcessLabel& label) const {
        std::size_t hash = 0;
        for (const auto& number : {label.task, label.rank, label.localRank, label.pid}) {
            hash = (hash * 1'000'003) + static_cast<std::size_t>(number.value_or(-1));
        }
        return hash;
    }
};

class Scanner {
public:
    Scanner(const Snapshot& snapshot, const JobFiles::Output& output, const catalog::OutputPatterns& patterns,
            const LogClock& clock)
        : snapshot_(&snapshot), patterns_(&patterns), clock_(clock), file_{&output} {}

    void readLine(std::string_view text, LineNumber number) {
        file_.lines = number;
        std::string cleaned;
        if (contains(text, "\x1B")) {
            text = cleaned = cleanedLine(text);
        }
        for (std::optional<int> task; !text.empty();) {
            auto line = splitOutputLine(takeMessage(text));
            task = line.process.task = line.process.task ? line.process.task : task;
            readMessage(line);
        }
    }

    ScannedFile finish() {
        countLinesAfter();
        const auto* last = lastSpeaker_;
        if (last != nullptr && last->traceback.isOpen() && last->traceback.firstLine() > 0 &&
            !last->nextIsCaught && !last->traceback.hasStrayed() && !last->lastMessage.empty() &&
            !last->heading) {
            file_.brokeOffAt = last->traceback.firstLine();
        } else if (!lastProgress_.empty()) {
            const auto found = patterns_->captures(patterns_->match(lastProgress_), lastProgress_);
            // Some programs count their steps from 0.
            if (found.number("total") &&
                found.number("done") < std::max<std::int64_t>(*found.number("total"), 1) - 1) {
                file_.brokeOffAt = lastProgressLine_;
            }
        }
        for (const auto& [label, speaker] : speakers_) {
            if (label.task || label.rank) {
                file_.lastLines.emplace_back(label, speaker.lastLine);
            }
        }
        std::ranges::sort(file_.lastLines);
        file_.lastStamp = clock_.last();
        return std::move(file_);
    }

private:
    void readMessage(OutputLine& line) {
        hasTime_ = clock_.read(line);
        if (hasTime_) {
            noteTime();
        }
        auto& speaker = speakerOf(line);
        speaker.lastLine = file_.lines;
        if (trim(line.message).empty()) {
            return;
        }
        lastSpeaker_ = &speaker;
        if (!line.message.starts_with(' ')) {
            speaker.heading.reset();
        }
        const auto kind = speaker.traceback.read(line.message, file_.lines);
        if (kind == TracebackReader::Line::body) {
            speaker.nextIsCaught = speaker.nextIsCaught || contains(line.message, "in _run_finalizers");
            speaker.lastMessage = line.message;
            return;
        }
        speaker.lastMessage = speaker.traceback.isOpen() ? line.message : "";
        if (kind == TracebackReader::Line::chain) {
            speaker.chained = speaker.lastEvent;
            return;
        }
        // torchrun's summary indents a worker's traceback.
        const auto message = line.message =
            kind == TracebackReader::Line::exception ? trim(line.message) : line.message;
        auto match = patterns_->match(message);
        if (kind == TracebackReader::Line::exception &&
            (match.pattern == nullptr || match.pattern->role > Role::echo || isOnlyAnError(*match.pattern))) {
            match = patterns_->match("Exception");
        }
        const bool explains = std::exchange(speaker.nextExplains, trim(message) == "Last error:") ||
                              trim(message).starts_with("what():");
        if (match.pattern == nullptr) {
            noteOtherLine(speaker);
        } else if (match.pattern->role <= Role::nan) {
            readError(line, match, speaker, kind == TracebackReader::Line::exception, explains);
        } else {
            readSign(line, match, speaker);
        }
    }

    static bool isOnlyAnError(const Pattern& pattern) {
        return pattern.vague && !pattern.fatal && pattern.cause == DeathCause::application;
    }

    /// It also completes the line's label from the file's name, and from the line that it continues.
    Speaker& speakerOf(OutputLine& line) {
        auto& process = line.process;
        const auto& ofFile = file_.output->process;
        if (process.rank && !line.doublesRank && file_.output->file->doublesRanks) {
            process.localRank = std::exchange(process.rank, std::nullopt);
        }
        process.task = process.task ? process.task : ofFile.task;
        process.rank = process.rank ? process.rank : ofFile.rank;
        process.localRank = process.localRank ? process.localRank : ofFile.localRank;
        const ProcessLabel key{process.task, process.rank, process.localRank,
                               process.task || process.rank ? std::nullopt : process.pid};
        // srun cuts a task's output where its buffer ends, and the second half gets only the task's label.
        if (process.task && !process.rank && !process.localRank) {
            if (const auto torn = inTraceback_.find(*process.task); torn != inTraceback_.end()) {
                auto& first = speakers_[torn->second];
                if (joined_ = first.lastMessage + std::string(line.message);
                    !first.lastMessage.empty() && first.traceback.isOpen() &&
                    !exceptionNameOf(joined_).empty()) {
                    process = torn->second;
                    line.message = joined_;
                    return first;
                }
            }
        }
        auto& speaker = speakers_[key];
        if (process.task && (process.rank || process.localRank) && speaker.traceback.isOpen()) {
            inTraceback_[*process.task] = key;
        }
        return speaker;
    }

    void noteTime() {
        if (std::exchange(wantsFirstStamp_, false)) {
            file_.firstStamps.emplace_back(file_.lines, *clock_.last());
        }
        for (; firstUntimed_ < file_.events.size(); ++firstUntimed_) {
            file_.events[firstUntimed_].nextStamp = clock_.last();
        }
    }

    void noteOtherLine(Speaker& speaker) {
        ++speaker.otherLines;
        ++otherLines_;
        lastProgress_.clear();
        if (hasTime_ && !hasEnded_ && file_.pace.lastHeard) {
            noteHeard();
        }
    }

    void noteHeard() {
        auto& pace = file_.pace;
        if (pace.lastHeard && pace.lastHeard->clock == clock_.last()->clock) {
            pace.longestGap = std::max(pace.longestGap, clock_.last()->time - pace.lastHeard->time);
        }
        pace.lastHeard = clock_.last();
        pace.lastLine = file_.lines;
    }

    void noteProgress(std::string_view message) {
        constexpr std::uint64_t stepsToGoOn = 3;
        ++file_.progress;
        lastProgress_ = message;
        lastProgressLine_ = file_.lines;
        file_.pace = std::exchange(hasEnded_, false) ? Pace() : file_.pace;
        if (hasTime_) {
            ++file_.pace.reports;
            noteHeard();
        } else {
            file_.pace.lastHeard.reset();
        }
        resumeUpTo(file_.progress - std::min(file_.progress, stepsToGoOn), file_.progress >= stepsToGoOn);
    }

    /// The errors that came when there were at most so many lines of progress did not end the job.
    void resumeUpTo(std::uint64_t progress, bool isEnough = true) {
        for (; isEnough && firstUnresumed_ < file_.events.size() &&
               file_.events[firstUnresumed_].progress <= progress;
             ++firstUnresumed_) {
            if (auto& event = file_.events[firstUnresumed_]; event.role() != Role::nan) {
                event.resumedAt = file_.lines;
            }
        }
    }

    /// A line that is no error.
    void readSign(const OutputLine& line, const Match& match, Speaker& speaker) {
        const auto role = match.pattern->role;
        if (role == Role::loss && openNan_) {
            file_.events[*std::exchange(openNan_, std::nullopt)].resumedAt = file_.lines;
        }
        if (role == Role::loss || role == Role::progress) {
            noteProgress(line.message);
            return;
        }
        const auto found = patterns_->captures(match, line.message);
        if (role == Role::caught) {
            speaker.nextIsCaught = true;
        } else if (role == Role::heading) {
            speaker.heading = labelWith(line.process, found);
        } else if (role == Role::harmless) {
            file_.usesGpus = file_.usesGpus || line.message.starts_with("NCCL");
            if (const auto node = found["address"].empty() ? noNode : nodeCalled(line.host); node != noNode) {
                file_.addresses.emplace(found["address"], node);
            }
        } else if (role == Role::detail && found["suspects"].empty()) {
            if (speaker.lastEvent && catalog::isOfMachine(file_.events[*speaker.lastEvent].pattern->cause) &&
                file_.events[*speaker.lastEvent].role() != Role::failure) {
                addDetails(file_.events[*speaker.lastEvent], found, *snapshot_);
            }
        } else {
            if (role == Role::finished && (!match.pattern->vague || hasProgressSinceError())) {
                resumeUpTo(file_.progress);
            }
            lastProgress_ = role == Role::finished ? "" : lastProgress_;
            add(eventOf(line, match, speaker), speaker);
        }
    }

    bool hasProgressSinceError() const {
        return firstUnresumed_ < file_.events.size() && file_.events.back().progress < file_.progress;
    }

    void readError(const OutputLine& line, const Match& match, Speaker& speaker, bool isRaised,
                   bool explains) {
        if (match.pattern->role == Role::nan) {
            noteProgress(line.message);
            if (openNan_) {
                ++file_.events[*openNan_].repeats;
                return;
            }
            openNan_ = file_.events.size();
        }
        auto event = eventOf(line, match, speaker);
        file_.usesGpus = file_.usesGpus || containsAny(event.text, {"CUDA", "NCCL", "HIP"});
        event.wasCaught = isRaised && std::exchange(speaker.nextIsCaught, false);
        if (event.wasCaught && !catalog::isOfResources(event.pattern->cause)) {
            speaker.lastEvent.reset();
            return;
        }
        if (isRaised && !event.wasCaught) {
            event.weight = std::max(event.weight, Weight::raised);
            event.firstLine = speaker.traceback.firstLine();
            event.shape ^= std::hash<std::string>()(speaker.traceback.frame());
        }
        const auto earlier = isRaised ? std::exchange(speaker.chained, std::nullopt)
                                      : (explains ? speaker.lastEvent : std::nullopt);
        if (!earlier || !absorb(file_.events[*earlier], event, isRaised)) {
            add(std::move(event), speaker);
        }
    }

    Event eventOf(const OutputLine& line, const Match& match, const Speaker& speaker) {
        const auto found = patterns_->captures(match, line.message);
        auto event = eventOfLine(line, *match.pattern, found, *snapshot_);
        if (speaker.heading && match.pattern->role <= Role::echo && !line.process.rank) {
            event.process.rank = speaker.heading->rank;
            event.process.localRank = speaker.heading->localRank;
        }
        event.node = event.node == noNode ? file_.output->node : event.node;
        event.evidence = {file_.output->file->evidence.source, file_.lines};
        event.firstLine = file_.lines;
        event.stamp = clock_.last();
        event.hasOwnTime = hasTime_;
        event.progress = file_.progress;
        tasks_ = parseRanks(found["tasks"]);
        return event;
    }

    NodeId nodeCalled(std::string_view host) const { return snapshot_->findNode(host).value_or(noNode); }

    void add(Event event, Speaker& speaker) {
        // Past this many, only the errors that could be a cause are kept.
        constexpr std::size_t mostEvents = 300'000;
        auto& events = file_.events;
        if (event.isDeath() || event.role() == Role::timeout) {
            countLinesAfter();
            hasEnded_ = wantsFirstStamp_ = true;
        }
        if (speaker.lastEvent && tasks_.empty() && isRepeatOf(event, events[*speaker.lastEvent])) {
            ++events[*speaker.lastEvent].repeats;
            return;
        }
        if (events.size() >= (event.role() <= Role::exit && event.weight != Weight::printed ? 2 * mostEvents
                                                                                            : mostEvents) &&
            event.role() != Role::nan) {
            return;
        }
        if (event.weight != Weight::fatal && event.role() <= Role::transport) {
            const auto* counter = event.process.empty() ? &otherLines_ : &speaker.otherLines;
            event.linesAfter = *counter;
            uncounted_.emplace_back(events.size(), counter);
        }
        for (const int task : firstOf(tasks_, mostEvents)) {
            events.emplace_back(event).process = {.task = task};
        }
        if (tasks_.empty()) {
            events.push_back(std::move(event));
        }
        speaker.lastEvent = events.size() - 1;
    }

    void countLinesAfter() {
        for (const auto& [at, counter] : std::exchange(uncounted_, {})) {
            file_.events[at].linesAfter = *counter - file_.events[at].linesAfter;
        }
    }

    const Snapshot* snapshot_;
    const catalog::OutputPatterns* patterns_;
    FileClock clock_;
    ScannedFile file_;
    /// The message at hand has a time of its own.
    bool hasTime_ = false;
    /// The tasks that the message at hand is about.
    std::vector<int> tasks_;
    std::unordered_map<ProcessLabel, Speaker, LabelHash> speakers_;
    const Speaker* lastSpeaker_ = nullptr;
    /// By task: the rank whose traceback it printed last.
    std::unordered_map<int, ProcessLabel> inTraceback_;
    std::string joined_;
    std::uint64_t otherLines_ = 0;
    /// The events whose `linesAfter` still holds the value that their counter had.
    std::vector<std::pair<std::size_t, const std::uint64_t*>> uncounted_;
    std::size_t firstUntimed_ = 0;
    std::size_t firstUnresumed_ = 0;
    std::optional<std::size_t> openNan_;
    /// Empty if any other line has come since.
    std::string lastProgress_;
    LineNumber lastProgressLine_ = 0;
    /// There has been no progress since the last death.
    bool hasEnded_ = false;
    bool wantsFirstStamp_ = true;
};

} // namespace

ScannedFile scan(const Snapshot& snapshot, const JobFiles::Output& output,
                 const catalog::OutputPatterns& patterns, const LogClock& clock, Progress& progress) {
    Scanner scanner(snapshot, output, patterns, clock);
    const auto source = output.file->evidence.source;
    for (LineNumber line = 1; line <= snapshot.source(source).lines;) {
        progress.throwIfCancelled();
        const auto chunk = snapshot.textAt({source, line});
        if (!chunk) {
            break;
        }
        for (; line < chunk->endLine(); ++line) {
            scanner.readLine(withoutLineEnd(chunk->rawLine(line)), line);
        }
    }
    return scanner.finish();
}

} // namespace faultline::postmortem
