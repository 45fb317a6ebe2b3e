#pragma once

#include "models/profiles/settings.h"

#include <functional>

class QObject;

namespace topicscope {

/// Where a saved connection's secrets are kept. For the main thread; `done` is dropped if its context is gone.
class Keychain {
public:
    virtual ~Keychain() = default;

    /// Gives nothing if there is no keychain, or no entry.
    virtual void read(const QString& profile, QObject* context, std::function<void(const Settings&)> done) = 0;
    /// Without secrets, it removes the entry.
    virtual void write(const QString& profile, const Settings& secrets, QObject* context,
                       std::function<void(const Result<>&)> done) = 0;

    /// The desktop's own. It never falls back on a file.
    static std::shared_ptr<Keychain> system();
};

} // namespace topicscope
