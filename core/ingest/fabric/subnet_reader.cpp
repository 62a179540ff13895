#include "core/ingest/fabric/subnet_reader.h"

#include "core/base/text.h"

namespace faultline::ingest::fabric {

void SubnetReader::endRun() {
    if (run_) {
        conclude(*run_);
        run_->finish();
        run_.reset();
    }
}

void SubnetReader::startAt(std::optional<Time> time) {
    endRun();
    time_ = time;
}

SubnetBuilder& SubnetReader::run(Listing::Tool tool, LineNumber line) {
    return run_ ? *run_ : run_.emplace(*file_, tool, time_, line);
}

void parseSubnets(Parse& file) {
    const std::array readers = {ibnetdiscoverReader(file), ibqueryerrorsReader(file), iblinkinfoReader(file)};
    const auto clock = file.options().timeContext();
    while (const auto line = file.lines().next()) {
        const auto text = trim(line->text);
        if (text.empty() ||
            std::ranges::any_of(readers, [&](const auto& each) { return each->read(text, line->number); })) {
            continue;
        }
        if (const auto time = timeOnLine(text, clock)) {
            file.checkZoneOf(text);
            std::ranges::for_each(readers, [&](const auto& each) { each->startAt(time); });
        }
    }
    std::ranges::for_each(readers, &SubnetReader::endRun);
}

} // namespace faultline::ingest::fabric
