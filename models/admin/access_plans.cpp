#include "models/admin/access_plans.h"

#include "models/admin/permissions.h"
#include "models/base/format.h"

#include <QSet>

namespace topicscope {
namespace {

struct AclChange {
    Acl acl;
    bool add = true;

    [[nodiscard]] ValueChange value() const
    {
        return add ? ValueChange{acl.text(), std::nullopt, aclPresent} : ValueChange{acl.text(), aclPresent};
    }
};

QSet<QString> encodedAcls(const std::vector<Acl>& acls)
{
    QSet<QString> encoded;
    for (const Acl& acl : acls) {
        encoded.insert(acl.encoded());
    }
    return encoded;
}

QString withAnyHost(Acl acl)
{
    acl.host = "*";
    return acl.encoded();
}

QString aclTitle(const std::vector<AclChange>& changes)
{
    const qint64 added = std::ranges::count(changes, true, &AclChange::add);
    const QString verb = added == 0 ? "Delete" : (added == std::ssize(changes) ? "Add" : "Change");
    return changes.size() == 1 ? verb + " ACL: " + changes.front().acl.text()
                               : verb + ' ' + format::counted(std::ssize(changes), "ACL");
}

void readAclsBack(AclAdmin& admin, const std::vector<AclChange>& changes, std::vector<Result<>>& outcomes,
                  const std::stop_token& stop)
{
    const auto read = [&] { return admin.listAcls(stop).map(encodedAcls); };
    readBackEach(
        outcomes, read,
        [&](const QSet<QString>& now, size_t i) { return now.contains(changes[i].acl.encoded()) == changes[i].add; },
        stop);
}

std::vector<Result<>> applyAclChanges(const GatedCluster& cluster, const std::vector<AclChange>& changes,
                                      const std::stop_token& stop)
{
    AclAdmin& admin = *cluster->aclAdmin();
    Intent intent{aclTitle(changes)};
    std::vector<std::optional<Edit>> edits;
    for (const AclChange& change : changes) {
        const ValueChange& value = intent.values.emplace_back(change.value());
        edits.emplace_back(Edit{Scope::Acl, change.acl.encoded(), {}, value.before, value.after});
    }
    return passTogether(cluster.gate(), intent, edits, stop, [&](const Permit& permit) {
        std::vector<Result<>> results;
        for (const auto& [acl, add] : changes) {
            if (stop.stop_requested()) {
                results.emplace_back(Failure(unsent(cancelled().value())));
            } else {
                results.push_back(add ? admin.addAcl(permit, acl, stop) : admin.deleteAcl(permit, acl, stop));
            }
        }
        readAclsBack(admin, changes, results, stop);
        return results;
    });
}

QString iterationsText(const ScramCredential& credential)
{
    return QString("password (%1 iterations)").arg(credential.iterations);
}

Result<std::vector<ScramCredential>> listCredentials(Cluster& cluster, const std::stop_token& stop)
{
    return cluster.scramAdmin() ? cluster.scramAdmin()->listCredentials(stop) : unsupported("handle SCRAM users");
}

/// Without a password, deletes the credential.
void addCredentialChange(Batch& batch, const GatedCluster& cluster, const BatchItem& item,
                         const ScramCredential& credential, const std::optional<QString>& password)
{
    const QString action = QString("%1 the %2 password of user %3")
                               .arg(password ? "Set" : "Delete", credential.mechanism, credential.user);
    batch.addOne(item, [=](const std::stop_token& stop) {
        ScramAdmin& admin = *cluster->scramAdmin();
        const auto shows = [&] {
            return admin.listCredentials(stop).map([&](const std::vector<ScramCredential>& now) {
                return (std::ranges::count(now, credential) > 0) == password.has_value();
            });
        };
        return cluster.gate().pass({action, {item.value}}, stop, [&](const Permit& permit) {
            return (password ? admin.setCredential(permit, credential, *password, stop)
                             : admin.deleteCredential(permit, credential, stop))
                .and_then([&] { return awaitReadBack(shows, stop); });
        });
    });
}

} // namespace

Result<Batch> planAclChanges(const GatedCluster& cluster, const std::vector<Acl>& toAdd,
                             const std::vector<Acl>& toDelete, const std::stop_token& stop)
{
    for (const Acl& acl : toAdd) {
        if (const auto valid = acl.check(); !valid) {
            return Failure(valid.error());
        }
    }
    const auto present = cluster->aclAdmin() ? cluster->aclAdmin()->listAcls(stop) : unsupported("change ACLs");
    if (!present) {
        return Failure(present.error());
    }
    QSet<QString> existing = encodedAcls(*present);
    QSet<QString> guarded;
    QHash<QString, QString> hostsOfRules;
    for (const Acl& acl : *present) {
        hostsOfRules[withAnyHost(acl)] = acl.host;
        guarded.insert(acl.resourceType + ' ' + acl.resource);
    }
    std::vector<AclChange> asked;
    std::ranges::transform(toAdd, std::back_inserter(asked), [](const Acl& acl) { return AclChange{acl, true}; });
    std::ranges::transform(toDelete, std::back_inserter(asked), [](const Acl& acl) { return AclChange{acl, false}; });
    Batch batch(aclTitle(asked));
    Batch leftOut;
    std::vector<AclChange> changes;
    std::vector<BatchItem> items;
    for (const AclChange& change : asked) {
        const Acl& acl = change.acl;
        BatchItem item{acl.principal, change.value()};
        item.value.item = acl.text().remove(acl.text().indexOf(acl.principal), acl.principal.size() + 1);
        if (existing.contains(acl.encoded()) == change.add) {
            item.value.before = item.value.after;
            if (const QString host = hostsOfRules.value(withAnyHost(acl)); !change.add && !host.isEmpty()) {
                leftOut.skip(
                    item,
                    {ErrorKind::NotFound,
                     QString("The ACL exists only for another host, such as %1, so it is not removed.").arg(host)});
            } else {
                leftOut.skipNeedless(item, change.add ? "The ACL exists already." : "The ACL does not exist.");
            }
            continue;
        }
        change.add ? void(existing.insert(acl.encoded())) : void(existing.remove(acl.encoded()));
        if (change.add != acl.allow) {
            batch.warn("Clients lose access at once.");
            item.risky =
                asked.size() > 1 || acl.resourceType == "Cluster" || acl.resource == "*" || acl.principal == "User:*";
            item.note =
                acl.resourceType == "Cluster"
                    ? "If your own account loses the Alter permission on the cluster, you cannot undo this change."
                    : "";
        }
        if (change.add && !guarded.contains(acl.resourceType + ' ' + acl.resource)) {
            batch.warn(
                "With allow.everyone.if.no.acl.found=true, the first ACL on a resource locks out every other account.");
        }
        if (const QString futile = whyFutile(acl); change.add && !futile.isEmpty()) {
            item.note = futile;
        }
        changes.push_back(change);
        items.push_back(std::move(item));
    }
    batch.add(std::move(items),
              [=](const std::stop_token& stopped) { return applyAclChanges(cluster, changes, stopped); });
    batch.append(std::move(leftOut));
    return batch;
}

Result<Batch> planPassword(const GatedCluster& cluster, const ScramCredential& credential, const QString& password,
                           const std::stop_token& stop)
{
    if (credential.user.isEmpty() || password.isEmpty()) {
        return invalid("Give the user's name and a password.");
    }
    if (credential.iterations < leastScramIterations || credential.iterations > mostScramIterations) {
        return invalid(
            QString("The iterations must be from %1 to %2.").arg(leastScramIterations).arg(mostScramIterations));
    }
    return listCredentials(*cluster, stop).map([&](const std::vector<ScramCredential>& present) {
        BatchItem item{"user " + credential.user,
                       {credential.mechanism, std::nullopt, "new " + iterationsText(credential)}};
        if (const auto old = std::ranges::find(present, credential.key(), &ScramCredential::key);
            old != present.end()) {
            item.value.before = iterationsText(*old);
            item.note = "Clients with the old password fail at their next login. The old password cannot be restored.";
            item.risky = true;
        }
        item.note = item.note.isEmpty() ? whyNoUserName(credential.user) : item.note;
        Batch batch("Set the password of user " + credential.user);
        addCredentialChange(batch, cluster, item, credential, password);
        return batch;
    });
}

Result<Batch> planCredentialDeletion(const GatedCluster& cluster, const std::vector<ScramCredential>& credentials,
                                     const std::stop_token& stop)
{
    return listCredentials(*cluster, stop).map([&](const std::vector<ScramCredential>& present) {
        Batch batch("Delete " + format::counted(std::ssize(credentials), "SCRAM password"));
        for (const ScramCredential& credential : credentials) {
            const auto old = std::ranges::find(present, credential.key(), &ScramCredential::key);
            BatchItem item{"user " + credential.user,
                           {credential.mechanism},
                           "The password cannot be restored. ACLs and quotas stay.",
                           true};
            if (old == present.end()) {
                batch.skip(item, {ErrorKind::NotFound, "The user has no password for this mechanism."});
            } else {
                item.value.before = iterationsText(*old);
                addCredentialChange(batch, cluster, item, *old, std::nullopt);
            }
        }
        return batch;
    });
}

} // namespace topicscope
