#include "models/profiles/profile_store.h"

#include "models/messages/formats/schema_registry.h"
#include "models/profiles/files.h"

#include <QFile>
#include <QJsonArray>
#include <QStandardPaths>

#include <algorithm>

namespace topicscope {
namespace {

const JsonFormat format{"topicscope-profiles", 1, 4 << 20};

} // namespace

ProfileStore::ProfileStore(QString path) : m_path(std::move(path)) {}

QString ProfileStore::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/topicscope/profiles.json";
}

Result<std::vector<Profile>> ProfileStore::load() const
{
    std::vector<Profile> profiles;
    if (!QFile::exists(m_path)) {
        return profiles;
    }
    const auto content = format.read(m_path);
    if (!content) {
        return Failure(content.error());
    }
    const QString damaged = QString("%1 is damaged.").arg(m_path);
    const QJsonValue entries = content->value("profiles");
    if (!entries.isArray()) {
        return fail(ErrorKind::Storage, damaged, R"(It has no "profiles" list.)");
    }
    for (const QJsonValue entry : entries.toArray()) {
        profiles.push_back(
            {entry["name"].toString(), entry["bootstrap_servers"].toString(), entry["schema_registry"].toString()});
        if (profiles.back().name.isEmpty() || profiles.back().bootstrapServers.isEmpty()) {
            return fail(ErrorKind::Storage, damaged,
                        QString(R"(Profile %1 lacks "name" or "bootstrap_servers".)").arg(profiles.size()));
        }
    }
    return profiles;
}

Result<Profile> ProfileStore::find(const QString& name) const
{
    const auto profiles = load();
    if (!profiles) {
        return Failure(profiles.error());
    }
    QStringList names;
    for (const Profile& profile : *profiles) {
        if (profile.name == name) {
            return profile;
        }
        names.append(profile.name);
    }
    return fail(ErrorKind::NotFound, QString("No connection is saved as '%1'.").arg(name), {},
                names.isEmpty() ? "Save one on the window's welcome page." : "Saved: " + names.join(", "));
}

Result<> ProfileStore::save(const Profile& profile, const QString& previousName) const
{
    if (profile.name.isEmpty()) {
        return fail(ErrorKind::InvalidInput, "A saved connection needs a name.");
    }
    if (const auto error =
            firstError(parseEndpoints(profile.bootstrapServers), SchemaRegistry::at(profile.schemaRegistry))) {
        return Failure(*error);
    }
    return update([&](std::vector<Profile>& profiles) -> Result<> {
        std::erase_if(profiles, [&](const Profile& each) { return each.name == previousName || each == profile; });
        if (std::ranges::count(profiles, profile.name, &Profile::name) > 0) {
            return fail(ErrorKind::AlreadyExists,
                        QString("A connection named '%1' is saved already.").arg(profile.name), {},
                        "Choose another name, or select that connection to edit it.");
        }
        profiles.push_back(profile);
        std::ranges::sort(profiles, {}, [](const Profile& each) { return each.name.toCaseFolded(); });
        return {};
    });
}

Result<> ProfileStore::remove(const QString& name) const
{
    return update([&](std::vector<Profile>& profiles) -> Result<> {
        std::erase_if(profiles, [&](const Profile& each) { return each.name == name; });
        return {};
    });
}

Result<> ProfileStore::update(const std::function<Result<>(std::vector<Profile>&)>& change) const
{
    return whileLocked(m_path, [&]() -> Result<> {
        auto profiles = load();
        if (!profiles) {
            return Failure(profiles.error());
        }
        return change(*profiles).and_then([&] {
            QJsonArray entries;
            for (const Profile& profile : *profiles) {
                QJsonObject entry{{"name", profile.name}, {"bootstrap_servers", profile.bootstrapServers}};
                if (!profile.schemaRegistry.isEmpty()) {
                    entry["schema_registry"] = profile.schemaRegistry;
                }
                entries.append(entry);
            }
            return format.write(m_path, {{"profiles", entries}});
        });
    });
}

} // namespace topicscope
