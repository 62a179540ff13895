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
namespace {

/// Prints a text that comes in many pieces, without holding all of it.
class PieceWriter {
public:
    void operator()(std::string_view piece) {
        constexpr std::size_t mostHeld = std::size_t{1} << 20U;
        if (held_ += piece; held_.size() >= mostHeld) {
            flush();
        }
    }
    void flush() {
        print(held_);
        held_.clear();
    }

private:
    std::string held_;
};

} // namespace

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
        return;
    }
    PieceWriter write;
    if (isJson()) {
        writeJsonList(key, table.rows, [&](std::size_t row) { return table.record(row); }, std::ref(write));
        write("\n");
    } else {
        report::writeCsv(table, std::ref(write));
    }
    write.flush();
}

} // namespace faultline::cli
