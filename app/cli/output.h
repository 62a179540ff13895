#pragma once

#include "core/present/section.h"

#include <functional>

namespace faultline::cli {

class Call;

/// Results go to standard output.
void print(std::string_view text);
/// Progress, warnings and errors go to standard error.
void tell(std::string_view message);

/// `--format`.
class Output {
public:
    explicit Output(Call& call);

    /// Only the form that was asked for is worked out.
    struct Forms {
        std::function<std::vector<Section>()> text;
        std::function<Value::Record()> json;
        std::function<Table()> csv;
    };
    void print(const Forms& forms) const;
    /// In JSON, the table's rows stand under `key`. JSON and CSV are printed as their rows are worked out.
    void print(const std::string& key, const Table& table) const;

    bool isForPeople() const { return format_ == "table"; }
    bool isJson() const { return format_ == "json"; }

private:
    std::string format_ = "table";
};

} // namespace faultline::cli
