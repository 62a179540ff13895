#pragma once

#include "core/base/value.h"

#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace faultline {

namespace store {
class CaseFile;
}

using DocumentPtr = std::shared_ptr<const Value>;

/// What the user has made in a case, such as notes and bisections: a JSON document under each key.
class Documents {
public:
    explicit Documents(std::shared_ptr<store::CaseFile> file) : file_(std::move(file)) {}

    /// The same pointer until the document changes.
    DocumentPtr read(std::string_view key);
    void save(std::string_view key, const Value& content);
    /// In one transaction. `change` must not use the case.
    void change(std::string_view key, const std::function<Value(const Value&)>& change);
    /// For when the case was changed by other means.
    void forget();

    store::CaseFile& file() const { return *file_; }

private:
    std::shared_ptr<store::CaseFile> file_;
    std::mutex mutex_;
    std::map<std::string, DocumentPtr, std::less<>> read_;
};

} // namespace faultline
