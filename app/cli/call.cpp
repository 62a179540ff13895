#include "app/cli/call.h"

#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace faultline::cli {

Call::Call(std::string_view verb, std::string_view summary, std::vector<std::string> arguments,
           Desktop& desktop)
    : parser_(std::make_unique<CLI::App>(std::string(summary),
                                         std::string(trim("faultline " + std::string(verb))))),
      arguments_(std::move(arguments)), desktop_(&desktop) {}

Call::~Call() = default;

void Call::option(const std::string& name, std::string& value, const std::string& kind,
                  const std::string& help) {
    const auto take = [&value, name, kind](const std::string& given) {
        if (contains(kind, "|") && std::ranges::count(split(kind, '|'), given) == 0) {
            fail("{} must be one of {}, not '{}'", name, kind, given);
        }
        value = given;
    };
    auto* option =
        parser_->add_option_function<std::string>(name, take, help)->type_name(kind)->group(group_);
    if (name.starts_with('-')) {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }
}

void Call::option(const std::string& name, std::vector<std::string>& values, const std::string& kind,
                  const std::string& help) {
    parser_->add_option(name, values, help)
        ->type_name(kind)
        ->group(group_)
        ->allow_extra_args(!name.starts_with('-'));
}

void Call::flag(const std::string& name, bool& value, const std::string& help) {
    parser_->add_flag(name, value, help)->group(group_);
}

bool Call::takeSubverb(std::string_view word, std::string_view summary) {
    if (arguments_.empty() || arguments_[0] != word) {
        return false;
    }
    arguments_.erase(arguments_.begin());
    parser_->name(fmt::format("{} {}", parser_->get_name(), word))->description(std::string(summary));
    return true;
}

void Call::parse() {
    try {
        // CLI11 takes its arguments last first.
        parser_->parse(std::vector<std::string>(arguments_.rbegin(), arguments_.rend()));
    } catch (const CLI::CallForHelp&) {
        print(parser_->help());
        throw HelpShown();
    } catch (const CLI::ParseError& error) {
        fail("{}; `{} --help` lists the options", error.what(), parser_->get_name());
    }
}

} // namespace faultline::cli
