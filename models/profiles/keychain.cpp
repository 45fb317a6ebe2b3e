#include "models/profiles/keychain.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <qt6keychain/keychain.h>

namespace topicscope {
namespace {

const QString service = "Topicscope";

/// Each job deletes itself.
class SystemKeychain : public Keychain {
public:
    void read(const QString& profile, QObject* context, std::function<void(const Settings&)> done) override
    {
        auto* job = new QKeychain::ReadPasswordJob(service);
        QObject::connect(job, &QKeychain::Job::finished, context, [job, done] {
            const QJsonObject stored = QJsonDocument::fromJson(job->textData().toUtf8()).object();
            Settings secrets;
            for (const QString& key : stored.keys()) {
                secrets.insert(key, stored[key].toString());
            }
            done(secretsOf(secrets));
        });
        start(job, profile);
    }

    void write(const QString& profile, const Settings& secrets, QObject* context,
               std::function<void(const Result<>&)> done) override
    {
        QKeychain::Job* job = nullptr;
        if (secrets.isEmpty()) {
            job = new QKeychain::DeletePasswordJob(service);
        } else {
            QJsonObject stored;
            for (const auto& [key, value] : secrets.asKeyValueRange()) {
                stored.insert(key, value);
            }
            auto* writing = new QKeychain::WritePasswordJob(service);
            writing->setTextData(QJsonDocument(stored).toJson(QJsonDocument::Compact));
            job = writing;
        }
        QObject::connect(job, &QKeychain::Job::finished, context, [job, done] {
            done(job->error() == QKeychain::NoError
                     ? Result<>()
                     : fail(ErrorKind::Storage, "The secrets could not be saved in the system keychain.",
                            job->errorString()));
        });
        start(job, profile);
    }

private:
    static void start(QKeychain::Job* job, const QString& profile)
    {
        job->setInsecureFallback(false);
        job->setKey(profile);
        job->start();
    }
};

} // namespace

std::shared_ptr<Keychain> Keychain::system()
{
    return std::make_shared<SystemKeychain>();
}

} // namespace topicscope
