#pragma once

#include "models/profiles/profile.h"

namespace topicscope {

/// The saved connections. Each change reads the file afresh under a lock, so two running copies keep each other's
/// entries, and a file that cannot be read is never overwritten.
class ProfileStore {
public:
    explicit ProfileStore(QString path = defaultPath());
    static QString defaultPath();
    /// The path of the file of connections that were open when the window last closed.
    static QString leftOpenPath();

    [[nodiscard]] Result<std::vector<Profile>> load() const;
    [[nodiscard]] Result<Profile> find(const QString& name) const;
    /// Saves the profile without its secrets. `previousName` is the entry being edited, if any. Fails if another entry
    /// has the same name.
    [[nodiscard]] Result<> save(const Profile& profile, const QString& previousName = {}) const;
    [[nodiscard]] Result<> remove(const QString& name) const;
    [[nodiscard]] Result<> replaceAll(const std::vector<Profile>& profiles) const;

private:
    [[nodiscard]] Result<> update(const std::function<Result<>(std::vector<Profile>&)>& change) const;

    QString m_path;
};

} // namespace topicscope
