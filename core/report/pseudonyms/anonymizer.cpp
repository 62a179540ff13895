#include "core/report/pseudonyms/anonymizer.h"

#include "core/base/ranges.h"
#include "core/cluster/case_settings.h"
#include "core/features/logs/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/verdicts/feature.h"

#include <algorithm>

namespace faultline::report {
namespace {

/// The names in the user's notes, bookmarks, settings and search, which may appear in no source.
NameSurvey surveyOwnWords(const Request& request) {
    const auto& snapshot = *request.snapshot;
    NameSurvey survey;
    for (const auto all = notes::notesFor(request); const auto& note : *all) {
        survey.addText(note.text, snapshot);
    }
    for (const auto all = logs::bookmarksFor(request); const auto& bookmark : *all) {
        survey.addPath(bookmark.path, snapshot);
        survey.addText(bookmark.note + "\n" + bookmark.text, snapshot);
    }
    for (const auto& [key, value] : request.settings.chosen()) {
        survey.addText(key, snapshot);
        survey.addText(value, snapshot);
    }
    survey.addText(request.lines.query.text, snapshot);
    return survey;
}

std::shared_ptr<const Pseudonyms> pseudonymsOf(const Request& request, std::string_view title) {
    const auto decided = verdicts::verdictsFor(request);
    const auto nodes =
        mapped(decided->all, [&](const auto& verdict) { return decided->hostOf(verdict).name; });
    auto aliases = parseAliases(request.settings.text(setting::aliases));
    append(aliases, request.snapshot->records().aliases);

    const auto ofSources = surveyNames(request.snapshot);
    const auto ofEngineer = surveyOwnWords(request);
    NameSurvey ofTitle;
    ofTitle.addText(title, *request.snapshot);
    return std::make_shared<const Pseudonyms>(
        request.snapshot, nodes, aliases,
        std::array<const NameSurvey*, 3>{ofSources.get(), &ofEngineer, &ofTitle});
}

} // namespace

Anonymizer::Anonymizer(const Request& request, std::string_view title)
    : names_(pseudonymsOf(request, title)) {}

std::string Anonymizer::operator()(std::string_view text) const {
    return names_->inText(text);
}

Phrase Anonymizer::operator()(const Phrase& phrase) const {
    Phrase hidden;
    for (const auto& span : phrase.spans()) {
        hidden += span.isHost ? Phrase(Host{names_->ofHost(span.text).value_or("unknown-host")})
                              : Phrase(names_->inText(span.text));
    }
    return hidden;
}

Value Anonymizer::operator()(const Value& value) const {
    if (const auto* text = value.as<std::string>()) {
        return names_->inText(*text);
    }
    if (const auto* phrase = value.as<Phrase>()) {
        return (*this)(*phrase);
    }
    if (value.as<Value::List>() != nullptr) {
        auto items = value.items();
        std::ranges::for_each(items, [&](Value& item) { item = (*this)(item); });
        return items;
    }
    auto fields = value.fields();
    const auto* source = value["source"].as<std::string>();
    for (auto& [key, field] : fields) {
        const auto* line = key == "text" && source != nullptr ? field.as<std::string>() : nullptr;
        field = line != nullptr ? Value(names_->inLineOf(*source, *line)) : inField(key, field);
        hideKey(key);
    }
    return fields.empty() ? value : Value(std::move(fields));
}

Value Anonymizer::inField(std::string_view key, const Value& value) const {
    // A query is free text, and may name nodes and users that the case does not know.
    if (key == "pulled") {
        return {};
    }
    if (const auto* text = value.as<std::string>()) {
        if (key == "format") {
            return value;
        }
        if (key == "source" || key == "path") {
            return names_->inPath(*text);
        }
        const bool mayBeUser = key == "name" || nameRules().kindUnder(key) == NameKind::user;
        if (const auto user = mayBeUser ? names_->ofUser(*text) : std::nullopt) {
            return *user;
        }
    }
    return (*this)(value);
}

void Anonymizer::hideKey(std::string& key) const {
    // Faultline's own keys are left alone, even if a host is called "node", since programs look for them.
    const bool isOwn =
        key.find_first_of("0123456789./") == std::string::npos && nameRules().hasOnlyCommonWords(key);
    if (!isOwn) {
        hide(key);
    }
}

Table Anonymizer::operator()(Table table) const {
    hide(table.title);
    for (auto& column : table.columns) {
        hide(column.title);
        hide(column.help);
        column.cell = [self = *this, key = column.key, cell = std::move(column.cell)](std::size_t row) {
            return self.inField(key, cell(row));
        };
        hideKey(column.key);
    }
    return table;
}

void Anonymizer::hide(std::vector<Fact>& facts) const {
    for (auto& fact : facts) {
        std::ranges::for_each(std::array{&fact.label, &fact.value, &fact.detail},
                              [&](std::string* text) { hide(*text); });
    }
}

void Anonymizer::hide(Figure& figure) const {
    const auto labels = [&](auto& items) {
        std::ranges::for_each(items, [&](auto& item) { hide(item.label); });
    };
    const auto texts = [&](std::vector<std::string>& all) {
        std::ranges::for_each(all, [&](std::string& text) { hide(text); });
    };
    hide(figure.title);
    hide(figure.absence);
    labels(figure.legend);
    figure.explain = nullptr;
    // No case is left to a default, so that a new kind of figure cannot leak names unnoticed.
    std::visit(Overloaded{[&](Chart& chart) {
                              for (auto* axis : {&chart.x, &chart.y}) {
                                  hide(axis->label);
                                  texts(axis->names);
                              }
                              labels(chart.guides);
                          },
                          [&](CellMap& map) { labels(map.rows); },
                          [&](Matrix& matrix) { labels(matrix.members); },
                          [&](Tree& tree) {
                              labels(tree.rows);
                              for (auto& row : tree.rows) {
                                  labels(row.boxes);
                                  std::ranges::for_each(row.boxes, [&](Tree::Box& box) { hide(box.note); });
                              }
                          },
                          [&](Tiers& tiers) {
                              labels(tiers.boxes);
                              labels(tiers.blocks);
                          },
                          [&](HeatMap& map) { labels(map.rows); },
                          [&](Lanes& lanes) {
                              labels(lanes.rows);
                              labels(lanes.bands);
                          },
                          [&](Grid& grid) {
                              hide(grid.label);
                              texts(grid.columns);
                              texts(grid.rows);
                          },
                          [&](Coefficients& coefficients) { texts(coefficients.names); },
                          [&](Traces& traces) {
                              auto content = std::make_shared<Traces::Content>(*traces.content);
                              labels(content->lanes);
                              hide(content->stretchLabel);
                              traces.content = std::move(content);
                          }},
               figure.body);
}

void Anonymizer::hide(Block& block) const {
    std::visit(Overloaded{[&](Remark& remark) { remark.text = (*this)(remark.text); },
                          [&](Tally& tally) { hide(tally.counts); },
                          [&](Facts& facts) {
                              hide(facts.title);
                              hide(facts.items);
                          },
                          [&](Table& table) { table = (*this)(std::move(table)); },
                          [&](Figure& figure) { hide(figure); },
                          [&](Quote& quote) {
                              quote.text = names_->inLineOf(quote.path, quote.text);
                              quote.path = names_->inPath(quote.path);
                          },
                          [&](Listing& listing) {
                              hide(listing.title);
                              hide(listing.text);
                          }},
               block);
}

void Anonymizer::hide(Section& section) const {
    hide(section.title);
    std::ranges::for_each(section.blocks, [&](Block& block) { hide(block); });
}

Report Anonymizer::operator()(Report report) const {
    hide(report.title);
    hide(report.about);
    for (auto& part : report.summary) {
        hide(part.section);
        hide(part.wholeIn);
    }
    std::ranges::for_each(report.sections, [&](Section& section) { hide(section); });
    std::ranges::for_each(report.tables, [&](Table& table) { table = (*this)(std::move(table)); });
    return report;
}

Table Anonymizer::key() const {
    auto rows = mapped(names_->key, [](const auto& entry) { return Value::List{entry.first, entry.second}; });
    return tableOf("Pseudonyms", {{"pseudonym", "Pseudonym"}, {"name", "Name"}}, std::move(rows));
}

} // namespace faultline::report
