// A panic is an outage by itself. The lines that the dying kernel prints after it are no sign of life.
#include "core/base/text.h"
#include "core/features/failures/survey_steps.h"
#include "core/logstore/templates/shape.h"

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;
using RowIterator = std::vector<LogRow>::const_iterator;

class PanicReader {
public:
    PanicReader(const Activity& activity, NodeId node, std::vector<Pause>& pauses)
        : activity_(&activity), log_(activity.log.get()), node_(node),
          rows_(activity.cadence(node).rows.all()), pauses_(&pauses) {}

    void read(LogRow panic) {
        const auto at = std::ranges::lower_bound(rows_, panic);
        if (panic < readUntil_) {
            return;
        }
        const auto next = afterCrashDump(afterTrace(at));
        if (isQuoted(panic, next)) {
            return;
        }
        readUntil_ = next == rows_.end() ? log_->size() : *next;
        Pause pause{node_, {log_->clockTime(panic), activity_->cadence(node_).watched.end}, panic};
        pause.panic = panic;
        if (next != rows_.end()) {
            pause.period.end = log_->clockTime(*next);
            pause.next = *next;
            pause.boot = bootAt(*next);
        }
        const auto first = std::ranges::lower_bound(*pauses_, panic, {}, &Pause::last);
        const auto last = std::ranges::lower_bound(*pauses_, readUntil_, {}, &Pause::last);
        pauses_->insert(pauses_->erase(first, last), std::move(pause));
    }

private:
    std::string_view programOf(LogRow row) const { return templates::programOf(log_->shape(row)); }
    /// Whether the kernel wrote the line. Console output names no program.
    bool isKernels(LogRow row) const {
        const auto program = programOf(row);
        return program.empty() || program == "kernel" || program == "vmunix";
    }

    /// The line that shows the boot, if one starts with this row.
    std::optional<LogRow> bootAt(LogRow row) const {
        const auto pause = std::ranges::lower_bound(*pauses_, row, {}, &Pause::last);
        if (pause != pauses_->begin() && pause[-1].next == row && pause[-1].boot) {
            return pause[-1].boot;
        }
        return activity_->marks(row, Signature::Marks::boot) ? std::optional(row) : std::nullopt;
    }

    RowIterator afterTrace(RowIterator panic) const {
        auto at = panic + 1;
        for (; at != rows_.end() && !bootAt(*at); ++at) {
            const auto since = log_->clockTime(*at) - log_->clockTime(*panic);
            const auto gap = log_->clockTime(*at) - log_->clockTime(at[-1]);
            // On a console, the first word of a trace's line ("RIP:", "Code:") is read as a program.
            const bool goesOn = isKernels(*at) || programOf(*at) == programOf(*panic)
                                    ? gap <= 5min
                                    : programOf(*panic).empty() && gap <= 30s;
            // A slow console may stamp the last lines of a panic long after the first.
            if (since > 10s && (!goesOn || since > 30min) &&
                !activity_->marks(*at, Signature::Marks::trace)) {
                break;
            }
        }
        return at;
    }

    /// Skips the boot of kdump's second kernel, known by `elfcorehdr=`, which saves the memory and resets.
    RowIterator afterCrashDump(RowIterator first) const {
        if (first == rows_.end() || !bootAt(*first)) {
            return first;
        }
        const auto isLater = [&](LogRow row) {
            return log_->clockTime(row) - log_->clockTime(*first) > 1min;
        };
        const auto booted = std::find_if(first, rows_.end(), isLater);
        if (std::none_of(first, booted,
                         [&](LogRow row) { return contains(log_->shape(row), "elfcorehdr="); })) {
            return first;
        }
        return std::find_if(booted, rows_.end(), [&](LogRow row) {
            return bootAt(row) || log_->clockTime(row) - log_->clockTime(*first) > 30min;
        });
    }

    /// Whether a program only quotes a panic, of another node or an earlier boot, while this node stays up.
    bool isQuoted(LogRow panic, RowIterator next) const {
        const auto words = templates::messageOf(log_->shape(panic)).find("Kernel panic");
        return !isKernels(panic) && ((words != std::string_view::npos && words > 0) ||
                                     (next != rows_.end() && !bootAt(*next) &&
                                      log_->clockTime(*next) - log_->clockTime(next[-1]) < 10min));
    }

    const Activity* activity_;
    const Log* log_;
    NodeId node_;
    std::vector<LogRow> rows_;
    std::vector<Pause>* pauses_;
    /// The rows before this belong to a panic that has been read.
    LogRow readUntil_ = 0;
};

} // namespace

void addPanics(const Activity& activity, NodeId node, std::span<const LogRow> panics,
               std::vector<Pause>& pauses) {
    if (panics.empty()) {
        return;
    }
    PanicReader reader(activity, node, pauses);
    std::ranges::for_each(panics, [&](LogRow panic) { reader.read(panic); });
}

} // namespace faultline::failures
