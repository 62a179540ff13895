#include "core/request/documents.h"

#include "core/store/case_file.h"

namespace faultline {

DocumentPtr Documents::read(std::string_view key) {
    const std::scoped_lock lock(mutex_);
    auto& document = read_[std::string(key)];
    if (!document) {
        document = std::make_shared<const Value>(file_->document(key));
    }
    return document;
}

void Documents::save(std::string_view key, const Value& content) {
    change(key, [&](const Value&) { return content; });
}

void Documents::change(std::string_view key, const std::function<Value(const Value&)>& change) {
    file_->changeDocument(key, change);
    const std::scoped_lock lock(mutex_);
    read_.erase(std::string(key));
}

void Documents::forget() {
    const std::scoped_lock lock(mutex_);
    read_.clear();
}

} // namespace faultline
