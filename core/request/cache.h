#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace faultline {

/// The last result of each stage of each analysis, kept while the stage's arguments stay the same. Any thread
/// may ask. A thread that wants a result which is being worked out waits for it; other stages go on
/// meanwhile.
class Cache {
public:
    /// A stage keeps one result in each `slot`. The result keeps its key alive, so it may point into it.
    template <auto stage, typename Key, typename Compute>
    auto get(std::string_view slot, const Key& key, Compute compute) {
        using Result = decltype(compute());
        struct Whole : Keyed<stage, Key> {
            Result result;
        };
        const auto entry = find(&Keyed<stage, Key>::tag, slot, matcher<stage>(key), [&] {
            return std::shared_ptr<const Keyed<stage, Key>>(new Whole{{key}, compute()});
        });
        const auto* keyed = static_cast<const Keyed<stage, Key>*>(entry.get());
        return std::shared_ptr<const Result>(entry, &static_cast<const Whole*>(keyed)->result);
    }

    /// Whether get() would answer at once. It never waits.
    template <auto stage, typename Key>
    bool holds(const Key& key) {
        return find(&Keyed<stage, Key>::tag, {}, matcher<stage>(key), nullptr) != nullptr;
    }

private:
    using Entry = std::shared_ptr<const void>;
    using Matcher = std::function<bool(const void*)>;

    template <auto stage, typename Key>
    struct Keyed {
        /// Its address tells the stages apart.
        static inline char tag = 0;
        Key key;
    };

    template <auto stage, typename Key>
    static Matcher matcher(const Key& key) {
        return [&key](const void* entry) { return static_cast<const Keyed<stage, Key>*>(entry)->key == key; };
    }

    Entry find(const void* stage, std::string_view slot, const Matcher& matches,
               const std::function<Entry()>& compute);

    struct Slot {
        std::mutex computing;
        Entry entry;
    };

    /// Guards the map and each slot's entry, and is never held during a computation.
    std::mutex mutex_;
    std::map<std::pair<const void*, std::string>, Slot> slots_;
};

} // namespace faultline
