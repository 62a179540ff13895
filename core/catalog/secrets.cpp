#include "core/catalog/secrets.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::catalog {

void SecretBlanker::blank(std::span<char> lines) {
    static const RE2 pattern(R"((?:_TOKEN=|_API_KEY=|PASSWORD=|ipmitool .*-P )([\w-]+))", RE2::Latin1);
    re2::StringPiece rest(lines.data(), lines.size());
    for (re2::StringPiece secret; RE2::FindAndConsume(&rest, pattern, &secret); ++count_) {
        std::ranges::fill(lines.subspan(secret.data() - lines.data(), secret.size()), '*');
    }
}

std::string withoutSecrets(std::string text) {
    SecretBlanker().blank(text);
    return text;
}

} // namespace faultline::catalog
