#include "core/cluster/note.h"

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
    return {parseTime(value["made"].text()).value_or(Time()),
            scopeIn(value["about"]),
            value["text"].text(),
            nodeActionNamed(value["verdict"].text()),
            value["page"].text(),
            value["test"].text(),
            lineFilterIn(value["about"])};
}

Table noteTable(const NotesPtr& notes) {
    using N = const Note&;
    const auto of = [notes](auto cell) {
        return [notes, cell](std::size_t row) -> Value { return cell((*notes)[row]); };
    };
    using enum Audience;
    return {"Notes",
            notes->size(),
            {{"number", "No.", [](std::size_t row) { return row + 1; }},
             {"about", "About",
              of([](N n) { return n.about == Scope() ? "the whole case" : n.about.describe(); }), 0, people},
             {"nodes", "Nodes", of([](N n) { return Value::listOf(n.about.nodes); }), 0, programs},
             {"since", "Since", of([](N n) { return n.about.since; }), 0, programs},
             {"until", "Until", of([](N n) { return n.about.until; }), 0, programs},
             {"verdict", "Verdict", of([](N n) { return n.verdict ? Value(termOf(*n.verdict)) : Value(); })},
             {"page", "Pinned page", of([](N n) { return textOrNull(n.page); })},
             {"text", "Note", of([](N n) { return n.text; })},
             {"made", "Made", of([](N n) { return n.made; }), 0, programs}}};
}

} // namespace faultline
