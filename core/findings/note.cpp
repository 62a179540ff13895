#include "core/findings/note.h"

#include "core/base/text.h"
#include "core/cluster/selection_record.h"

#include <algorithm>
#include <array>

namespace faultline {
namespace {

constexpr std::array<Term, nodeActionCount> actionTerms = {{{"drain", "Drain", Tone::bad},
                                                            {"retest", "Retest", Tone::warning},
                                                            {"monitor", "Monitor", Tone::notice},
                                                            {"healthy", "Healthy", Tone::good},
                                                            {"not_tested", "Not tested", Tone::unknown}}};

} // namespace

Term termOf(NodeAction action) {
    return actionTerms.at(indexOf(action));
}

std::optional<NodeAction> nodeActionNamed(std::string_view key) {
    const auto* found = std::ranges::find(actionTerms, key, &Term::key);
    return found == actionTerms.end() ? std::nullopt
                                      : std::optional(static_cast<NodeAction>(found - actionTerms.begin()));
}

Value toValue(const Note& note) {
    return Value::Record{
        {"made", note.made}, {"about", selectionRecord(note.about, note.lines)},
        {"text", note.text}, {"verdict", note.verdict ? Value(termOf(*note.verdict)) : Value()},
        {"page", note.page}, {"test", note.test}};
}

Note noteFrom(const Value& value) {
    return {parseTime(value["made"].text()).value_or(Time()), scopeIn(value["about"]), value["text"].text(),
            nodeActionNamed(value["verdict"].text()),
            // Case format 4 holds the page's label, which differs from its id only in letter case.
            lower(value["page"].text()), value["test"].text(), lineFilterIn(value["about"])};
}

} // namespace faultline
