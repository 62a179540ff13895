#include "app/cli/output.h"

#include "app/cli/call.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/report/writers/delimited.h"
#include "core/report/writers/terminal.h"

#include <cerrno>
#include <cstdio>

namespace faultline::cli {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail("standard output cannot be written: {}", std::generic_category().message(errno));
    }
}

void tell(std::string_view message) {
    std::fputs(("faultline: " + printable(message) + "\n").c_str(), stderr);
}

Output::Output(Call& call) {
    call.group("Options");
    call.option("--format", format_, "table|json|csv", "The form of the results");
}

void Output::print(const Forms& forms) const {
    if (format_ == "json") {
        cli::print(toJson(forms.json(), JsonLayout::indented) + "\n");
    } else if (format_ == "csv") {
        cli::print(report::toCsv(forms.csv()));
    } else {
        cli::print(report::toTerminal(forms.text()));
    }
}

void Output::print(const std::string& key, const Table& table) const {
    if (isForPeople()) {
        cli::print(report::toTerminal(table));
    } else {
        print({.json = [&] { return Value::Record{{key, table.records()}}; }, .csv = [&] { return table; }});
    }
}

} // namespace faultline::cli
