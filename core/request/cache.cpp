#include "core/request/cache.h"

#include <utility>

namespace faultline {

Cache::Entry Cache::find(const void* stage, std::string_view slot, const Matcher& matches,
                         const std::function<Entry()>& compute) {
    std::unique_lock lock(mutex_);
    auto& own = slots_[{stage, std::string(slot)}];
    const auto isCurrent = [&] { return own.entry && matches(own.entry.get()); };
    if (isCurrent() || !compute) {
        return isCurrent() ? own.entry : nullptr;
    }
    lock.unlock();
    const std::scoped_lock computing(own.computing);
    if (isCurrent()) {
        return own.entry;
    }
    const auto entry = compute();
    // The old result may be large, so it is freed after the lock is released.
    Entry old;
    const std::scoped_lock storing(mutex_);
    old = std::exchange(own.entry, entry);
    return own.entry;
}

} // namespace faultline
