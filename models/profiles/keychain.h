#pragma once

#include "models/profiles/settings.h"

#include <functional>

class QObject;

namespace topicscope {

/// Stores the secrets of saved connections. Call from the main thread. `done` is not called if `context` has been
/// destroyed.
class Keychain {
public:
    virtual ~Keychain() = default;

    /// Passes empty settings to `done` if there is no keychain, or no entry.
    virtual void read(const QString& profile, QObject* context, std::function<void(const Settings&)> done) = 0;
    /// Removes the entry if `secrets` is empty.
    virtual void write(const QString& profile, const Settings& secrets, QObject* context,
                       std::function<void(const Result<>&)> done) = 0;

    /// Returns the desktop's keychain, which never falls back to a file.
    static std::shared_ptr<Keychain> system();
};

} // namespace topicscope
