#include "models/profiles/profile_store.h"

#include "models/base/bytes.h"
#include "models/base/files.h"

#include <QFile>
#include <QJsonArray>
#include <QStandardPaths>

#include <algorithm>

namespace topicscope {
namespace {

const JsonFormat profilesFormat{"topicscope-profiles", 6, 4 << 20};

/// Before version 5 there is none. A malformed route must not count as absent: the same address may then be another
/// cluster's.
Result<NetworkRoute> routeIn(const QJsonValue& entry)
{
    const QJsonValue route = entry["route"];
    const auto absentOr = [](const QJsonValue& value, QJsonValue::Type type) {
        return value.isUndefined() || value.isNull() || value.type() == type;
    };
    if (!absentOr(route, QJsonValue::Object) || !absentOr(route["address_map"], QJsonValue::Array) ||
        !absentOr(route["socks5"], QJsonValue::String) || !absentOr(route["ssh"], QJsonValue::String)) {
        return invalid(R"(It must be an object with the list "address_map", and the text "socks5" or "ssh".)");
    }
    return NetworkRoute::parse(route["address_map"].toVariant().toStringList().join(','), route["socks5"].toString(),
                               route["ssh"].toString());
}

/// Version 1 has only the name and the two addresses. Before version 4 there is no "kind", and the settings imply it.
Result<Profile> profileOf(const QJsonValue& entry)
{
    Profile profile{.name = entry["name"].toString(),
                    .bootstrapServers = entry["bootstrap_servers"].toString(),
                    .schemaRegistry = entry["schema_registry"].toString(),
                    .colour = entry["colour"].toString("none").toLower(),
                    .readOnly = entry["read_only"].toBool()};
    if (profile.name.isEmpty() || profile.bootstrapServers.isEmpty()) {
        return invalid(R"(lacks "name" or "bootstrap_servers".)");
    }
    // A malformed "read_only" or "settings" must not count as absent, which would turn off a protection.
    if (!entry["read_only"].isUndefined() && !entry["read_only"].isBool()) {
        return invalid(R"(has a "read_only" that is neither true nor false.)");
    }
    if (!entry["settings"].isUndefined() && !entry["settings"].isObject()) {
        return invalid(R"(has "settings" that are not an object.)");
    }
    if (!profileColours.contains(profile.colour)) {
        return invalid("has a colour that is not one of " + profileColours.join(", ") + '.');
    }
    const QJsonObject settings = entry["settings"].toObject();
    for (const QString& key : settings.keys()) {
        profile.settings.insert(key, settings[key].toString());
    }
    const auto checked = checkSettings(profile.settings);
    if (!checked) {
        return invalid("has a bad setting. " + checked.error().summary);
    }
    profile.settings = *checked;
    profile.kind = impliedKind(profile.settings);
    if (!entry["kind"].isUndefined()) {
        const qsizetype kind = clusterKindNames.indexOf(entry["kind"].toString().toLower());
        if (kind < 0) {
            return invalid(R"(has a "kind" that is not one of )" + clusterKindNames.join(", ") + '.');
        }
        profile.kind = static_cast<ClusterKind>(kind);
    }
    const auto route = routeIn(entry);
    if (!route) {
        return invalid("has a bad route. " + route.error().summary);
    }
    profile.route = *route;
    return profile;
}

QJsonObject entryOf(const Profile& profile)
{
    QJsonObject settings;
    const Settings plain = withoutSecrets(profile.settings);
    for (const auto& [key, value] : plain.asKeyValueRange()) {
        settings.insert(key, value.isEmpty() ? QJsonValue() : value);
    }
    return {{"name", profile.name},
            {"kind", clusterKindNames[static_cast<int>(profile.kind)]},
            {"bootstrap_servers", profile.bootstrapServers},
            {"schema_registry", profile.schemaRegistry},
            {"settings", settings},
            {"route", QJsonObject{{"address_map", QJsonArray::fromStringList(profile.route.mapEntries())},
                                  {"socks5", profile.route.socks5Text()},
                                  {"ssh", profile.route.ssh}}},
            {"colour", profile.colour},
            {"read_only", profile.readOnly}};
}

} // namespace

ProfileStore::ProfileStore(QString path) : m_path(std::move(path)) {}

QString ProfileStore::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/topicscope/profiles.json";
}

QString ProfileStore::leftOpenPath()
{
    return stateFolder() + "/open-connections.json";
}

Result<std::vector<Profile>> ProfileStore::load() const
{
    std::vector<Profile> profiles;
    if (!QFile::exists(m_path)) {
        return profiles;
    }
    const auto content = profilesFormat.read(m_path);
    if (!content) {
        return Failure(content.error());
    }
    const QString damaged = QString("%1 is damaged.").arg(m_path);
    const QJsonValue entries = content->value("profiles");
    if (!entries.isArray()) {
        return fail(ErrorKind::Storage, damaged, R"(It has no "profiles" list.)");
    }
    for (const QJsonValue entry : entries.toArray()) {
        const auto profile = profileOf(entry);
        if (!profile) {
            return fail(ErrorKind::Storage, damaged,
                        QString("Profile %1 %2").arg(profiles.size() + 1).arg(profile.error().summary));
        }
        profiles.push_back(*profile);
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
                names.isEmpty() ? "Save a connection on the window's welcome page." : "Saved: " + names.join(", "));
}

Result<> ProfileStore::save(const Profile& profile, const QString& previousName) const
{
    if (profile.name.isEmpty()) {
        return fail(ErrorKind::InvalidInput, "A saved connection needs a name.");
    }
    if (const auto error = firstError(profile.firstServer(), parseRegistryUrls(profile.schemaRegistry),
                                      checkSettings(profile.settings))) {
        return Failure(*error);
    }
    return update([&](std::vector<Profile>& profiles) -> Result<> {
        std::erase_if(profiles, [&](const Profile& each) {
            return each.name == previousName || entryOf(each) == entryOf(profile);
        });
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

Result<> ProfileStore::replaceAll(const std::vector<Profile>& profiles) const
{
    return update([&](std::vector<Profile>& kept) -> Result<> {
        kept = profiles;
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
                entries.append(entryOf(profile));
            }
            return profilesFormat.write(m_path, {{"profiles", entries}});
        });
    });
}

} // namespace topicscope
