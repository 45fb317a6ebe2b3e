#include "models/net/logins/aws_keys.h"

#include "models/base/clock.h"
#include "models/base/files.h"
#include "models/net/logins/cloud_program.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>

namespace topicscope {
namespace {

using AwsProfile = QMap<QString, QString>;

QString chosenAwsProfile(const QString& named)
{
    const QString chosen = named.isEmpty() ? qEnvironmentVariable("AWS_PROFILE") : named;
    return chosen.isEmpty() ? "default" : chosen;
}

/// Empty if the file cannot be read, which leaves the matter to the aws program. QSettings would split values at commas
/// and sections at slashes.
AwsProfile sectionOf(const char* pathVariable, const QString& usualName, const QStringList& titles)
{
    static const QRegularExpression entryForm(R"(^(\w+)\s*[=:]\s*(.*)$)");
    const QString path = qEnvironmentVariable(pathVariable, QDir::homePath() + "/.aws/" + usualName);
    AwsProfile entries;
    bool inside = false;
    for (const QString& untrimmed : readFile(path, 4 << 20).and_then(decodeText).value_or(QString()).split('\n')) {
        const QString line = untrimmed.trimmed();
        if (line.startsWith('[')) {
            inside = titles.contains(line.sliced(1).section(']', 0, 0).simplified());
        } else if (const auto entry = entryForm.match(line); inside && entry.hasMatch()) {
            entries.insert(entry.captured(1).toLower(), entry.captured(2));
        }
    }
    return entries;
}

AwsProfile readAwsProfile(const QString& name)
{
    AwsProfile entries = sectionOf("AWS_CONFIG_FILE", "config", {"profile " + name, name});
    entries.insert(sectionOf("AWS_SHARED_CREDENTIALS_FILE", "credentials", {name}));
    return entries;
}

/// Keys beside a role are those of another identity: the one that assumes the role.
bool isStatic(const AwsProfile& profile)
{
    static const QRegularExpression indirect("^(role_arn|sso_|login_session|credential_process|web_identity)");
    return profile.contains("aws_access_key_id") && profile.contains("aws_secret_access_key") &&
           profile.keys().filter(indirect).isEmpty();
}

qint64 isoTimeMs(const QString& text)
{
    const QDateTime time = QDateTime::fromString(text, Qt::ISODate);
    return time.isValid() ? time.toMSecsSinceEpoch() : 0;
}

Result<AwsKeys> keysFromProgram(const QString& profile, const std::stop_token& stop)
{
    CloudProgram aws{"aws", {"configure", "export-credentials"}, "version 2 of the AWS CLI", "aws sso login"};
    // Passing --profile, even for the default profile, would disable the rest of the AWS CLI's credential chain.
    if (profile != "default") {
        aws.arguments += {"--profile", profile};
        aws.signIn += " --profile " + profile;
    }
    return aws.ask(stop).and_then([&](const QJsonObject& answer) -> Result<AwsKeys> {
        const auto field = [&](const char* name) { return answer[name].toString().toUtf8(); };
        AwsKeys keys{field("AccessKeyId"), field("SecretAccessKey"), field("SessionToken"),
                     isoTimeMs(field("Expiration"))};
        if (keys.id.isEmpty() || keys.secret.isEmpty()) {
            return aws.refusal("Its output has no AccessKeyId and SecretAccessKey.");
        }
        if (keys.expiresAtMs != 0 && keys.expiresAtMs <= Clock::epochMs()) {
            return aws.refusal("Its keys have expired.");
        }
        return keys;
    });
}

} // namespace

Result<AwsKeys> findAwsKeys(const QString& profile, const std::stop_token& stop)
{
    AwsKeys exported{qgetenv("AWS_ACCESS_KEY_ID"), qgetenv("AWS_SECRET_ACCESS_KEY"), qgetenv("AWS_SESSION_TOKEN"),
                     isoTimeMs(qEnvironmentVariable("AWS_CREDENTIAL_EXPIRATION"))};
    if (profile.isEmpty() && !exported.id.isEmpty()) {
        if (exported.secret.isEmpty()) {
            return fail(ErrorKind::Authentication, "AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not.");
        }
        if (exported.expiresAtMs != 0 && exported.expiresAtMs <= Clock::epochMs()) {
            return fail(ErrorKind::Authentication, "The AWS keys in the environment have expired.", {},
                        "Export new keys and restart Topicscope. Or use an AWS profile, so that Topicscope can renew "
                        "the keys itself.");
        }
        return exported;
    }
    const QString name = chosenAwsProfile(profile);
    const AwsProfile entries = readAwsProfile(name);
    if (!isStatic(entries)) {
        return keysFromProgram(name, stop);
    }
    return AwsKeys{entries["aws_access_key_id"].toUtf8(), entries["aws_secret_access_key"].toUtf8(),
                   entries["aws_session_token"].toUtf8()};
}

QString configuredAwsRegion(const QString& profile)
{
    const QString exported = qEnvironmentVariable("AWS_REGION", qEnvironmentVariable("AWS_DEFAULT_REGION"));
    return exported.isEmpty() ? readAwsProfile(chosenAwsProfile(profile)).value("region") : exported;
}

} // namespace topicscope
