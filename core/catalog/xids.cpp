#include "core/catalog/xids.h"

#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/signatures.h"
#include "core/catalog/toml.h"

#include <fmt/format.h>

namespace faultline::catalog {
namespace {

constexpr std::string_view xidPrefix = "xid-";

Xid xidFrom(const std::string& code, const Value& entry, const Value& action) {
    const auto text = [&](std::string_view key) {
        return (entry[key].isNull() ? action : entry)[key].text();
    };
    const auto explanation = entry["note"].text() + " " + text("advice");
    return {
        signatureFrom(Value::Record{
            {"id", std::string(xidPrefix) + code},
            {"fault", std::string(xidPrefix) + code},
            {"component", "gpu"},
            {"illness", text("illness")},
            {"severity", text("severity")},
            {"cause", text("cause")},
            {"title", fmt::format("Xid {}: {}", code, entry["title"].text())},
            {"explanation", trim(explanation)},
            {"pattern", fmt::format(R"(Xid \([^)]*\): {}\b)", code)},
            {"examples", Value::List{fmt::format("kernel: NVRM: Xid (PCI:0000:4e:00): {}, pid=1", code)}}}),
        text("fault")};
}

} // namespace

const std::vector<Xid>& xids() {
    static const auto all = [] {
        const auto document = parseToml(resource("xids.toml"), "the built-in Xids");
        std::vector<Xid> list;
        for (const auto& entry : document["xids"].items()) {
            for (const auto& code : entry["codes"].items()) {
                list.push_back(xidFrom(code.text(), entry, document["actions"][entry["action"].text()]));
            }
        }
        return list;
    }();
    return all;
}

bool namesXid(std::string_view id) {
    return id.size() > xidPrefix.size() && id.starts_with(xidPrefix) &&
           allDigits(id.substr(xidPrefix.size()));
}

} // namespace faultline::catalog
